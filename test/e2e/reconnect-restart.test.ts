import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELEASE } from '../../src/protocol/release.ts';
import { relayed } from '../support/relay.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { twoMachines } from '../support/sshd.ts';

const serverPid = async (box: Sandbox) => (await box.call('system.capabilities')).server_pid;

test.for(['on this machine', 'through ssh'])('typing through restarts loses and repeats no key, %s', async (way, t) => {
  const machines = way === 'through ssh' ? await twoMachines(t) : undefined;
  const box = machines?.there ?? sandbox(t);
  const host = await (machines ? machines.here.open(['--host', 'devbox']) : box.open());
  host.type('stty -icanon -echo; echo go-$((6 * 7)); cat >typed\r');
  await host.waitForText('go-42');
  let typed = '';
  let count = 0;
  const typist = setInterval(() => {
    const key = 'abcdefghijklmnopqrstuvw'.charAt(count++ % 23);
    typed += key;
    host.type(key);
  }, 1);
  box.onCleanup(() => clearInterval(typist));
  const arrived = () => readFileSync(join(box.home, 'typed'), 'utf8');
  for (let round = 0; round < 3; round++) {
    await box.ok('restart-server');
    const { length } = typed;
    await expect.poll(() => arrived().length).toBeGreaterThan(length);
  }
  clearInterval(typist);
  host.type('.');
  await expect.poll(arrived).toContain('.');
  expect(arrived()).toBe(`${typed}.`);
});

test('keys that the old server never saw go to the new one', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  const host = await box.open(['--socket', path]);
  host.type('echo a');
  await host.waitForText('echo a');
  relay.editRequest = (text) => {
    if (text.includes('client.hello')) relay.editRequest = (same) => same;
    return text.includes('client.hello') ? text : '';
  };
  host.type('b-$((6 * 7))\r');
  await expect.poll(() => relay.heard).toContain('Enter');
  await box.ok('restart-server');
  await host.waitForText('ab-42');
});

test('the palette restarts the server, and a split asked for meanwhile is made', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const before = await serverPid(box);
  host.press('C-b', ':');
  host.type('Restart the server');
  await host.waitForText('keep its programs');
  host.press('Enter', 'C-b', '%');
  host.type('echo new-$((6 * 7))\r');
  await host.waitForText(`now runs release ${RELEASE}`);
  expect(await serverPid(box)).not.toBe(before);
  await box.waitForText({ surface_id: 'surface:2' }, 'new-42');
});

test('after a crash the client and a wait carry on', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  const host = await box.open();
  host.type('n=$((6 * 7)); echo set-$n\r');
  await host.waitForText('set-42');
  const waiting = box.run('--socket', path, 'wait-surface', '--pattern', 'kept-\\d+');
  await expect.poll(() => relay.heard).toContain('surface.wait');
  process.kill(await serverPid(box), 'SIGKILL');
  await expect.poll(() => box.run('ls').then(({ stdout }) => stdout)).toContain('attached');
  host.type('echo kept-$n\r');
  await host.waitForText('kept-42');
  expect(await waiting).toMatchObject({ code: 0, stdout: 'kept-42\n' });
});

test('when the other machine has been rebooted, the client brings its work back, and keeps old keys from the new shell', async (t) => {
  const { here, there, network } = await twoMachines(t);
  const host = await here.open(['--host', 'devbox', 'new', '-s', 'far']);
  host.type('n=$((6 * 7)); echo set-$n\r');
  await host.waitForText('set-42');
  network.hold();
  network.cut();
  await host.waitForText('Reconnecting');
  host.type('echo stray\r');
  await host.waitForText('11 keys');
  const watcher = await there.connect();
  process.kill(await serverPid(there), 'SIGTERM');
  await watcher.ended;
  network.release();
  await host.waitForText('The server has been restarted');
  host.type('echo "new-[$n]"\r');
  const screen = await there.waitForText({}, /set-42.*restored.*new-\[\]/is);
  expect(screen).not.toContain('stray');
});
