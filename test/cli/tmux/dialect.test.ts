import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, PROMPT, sandbox } from '../../support/sandbox.ts';
import { commandsIn, started } from '../support.ts';

/* Where the dialect meets what tmux does not have. The rest is in differential.test.ts. */

test('a script attaches when its commands have run, and switches and detaches that client', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  const host = box.spawnInPty('programa', 'tmux new -s one ; splitw -h ; send echo Space $((6*7))th Enter'.split(' '));
  await host.waitForText('42th');
  await ok('tmux new -d -s two', 'echo in the second; cat');
  expect(await ok('tmux lsc -F #{client_session}')).toBe('one');
  await ok('tmux switchc -t two');
  await host.waitForText('in the second');
  expect(await ok('tmux ls -F #S:#{session_attached}')).toBe('one:0\ntwo:1');
  await ok('tmux switchc -l');
  await host.waitForText('42th');
  await ok('tmux detach');
  expect(await host.exitCode).toBe(0);
});

test('a pane is its selected tab, and an id still reaches a tab behind another', async (t) => {
  const { box, ok } = await started(t);
  await box.call('surface.create', {});
  expect(await ok('tmux lsp -F #D ; display -p -t %2 #D:#{pane_active}')).toBe('%1\n%2:0');
  await ok('tmux send -t %2 echo Space behind-$((1+1)) Enter');
  await box.waitForText({ surface_id: 'surface:2' }, 'behind-2');
  expect(await ok('tmux killp -t %1 ; lsp -F #D')).toBe('%2');
});

test('indexes follow the setting, order the sidebar, and spare a pinned workspace', async (t) => {
  const { box, ok, fails } = await started(t, { settings: { app: { firstWorkspaceNumber: 1 } } });
  await ok('tmux neww -t 9 ; neww -t 4 ; neww -d ; swapw -s 1 -t 9');
  const { workspaces } = await box.call('workspace.list', {});
  expect(workspaces.map(({ number, ref }) => `${number} ${ref}`)).toEqual([
    '1 workspace:2',
    '2 workspace:4',
    '4 workspace:3',
    '9 workspace:1',
  ]);
  await box.call('workspace.action', { workspace_id: 'workspace:3', action: 'pin' });
  for (const line of ['killw -t @3', 'neww -k -t @3', 'movew -k -s @1 -t @3'])
    expect(await fails(`tmux ${line}`)).toMatch(/is pinned/);
  expect(await ok('tmux lsw -F #I')).toBe('1\n2\n4\n9');
});

test('panes may overfill a detached session, but not one that a person sees', async (t) => {
  const box = sandbox(t);
  const { ok, fails } = commandsIn(box);
  await ok(`tmux new -d -s work${' ; splitw cat ; selectl even-v'.repeat(7)}`);
  const host = box.spawnInPty('programa', ['attach'], { rows: 35 });
  await host.waitForText(PROMPT);
  await expect.poll(() => ok('tmux lsp -F #{pane_at_bottom}')).toBe(`${'0\n'.repeat(7)}1`);
  expect(await fails('tmux splitw')).toBe('no space for new pane');
});

test('a buffer larger than a request is loaded whole, and -w reaches the clipboard', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const text = `${'é😀\x01'.repeat(1_500_000)}end`;
  expect(await box.exec('programa', ['tmux', 'loadb', '-'], { input: text })).toMatchObject({ code: 0 });
  expect((await box.ok('tmux', 'showb')) === text).toBe(true);
  await box.ok('tmux', 'setb', '-w', 'copied');
  await expect.poll(() => host.output).toContain(`]52;c;${btoa('copied')}`);
});

test('files are read as editors save them, and a faulty one does nothing', async (t) => {
  const { box, ok, fails } = await started(t);
  box.write('conf.d/1.conf', '\ufeffset -g @a one\r\nset -g @b \\\r\n two\r\n');
  box.write('conf.d/2.conf', Buffer.from('\ufeffset -g @c thrée\r\n', 'utf16le'));
  expect(await ok('tmux source conf.d/*.conf ; display -p #{@a},#{@b},#{@c}')).toBe('one,two,thrée');
  box.write('bad', 'set -g @a changed\n\nfrobnicate\n');
  expect(await fails('tmux source bad')).toBe(`${box.home}/bad:3: unknown command: frobnicate`);
  box.write('open', 'set -g @a changed\nif -F 1 {\n');
  expect(await fails('tmux source open')).toBe(`${box.home}/open:2: syntax error`);
  box.write('loop', 'source loop\n');
  expect(await fails('tmux source loop')).toBe('too many nested files');
  expect(await ok('tmux set -g @e #{E:@e}#{E:@e} ; display -p #{@a}#{E:@e}')).toBe('one');
});

test('-f is read when the server starts, and the commands of run-shell reach that server', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  box.write('conf', 'set -g base-index 3\n');
  expect(await ok('tmux -f conf new -d -P -F #I')).toBe('3');
  expect(await ok('tmux run', "tmux display -p '##I'")).toBe('3');
});

test("the `tmux` of a pipe's command is ours, with the shim off too", async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  await ok('tmux new -d');
  await ok('tmux pipe-pane', 'command -v tmux | grep -q tmux-shim && tmux set -g @piped yes');
  await expect.poll(() => ok('tmux show -gqv @piped')).toBe('yes');
});

test('hooks and groups outlive a restart, which does not run tmux.conf again', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  box.write('.config/programa/tmux.conf', 'set -ag @runs x\nset-hook -g window-renamed "set -gF @name \'#W\'"\n');
  await ok('tmux new -d -s work ; new -d -s view -t work');
  await ok('restart-server');
  await ok('rename-workspace again');
  await expect.poll(() => ok('tmux ls -F #S:#{@runs}:#{@name}')).toBe('view:x:again\nwork:x:again');
});

test('after a restore, tmux.conf decides the global options anew', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  const file = '.config/programa/tmux.conf';
  box.write(file, 'set -ag @runs old\nsetenv -g LIST "old:$LIST"\n');
  await ok('tmux new -d -s work ; set @own kept');
  const pid = Number(await ok('tmux display -p #{pid}'));
  process.kill(pid, 'SIGTERM');
  await expect.poll(() => isRunning(pid)).toBe(false);
  box.write(file, 'setenv -g LIST "new:$LIST"\nset -ag @runs new\n');
  await box.open();
  await expect.poll(() => ok('tmux ls -F #S:#{@runs}:#{@own}')).toBe('work:new:kept');
  expect(await ok('tmux showenv -g LIST')).toBe('LIST=new:');
});

test("a binding in braces gets the file's variables", async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  box.write('conf', 'folder=/some\nbind -T mine k { display "$folder/cache" }\n');
  await ok('tmux -f conf new -d');
  expect(await ok('tmux lsk -T mine')).toContain('display-message /some/cache');
});

test('a command that has waited sees all that a hidden, busy pane has printed', async (t) => {
  const { ok } = commandsIn(sandbox(t));
  const busy = 'for i in $(seq 20); do echo $i; sleep 0.1; done; echo last; sleep 0.02; touch ~/done; exec cat';
  const wait = 'until [ -e ~/done ]; do sleep 0.01; done';
  expect(await ok('tmux new -d', busy, ';', 'run', wait, ';', 'capturep', '-p')).toContain('20\nlast');
});

test('the command of a format runs apart for each pane', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  await commandsIn(box).ok('tmux splitw ; set -g status-right', '#{P:#(echo #D)/}');
  await host.waitForText('%1/%2/');
});

test('an option with no effect says so to a person, and not to a script', async (t) => {
  const { box } = await started(t);
  const words = ['tmux', 'set', '-g', 'status-position', 'top', ';', 'set', '-g', 'status-left', 'x'];
  expect(await box.run(...words)).toMatchObject({ code: 0, stderr: '' });
  const host = box.spawnInPty('programa', words);
  expect(await host.exitCode).toBe(0);
  await host.waitForText(/^status-position has no effect in programa\s*$/);
});

test("a directory that only a pane's output has named does not reach the status line's commands", async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const forged = String.raw`printf '\e]7;file:///tmp/$(touch%%20ran)\a'; echo sent-$((6 * 7)); cat`;
  host.type(`${forged}\r`);
  await host.waitForText('sent-42');
  await box.ok('tmux', 'set', '-g', 'status-right', '#(cd #{pane_current_path}; echo "##{R:x,2} in-$((6 * 7))")');
  await host.waitForText('#{R:x,2} in-42');
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
});

test('neither a huge format nor a command that starts itself holds up the server', async (t) => {
  const { box, ok } = await started(t);
  expect(await ok('tmux display -p #{n:#{R:#{R:xxxxx,10000},10000}}')).toBe('100000');
  await box.ok('tmux', 'set', '-g', '@again', 'set -g @ran yes ; run -bC "#{@again}"', ';', 'run', '-bC', '#{@again}');
  await ok('tmux set -gu @again');
  expect(await ok('tmux show -gv @ran')).toBe('yes');
});
