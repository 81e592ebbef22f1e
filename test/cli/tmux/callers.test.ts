import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { needs, sandbox, which } from '../../support/sandbox.ts';
import { runInPane, SHIM, withShim } from './support.ts';

/* Programs that drive tmux, run unchanged through the shim. */

const PROJECT = `
session_name: shop
start_directory: ~/shop
environment:
  STAGE: test
windows:
  - window_name: editor
    layout: main-vertical
    options:
      main-pane-width: 50
    panes:
      - echo "editing in \${PWD##*/}"
      - shell_command: ['cd api', 'echo "serving \${PWD##*/}"']
        focus: true
      - echo "stage $(printenv STAGE)"
  - window_name: logs
    layout: tiled
    focus: true
    shell_command_before: n=20
    panes: ['echo log-$((n + 1))', 'echo log-$((n + 2))', 'echo log-$((n + 3))', 'echo log-$((n + 4))']
  - window_name: spare
    window_index: 7
    panes: [null]
`;

test('tmuxp loads a project, switches to it, and freezes it again', async (t) => {
  needs(t, 'tmuxp');
  const box = await withShim(t);
  box.write('shop/api/.keep', '');
  box.write('shop.yaml', PROJECT);
  const host = await box.open(['attach'], { cols: 160, rows: 40 });
  expect(await runInPane(box, 'tmuxp load -y ~/shop.yaml >/dev/null; echo "exit $?"')).toBe('exit 0\n');
  await host.waitForText('log-24');

  const { windows } = await box.call('system.tree', { window_id: 'shop' });
  const workspaces = windows[0].workspaces;
  expect(workspaces.map(({ number, title, selected, panes }) => [number, title, selected, panes.length])).toEqual([
    [0, 'editor', false, 3],
    [1, 'logs', true, 4],
    [7, 'spare', false, 1],
  ]);
  expect(workspaces[0].panes.map(({ focused }) => focused)).toEqual([false, true, false]);
  const { panes } = await box.call('pane.list', { workspace_id: workspaces[0].id });
  expect(panes.map(({ frame }) => frame.x)).toEqual([0, 51, 51]);
  const printed = ['editing in shop', 'serving api', 'stage test', 'log-21', 'log-22', 'log-23', 'log-24'];
  const surfaces = workspaces.flatMap((workspace) => workspace.panes.map((pane) => pane.surfaces[0]));
  for (const [index, text] of printed.entries()) await box.waitForText({ surface_id: surfaces[index].id }, text);

  const frozen = await runInPane(box, 'tmuxp freeze shop -q -y -f json -o ~/frozen.json >/dev/null; cat ~/frozen.json');
  expect(JSON.parse(frozen).windows.map((window) => [window.window_name, window.panes.length])).toEqual([
    ['editor', 3],
    ['logs', 4],
    ['spare', 1],
  ]);
});

const TMUXINATOR_PROJECT = `
name: shop
root: ~/shop
pre_window: n=20
startup_window: logs
windows:
  - editor:
      layout: main-vertical
      panes:
        - echo "editing in $(basename $PWD)"
        - echo "pane-$((n + 1))"
  - logs: echo "log-$((n + 2))"
`;

test('tmuxinator starts a project, switches to it, and stops it', async (t) => {
  needs(t, 'tmuxinator');
  const box = await withShim(t);
  box.write('shop/.keep', '');
  box.write('.tmuxinator/shop.yml', TMUXINATOR_PROJECT);
  const host = await box.open(['attach'], { cols: 160, rows: 40 });
  const start = 'tmuxinator start shop --suppress-tmux-version-warning=true; echo "exit $?"';
  expect(await runInPane(box, start)).toBe('exit 0\n');
  await host.waitForText('log-22');
  host.press('C-b', 'p');
  await host.waitForText('editing in shop');
  await host.waitForText('pane-21');
  expect(await runInPane(box, "tmuxinator stop shop --suppress-tmux-version-warning=true; tmux ls -F '#S'")).toBe(
    'work\n',
  );
});

const TPM = '/usr/share/tmux-plugin-manager/tpm';

test('tmux-plugin-manager loads a plugin that binds a key, and one that fills the status line', async (t) => {
  needs(t, TPM);
  const box = sandbox(t);
  box.write(
    '.tmux.conf',
    `set -g @plugin me/keys\nset -g @plugin me/status\nset -g status-right 'cpu #{cpu}'\nrun ${TPM}\n`,
  );
  box.write(
    '.tmux/plugins/keys/keys.tmux',
    '#!/bin/sh\ntmux bind-key y run-shell "tmux display pressed-in-#S"\n',
    0o755,
  );
  const fill = `tmux set -gq status-right "$(tmux show -gqv status-right | sed 's/#{cpu}/#(echo 42)%%/')"`;
  box.write('.tmux/plugins/status/status.tmux', `#!/usr/bin/env bash\n${fill}\n`, 0o755);
  await box.ok('import-tmux', '--yes');
  const host = await box.open(['new', '-s', 'work']);
  await host.waitForText('cpu 42%');
  host.press('C-b', 'y');
  await host.waitForText('pressed-in-work');
});

test('fzf-tmux opens a pane, takes a choice there, and closes it', async (t) => {
  needs(t, 'fzf-tmux');
  const box = await withShim(t);
  const chosen = runInPane(box, 'seq 10 30 | fzf-tmux -u 50%');
  await expect.poll(() => box.ok('tmux', 'list-panes', '-F', '#D #{pane_active}')).toBe('%2 1\n%1 0\n');
  await box.waitForText({ surface_id: 'surface:2' }, '21/21');
  await box.ok('tmux', 'send-keys', '17');
  await box.waitForText({ surface_id: 'surface:2' }, ' 1/21');
  await box.ok('tmux', 'send-keys', 'Enter');
  expect(await chosen).toBe('17\n');
  await expect.poll(() => box.ok('tmux', 'list-panes', '-F', '#D')).toBe('%1\n');
});

const LIBTMUX_SCRIPT = `
import libtmux, time
server = libtmux.Server()
print(server.has_session('work'), server.has_session('nope'))
session = server.new_session('py', window_name='first')
try:
    server.new_session('py')
except libtmux.exc.TmuxSessionExists:
    print('exists')
window = session.new_window('naïve', attach=False)
pane = window.split_window(vertical=False)
pane.send_keys('echo answer-$((6 * 7))')
while 'answer-42' not in pane.capture_pane():
    time.sleep(0.05)
window.rename_window('renamed')
window.set_window_option('main-pane-height', 10)
session.set_environment('COLOUR', 'teal')
print(window.show_window_option('main-pane-height'), session.getenv('COLOUR'))
print([(w.window_index, w.window_name, len(w.panes)) for w in session.windows])
print(session.select_window('renamed').window_name, pane.pane_width)
window.move_window('5')
session.kill_window('first')
print([w.window_index for w in session.windows], [s.session_name for s in server.sessions])
session.kill_session()
print([s.session_name for s in server.sessions])
`;

test('libtmux makes, drives and kills a session', async (t) => {
  needs(t, 'tmuxp');
  const box = await withShim(t);
  box.write('drive.py', LIBTMUX_SCRIPT);
  // The Python that tmuxp runs on is the one that has libtmux.
  const python = readFileSync(which('tmuxp') as string, 'utf8').split(/^#! *|\n/)[1];
  // From outside, since in a pane libtmux 0.21 loses the windows of other sessions, with real tmux too.
  const { stdout: output, stderr } = await box.exec(python, ['drive.py'], {
    env: { PATH: `${dirname(SHIM)}:${box.env.PATH}` },
  });
  expect(stderr).toBe('');
  expect(output.split('\n')).toEqual([
    'True False',
    'exists',
    '10 teal',
    "[('0', 'first', 1), ('1', 'renamed', 2)]",
    'renamed 39',
    "['5'] ['py', 'work']",
    "['work']",
    '',
  ]);
});

const TEAMS_TRACE = `
set -e
tmux -V
tmux show -Av mouse; tmux show -gv focus-events; tmux display-message -p '#{client_termtype}' >/dev/null
t() { tmux -S "\${TMUX%%,*}" "$@"; }
window=$(t display-message -t $TMUX_PANE -p '#{window_id}')
t list-panes -t $window -F '#{pane_id}'
alpha=$(t split-window -d -t $TMUX_PANE -h -l 70% -P -F '#{pane_id}' -- cat)
beta=$(t split-window -d -t $alpha -v -P -F '#{pane_id}' -- cat)
t set-option -w -t $window pane-border-status top
t select-layout -t $window main-vertical
t resize-pane -t $TMUX_PANE -x 30%
for mate in alpha:$alpha beta:$beta; do
  name=\${mate%:*} pane=\${mate#*:}
  t set-option -p -t $pane window-style bg=default,fg=blue
  t set-option -p -t $pane pane-border-style fg=blue
  t set-option -p -t $pane pane-active-border-style fg=blue
  t select-pane -t $pane -T $name
  t set-option -p -t $pane pane-border-format '#[fg=blue,bold] #{pane_title} #[default]'
  t set-option -p -t $pane remain-on-exit failed
  t respawn-pane -k -t $pane -- "cd $HOME && env CLAUDECODE=1 $HOME/teammate --agent-id $name@team"
done
t list-panes -t $window -F '#{pane_id} #{pane_width} #{pane_active}'
`;

test("the calls of Claude Code's agent teams give working panes, and leave the focus with the leader", async (t) => {
  const box = await withShim(t);
  box.write(
    'teammate',
    '#!/bin/sh\necho "$2 in $TMUX_PANE"\nread task\necho "did $task"\nread code\nexit $code\n',
    0o755,
  );
  const host = await box.open(['attach'], { cols: 160, rows: 40 });
  const { container_frame } = await box.call('pane.list', {});
  const leader = Math.floor(container_frame.width * 0.3);
  const rest = container_frame.width - leader - 1;
  expect(await runInPane(box, TEAMS_TRACE)).toBe(`tmux 3.6a\non\non\n%1\n%1 ${leader} 1\n%2 ${rest} 0\n%3 ${rest} 0\n`);
  await host.waitForText('alpha@team in %2');
  await host.waitForText('beta@team in %3');
  expect((await box.call('surface.list', {})).surfaces.slice(1).map(({ title }) => title)).toEqual(['alpha', 'beta']);

  await runInPane(box, 'tmux send-keys -t %2 review Enter 0 Enter \\; send-keys -t %3 tests Enter 2 Enter');
  const panes = () => box.ok('tmux', 'list-panes', '-F', '#D #{pane_dead_status}');
  await expect.poll(panes).toBe('%1 \n%3 2\n');
  await host.waitForText('did tests');
  expect(await runInPane(box, 'tmux kill-pane -t %3; tmux list-panes -F "#D"')).toBe('%1\n');
});
