import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { commandsIn, started } from '../support.ts';

test('without a server or a terminal, commands fail and start nothing', async (t) => {
  const box = sandbox(t);
  const { fails } = commandsIn(box);
  const absent = `error connecting to ${box.socketPath} (No such file or directory)`;
  for (const line of ['ls', 'has-session -t x', 'send-keys x', 'kill-server']) expect(await fails(line)).toBe(absent);
  expect(await fails('ping')).toBe(`Error: ${absent}`);
  expect(await fails('attach')).toBe('no sessions');
  expect(await fails('new -s x')).toBe('open terminal failed: not a terminal');
  expect(await box.run()).toEqual({ code: 1, stdout: '', stderr: 'open terminal failed: not a terminal\n' });
  expect(await fails('new -dZ')).toBe('command new-session: unknown flag -Z');
  expect(await fails('new -d -x 0')).toBe('width too small');
  expect(await fails('new -d -y tall')).toBe('height invalid');
  expect(await fails('new -d ; nope')).toBe('unknown command: nope');
  expect(await fails('new -d -s', '')).toBe('invalid session: ');
  expect(await fails('./missing')).toBe(`Error: no such file or directory: ${box.home}/missing`);
  expect(existsSync(box.socketPath)).toBe(false);
});

test('sessions are made, listed, found and killed', async (t) => {
  const { ok, json, fails } = await started(t);
  expect(await ok('new-session -dsapi.v2')).toBe('');
  await ok('--window work new-workspace');
  expect(await ok('ls')).toBe('api_v2: 1 workspace\nwork: 2 workspaces');
  expect((await json('list-sessions')).windows).toMatchObject([{ name: 'work' }, { name: 'api_v2' }]);
  expect(await fails('new -d -s api:v2')).toBe('duplicate session: api_v2');
  expect(await ok('new -dAs api.v2')).toBe('');
  expect(await ok('has-session -t ap')).toBe('');
  expect(await fails('has -t =ap')).toBe("can't find session: ap");
  expect(await fails('attach -t nope')).toBe("can't find session: nope");
  expect(await fails('attach -t work')).toBe('open terminal failed: not a terminal');
  expect(await fails('detach')).toBe('no current client');
  expect(await fails('detach -s work')).toBe('no current client');
  expect(await ok('kill-ses -t api_v2')).toBe('');
  expect(await ok('ls')).toBe('work: 2 workspaces');
});

test('new takes a directory, a size, variables and a command', async (t) => {
  const { box, ok } = await started(t);
  box.write('sub/file', '');
  await ok('new -d -s one -c sub -x 91 -y 17 -e A=b -n first', 'echo $A $PWD $(stty size); cat');
  await box.waitForText({ window_id: 'one' }, `b ${box.home}/sub 17 91`);
  expect(await ok('--window one list-workspaces')).toBe('* workspace:2  first  [selected]');
  await ok('new -d -s two -- sh -c', 'echo "$0" $PWD; cat', '$HOME stays');
  await box.waitForText({ window_id: 'two' }, `$HOME stays ${box.home}`);
});

test('a chain acts on the session that it made, and stops at a failure', async (t) => {
  const { box, ok, fails } = await started(t);
  await ok('new -d -s chained ; send-keys', 'echo $((6 * 7))\\;', 'Enter');
  await box.waitForText({ window_id: 'chained' }, /\)\);\n.*42/s);
  expect(await fails('has -t nope ; kill-session -t chained')).toBe("can't find session: nope");
  await ok('has -t chained');
});

test("kill-server returns once the server is gone, and needs --force in the server's own pane", async (t) => {
  const { box, ok, fails } = await started(t);
  await ok('send', 'programa kill-server; echo status-$?\\n');
  expect(await box.waitForText({}, 'status-1')).toContain('add --force');
  expect(await ok('kill-server')).toBe('');
  expect(await fails('ls')).toMatch(/^(error connecting to|no server running on) /);

  await box.start();
  await ok('send', 'programa kill-server --force\\n');
  await expect.poll(async () => (await box.run('ping')).code).toBe(1);
});

test('attach in a terminal with no sessions says so', async (t) => {
  const host = sandbox(t).spawnInPty('programa', ['attach']);
  await host.waitForText('no sessions');
  expect(await host.exitCode).toBe(1);
});

test('from a directory that has been deleted, a session starts at home', async (t) => {
  const box = sandbox(t);
  const script = 'mkdir gone; cd gone; rmdir ../gone; programa new -d -s work "pwd; cat"';
  expect(await box.exec('bash', ['-c', script])).toMatchObject({ code: 0 });
  expect(await box.waitForText({}, box.home)).toBe(box.home);
});
