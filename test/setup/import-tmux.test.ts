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
set -g pane-border-style bg=red
bind -n MouseDrag1Border copy-mode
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
bind L if true lock
bind -T copy-mode f send -X fly
set -g status-right '#(date)'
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
  const { left_out, commands } = JSON.parse(await box.ok('--json', 'import-tmux'));
  expect(commands).toEqual([
    'if-shell "touch ran" "set -g prefix C-z"',
    '%if "#{TMUX}"\nset -g prefix C-x\n%else\nset -g prefix C-y\n%endif',
    'run-shell \\~/.tmux/plugins/tpm/tpm',
    'set-option -g status-right "#(date)"',
  ]);
  expect(left_out.map(({ line, reason }) => `${line} ${reason}`)).toEqual([
    '15 programa draws its own interface',
    '16 unsupported key: MouseDrag1Border',
    '17 unsupported command: clock-mode',
    expect.stringMatching(/^24 .*number/),
    '27 unsupported command: lock-server',
    '28 unsupported copy mode command: fly',
  ]);
  const text = settingsText(box);
  expect(text).toMatch(/^\/\/ mine\n.*"last-pane",? \/\/ too\n/s);
  const { values, warnings } = parseSettings(text, defaultSettings());
  expect(warnings).toEqual([]);
  expect(values).toEqual({
    ...defaultSettings(),
    'shortcuts.prefix': 'C-a',
    'shortcuts.bindings': expect.any(Object),
    'terminal.modeKeys': 'vi',
    'app.firstWorkspaceNumber': 1,
    'terminal.scrollbackLines': 50_000,
    'shortcuts.tmuxBindings': { ...BINDINGS, 'prefix y': 'last-pane' },
  });
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
  expect(await box.ok('import-tmux')).toContain('Nothing to change');
  expect(settingsText(box)).toBe(text);
});

test('an action of ours that loses its key gets another, and one of tmux is named', async (t) => {
  const box = sandbox(t);
  box.write('.tmux.conf', 'set -g prefix C-a\nbind v splitw -h\nunbind %\nbind z last-pane\nbind o last-pane\n');
  box.write(FILE, JSON.stringify({ shortcuts: { bindings: { 'pane.zoom': 'F5' } } }));
  expect(await box.ok('import-tmux')).toMatch(/Left with no key.*\n {2}pane\.next .*\(was C-a o\)\n\n/);
  expect(JSON.parse(settingsText(box)).shortcuts.bindings).toEqual({ 'pane.zoom': 'F5', 'review.open': 'M-v' });
  expect(await box.ok('import-tmux')).not.toContain('no key');
});

test('commands are shown, saved once the person agrees, and run by the next server', async (t) => {
  const box = sandbox(t);
  const own = box.write('.config/programa/tmux.conf', 'set -ag @order own\n');
  box.write('.tmux.conf', 'if true "set -ag @order if,"\nsource conf.d/*\n');
  box.write('conf.d/a', 'set -ag @order sourced,\n');
  expect(await box.ok('import-tmux')).toMatch(/ {2}if-shell true .*--yes/s);
  expect(readFileSync(own, 'utf8')).toBe('set -ag @order own\n');
  const host = box.spawnInPty('programa', ['import-tmux']);
  await host.waitForText(/if-shell true.*Take these over/s);
  host.type('y\r');
  expect(await host.exitCode).toBe(0);
  expect(await box.ok('import-tmux', '--yes')).not.toContain('if-shell');
  await box.start();
  await expect.poll(() => box.ok('tmux', 'display', '-p', '#{@order}')).toBe('if,sourced,own\n');
});

test('variables are looked up when their commands run, except in settings', async (t) => {
  const box = sandbox(t, { env: { WORD: 'then', LIMIT: '70' } });
  box.write(
    '.tmux.conf',
    'own=file\nset -g history-limit $LIMIT\nset -g @word "$WORD."\nbind g { display "$own-$WORD." }\n',
  );
  await box.ok('import-tmux', '--yes');
  expect(JSON.parse(settingsText(box)).terminal.scrollbackLines).toBe(70);
  box.env.WORD = 'now';
  const host = await box.open();
  await expect.poll(() => box.ok('tmux', 'display', '-p', '#{@word}')).toBe('now.\n');
  host.press('C-b', 'g');
  await host.waitForText('file-now.');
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
