import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sshArguments } from '../../src/client/remote/ssh-command.ts';
import { needs, PROMPT, ROOT, sandbox, which } from '../support/sandbox.ts';
import { twoMachines } from '../support/sshd.ts';

const HOST = ['--host', 'devbox'];
const BARE_PATH = '/usr/bin:/bin';

test("commands use the other machine's paths, and pass on their input, output and status", async (t) => {
  const { here, there } = await twoMachines(t, { config: () => ['SendEnv PROGRAMA_*'] });
  there.write('project/notes.txt', 'from there');
  there.write('.bashrc', `printf 'Welcome\\n{"ok":true}\\nno newline'\nPS1='${PROMPT} '\n`);
  const env = { PROGRAMA_SURFACE_ID: '11111111-1111-4111-8111-111111111111' };
  const run = (args: string[], input?: string) => here.exec('programa', [...HOST, ...args], { env, input });

  expect(await run(['ls'])).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(there.socketPath) });
  expect(await run(['new', '-d', '-s', 'far', '-c', '~/project'])).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await run(['run', '--', 'pwd; (exit 255)'])).toEqual({
    code: 255,
    stdout: `${there.home}/project\n`,
    stderr: '',
  });
  await run(['buffer', 'set', '--file', 'project/notes.txt']);
  expect((await run(['buffer', 'get'])).stdout).toBe('from there');

  const text = `it's "$(touch made)" \`touch made\`; \\ é!\n`.repeat(2500);
  await run(['buffer', 'set', '--file', '-'], text);
  expect((await run(['buffer', 'get'])).stdout).toBe(text);
  await run(['tmux', 'load-buffer', '-'], 'for tmux');
  expect((await run(['tmux', 'show-buffer'])).stdout).toBe('for tmux');
  await run(['buffer', 'set', '--', text]);
  expect((await run(['buffer', 'get'])).stdout).toBe(text);
  expect([here, there].map(({ home }) => existsSync(join(home, 'made')))).toEqual([false, false]);

  const doctor = await here.exec('programa', [...HOST, 'doctor'], { env: { TERM: 'vt100' } });
  expect(doctor.stdout).toMatch(new RegExp(`${there.socketPath}.*vt100`, 's'));

  // A loop's own input is not swallowed.
  const loop = 'while read -r word; do programa --host devbox ping; done';
  expect((await here.exec('sh', ['-c', loop], { input: 'a\nb\n' })).stdout).toBe('PONG\nPONG\n');
  const duplicate = here.spawnInPty('programa', [...HOST, 'new', '-s', 'far']);
  expect(await duplicate.exitCode).toBe(1);
  expect(duplicate.screen.trim()).toBe('duplicate session: far');
});

test("programa is found on the PATH that only the person's own shell has", async (t) => {
  const { here, there } = await twoMachines(t, { path: BARE_PATH });
  there.write('.profile', `echo Welcome\nPATH=${there.env.PATH}\n`);
  expect(await here.ok(...HOST, '--version')).toBe(await there.ok('--version'));
});

test.for(['bash', 'dash', 'zsh', 'fish'])('%s, as the login shell, passes the command on intact', async (shell, t) => {
  needs(t, shell);
  const box = sandbox(t);
  box.write('.local/bin/programa', '#!/bin/sh\necho "$@" in "$PWD"\n', 0o755);
  box.write('.profile', `PATH=${BARE_PATH}`);
  const env = { PATH: BARE_PATH, SHELL: which(shell) };
  const { stdout } = await box.exec(env.SHELL, ['-c', sshArguments('devbox', {}).at(-1)], { env, cwd: '/' });
  expect(stdout).toBe(`__remote in ${box.home}\n`);
});

test('each way to fail names its cause', async (t) => {
  const { here, there, network } = await twoMachines(t, { path: BARE_PATH });
  there.write('.profile', `PATH=${BARE_PATH}`);
  const fails = async (args: string[], words: string) =>
    expect(await here.run(...args, 'ping')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(words),
    });
  await fails(['--host', '-V'], '--host takes an ssh destination');
  await fails(['--host', ''], '--host takes an ssh destination');
  there.write('.local/bin/programa', '#!/bin/sh\nexit 127\n', 0o755);
  await fails(HOST, 'programa or node is not on the PATH of your shell on devbox');
  there.write('.local/bin/programa', '#!/bin/sh\necho "Error: unknown command" >&2; exit 1\n');
  await fails(HOST, 'older than 0.2.0');
  here.write('key.pub', readFileSync(join(there.home, 'host-key.pub')));
  await fails(HOST, 'cannot log in to devbox');
  network.close();
  await fails(HOST, 'cannot reach devbox');
  const withoutSsh = await here.exec(process.execPath, [join(ROOT, 'bin/programa'), ...HOST, 'ping'], {
    env: { PATH: here.home },
  });
  expect(withoutSsh.stderr).toContain('there is no ssh on PATH');
});

test('after a drop a wait goes on, and a command is reported and not repeated', async (t) => {
  const { here, there, network } = await twoMachines(t);
  await there.start();
  const running = here.run(...HOST, 'run', '--', 'echo once >>log; echo began-$((6 * 7)); read -r');
  await there.waitForText({}, 'began-42');
  const events = here.spawnInPty('programa', [...HOST, 'watch-events', '--output', 'surface:1'], { cols: 400 });
  await expect
    .poll(async () => {
      await there.call('surface.send_text', { text: 'x' });
      return events.screen;
    })
    .toContain('[output]');
  network.cut();
  expect(await running).toMatchObject({ code: 1, stderr: expect.stringContaining('may or may not have run') });
  await events.waitForText('Reconnected');
  await there.call('surface.send_text', { text: '\recho later-$((6 * 7))\r' });
  await events.waitForText('later-42');
  expect(await here.ok(...HOST, 'wait-surface', '--pattern', 'later-\\d+')).toBe('later-42\n');
  expect(readFileSync(join(there.home, 'log'), 'utf8')).toBe('once\n');
});
