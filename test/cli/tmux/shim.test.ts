import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, PROMPT, sandbox, which } from '../../support/sandbox.ts';
import { runInPane, SHIM, withShim } from './support.ts';

test('without the setting, a pane has neither the shim nor the variables', async (t) => {
  const box = await withShim(t, { settings: {} });
  expect(await runInPane(box, 'echo "[$TMUX$TMUX_PANE]"; echo $PATH | grep -c tmux-shim')).toBe('[]\n0\n');
  expect(await runInPane(box, "programa tmux display -p '#S #D'")).toBe('work %1\n');
});

test.for(['bash', 'zsh', 'fish'])(
  'in %s the shim stays first, whatever the start-up files do to PATH',
  async (name, t) => {
    needs(t, name);
    const box = sandbox(t, { shell: which(name), settings: { app: { tmuxShim: true } } });
    box.write('own/tmux', '#!/bin/sh\n', 0o755);
    for (const file of ['.bashrc', '.zshrc']) box.write(file, `PATH=~/own:$PATH PS1='${PROMPT} '\n`);
    box.write('.config/fish/config.fish', `set -gx PATH ~/own $PATH\nfunction fish_prompt; echo '${PROMPT} '; end\n`);
    await box.start();
    const { server_pid } = await box.call('system.capabilities');
    expect(await runInPane(box, 'command -v tmux; echo $TMUX $TMUX_PANE')).toBe(
      `${SHIM}\n~/socket,${server_pid},1 %1\n`,
    );
  },
);

test("a pane's commands act on that pane, or on what they selected, and never follow a person", async (t) => {
  const box = await withShim(t);
  const where = "tmux display -p '#D'";
  await box.call('surface.split', { direction: 'right' });
  await box.call('surface.focus', { surface_id: 'surface:2' });
  expect(await runInPane(box, `${where}; TMUX=\${TMUX%,*} TMUX_PANE=%2 ${where}; tmux new-window; ${where}`)).toBe(
    '%1\n%2\n%3\n',
  );
  await box.call('surface.focus', { surface_id: 'surface:2' });
  expect(await runInPane(box, where)).toBe('%1\n');
});

test('from a pane, the server cannot be killed or attached to, and unsupported things fail by name', async (t) => {
  const box = await withShim(t);
  const script =
    'tmux kill-server; tmux link-window; tmux select-pane -e; tmux -D; tmux new -s in </dev/tty >/dev/tty; tmux ls -F "#S"';
  expect((await runInPane(box, script)).split('\n')).toEqual([
    expect.stringMatching(/^kill-server would end this pane/),
    'unsupported command: link-window',
    'command select-pane: unknown flag -e',
    'tmux: unknown flag -D',
    expect.stringMatching(/^usage: tmux/),
    expect.stringMatching(/^sessions should be nested with care/),
    'work',
    '',
  ]);
});

test('real tmux is answered, where a login shell has put it before the shim', async (t) => {
  needs(t, 'tmux');
  const box = await withShim(t);
  const script = `tmux=${which('tmux')}
    $tmux display -p '#S #D é'; $tmux has -t none; echo "exit $?"
    echo piped | $tmux loadb - \\; saveb ~/saved; cat ~/saved
    $tmux source ~/none; $tmux attach; $tmux -C ls </dev/null 2>&1 | grep -c 'cannot use -C'`;
  expect((await runInPane(box, script)).split('\n')).toEqual([
    ...['work %1 é', "can't find session: none", 'exit 1', 'piped', 'No such file or directory: ~/none'],
    ...['sessions should be nested with care: use switch-client', '1', ''],
  ]);
});

test('the command of run-shell outlives the window that it was called from', async (t) => {
  const box = await withShim(t);
  await box.ok('tmux', 'neww', "tmux run-shell 'tmux kill-window -t @2; tmux rename-window -t @1 survived'");
  await expect.poll(() => box.ok('tmux', 'lsw', '-F', '#W')).toBe('survived\n');
});

test('a call for another server goes to real tmux', async (t) => {
  needs(t, 'tmux');
  const box = await withShim(t);
  box.onCleanup(() => box.exec('tmux', ['-L', 'other', 'kill-server']));
  const output = await runInPane(
    box,
    `tmux -L other -f /dev/null new -d -s real \\; display -p '#S #D'
    TMUX=$(tmux -L other display -p '#{socket_path},#{pid},0') tmux ls -F '#S'
    env -u PROGRAMA_SOCKET_PATH -u PROGRAMA_SOCKET tmux ls -F '#S'`,
  );
  expect(output).toBe('real %0\nreal\nwork\n');
});

test('a script that changes TMUX_TMPDIR gets a server of its own, and one that only unsets TMUX does not', async (t) => {
  needs(t, 'tmux');
  const box = await withShim(t);
  for (const name of ['a', 'b'])
    box.onCleanup(() =>
      box.exec('tmux', ['-S', join(box.home, name, `tmux-${process.getuid()}/default`), 'kill-server']),
    );
  const output = await runInPane(
    box,
    `own='tmux -f /dev/null new -d -s own; tmux ls -F "#S"; tmux kill-server'
    env -i HOME=$HOME PATH=$PATH TMUX_TMPDIR=$HOME/a sh -c "$own"
    TMUX= TMUX_TMPDIR=$HOME/b sh -c "$own"
    TMUX= tmux ls -F '#S'`,
  );
  expect(output).toBe('own\nown\nwork\n');
});

test('with no real tmux, such a call gets a separate server of ours', async (t) => {
  const box = await withShim(t);
  symlinkSync(process.execPath, join(box.write('only/.keep', ''), '../node'));
  const shim = (env: object, ...words: string[]) =>
    box.exec(SHIM, words, { env: { PATH: join(box.home, 'only'), ...env } });
  const socket = join(box.home, 'other');
  box.adoptServer(socket);
  expect(await shim({}, '-S', socket, 'new', '-d', '-s', 'apart')).toMatchObject({ code: 0 });
  expect((await shim({ TMUX: `${socket},1,1` }, 'ls', '-F', '#S')).stdout).toBe('apart\n');
  expect((await shim({}, '-L', 'none', 'ls')).stderr).toMatch(/^error connecting to .*none\.sock/);
  expect((await shim({}, 'ls', '-F', '#S')).stdout).toBe('work\n');
});
