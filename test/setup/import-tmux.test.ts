import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/protocol/settings.ts';
import { parseSettings } from '../../src/server/core/settings/parse.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const FILE = '.config/programa/settings.json';

const CONFIG = String.raw`# my config
unbind C-b
set -g prefix ^A
bind C-a send-prefix
setw -g mode-keys vi ; set -g base-index 1
set-option -g history-limit "50000" # plenty
bind | splitw -h -c "#{pane_current_path}"
bind -r . resize-pane \
  -L 10
bind -n M-h selectp -L
bind S { setw synchronize-panes
  display "it's on" }
bind -T copy-mode-vi v send -X begin-selection
unbind '"'
set -g status-style bg=red
bind -n WheelUpPane copy-mode
bind t clock-mode
if 'touch ran' 'set -g prefix C-z'
%if "#{TMUX}"
set -g prefix C-x
%else
set -g prefix C-y
%endif
set -g history-limit lots
source-file more.conf
run '~/.tmux/plugins/tpm/tpm'
`;

const BINDINGS = {
  'prefix |': 'split-window -h -c "#{pane_current_path}"',
  'prefix .': { command: 'resize-pane -L 10', repeat: true },
  'root M-h': 'select-pane -L',
  'prefix S': `set-window-option synchronize-panes ; display-message "it's on"`,
  'copy-mode-vi v': 'send-keys -X begin-selection',
  'prefix "': null,
  'prefix g': 'display-popup -E lazygit',
};

const settingsText = (box: Sandbox): string => readFileSync(join(box.home, FILE), 'utf8');

test.for([
  ['LF', (text) => text],
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
] as const)('a .tmux.conf with %s becomes settings, and the rest is listed', async ([, saved], t) => {
  const box = sandbox(t);
  box.write('.tmux.conf', saved(CONFIG));
  box.write('more.conf', 'bind g popup -E lazygit\nsource ~/.tmux.conf\n');
  box.write(FILE, '// mine\n{"shortcuts": {"tmuxBindings": {\n  "prefix y": "last-pane" // too\n}}}\n');
  const { left_out } = JSON.parse(await box.ok('--json', 'import-tmux'));
  expect(left_out.map(({ line, reason }) => `${line} ${reason}`)).toEqual([
    '15 programa draws its own interface',
    '16 unsupported key: WheelUpPane',
    '17 unsupported command: clock-mode',
    '18 conditions are not run',
    '19 conditions are not run, so nothing up to %endif is taken',
    expect.stringMatching(/^24 .*number/),
    '26 plugins are not loaded',
  ]);
  const text = settingsText(box);
  expect(text).toMatch(/^\/\/ mine\n.*"last-pane",? \/\/ too\n/s);
  const { values, warnings } = parseSettings(text, defaultSettings());
  expect(warnings).toEqual([]);
  expect(values).toEqual({
    ...defaultSettings(),
    'shortcuts.prefix': 'C-a',
    'terminal.modeKeys': 'vi',
    'app.firstWorkspaceNumber': 1,
    'terminal.scrollbackLines': 50_000,
    'shortcuts.tmuxBindings': { ...BINDINGS, 'prefix y': 'last-pane' },
  });
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
  expect(await box.ok('import-tmux')).toContain('Nothing to change');
  expect(settingsText(box)).toBe(text);
});

test('an action is named if the bindings leave it no key', async (t) => {
  const box = sandbox(t);
  box.write('.tmux.conf', 'set -g prefix C-a\nbind v splitw -h\nunbind %\nbind z last-pane\n');
  box.write(FILE, JSON.stringify({ shortcuts: { bindings: { 'pane.zoom': 'F5' } } }));
  expect(JSON.parse(await box.ok('--json', 'import-tmux', '--dry-run')).lost_keys).toEqual([
    { action: 'review.open', title: expect.stringContaining('Review'), was: 'C-a v' },
  ]);
  expect(await box.ok('import-tmux')).toMatch(/Left with no key.*\n {2}review\.open .*\(was C-a v\)\n/);
  expect(await box.ok('import-tmux')).not.toContain('no key');
});

test('a dry run, a broken config and broken settings change nothing', async (t) => {
  const box = sandbox(t);
  expect((await box.run('import-tmux')).stderr).toContain('there is no');
  const config = box.write('.config/tmux/tmux.conf', 'set -g prefix C-a\n');
  expect(await box.ok('import-tmux', '--dry-run')).toMatch(/Would change.*\n +shortcuts.prefix +"C-a" +\(was "C-b"\)/);
  const broken = box.write('broken.conf', 'set -g prefix C-a\nbind x {\n');
  expect(await box.run('import-tmux', broken)).toMatchObject({ code: 1, stderr: `Error: ${broken}:2: syntax error\n` });
  expect(existsSync(join(box.home, FILE))).toBe(false);
  box.write(FILE, '{"app": ');
  expect((await box.run('import-tmux', config)).stderr).toContain('was not changed: line 1');
  expect(settingsText(box)).toBe('{"app": ');
});
