import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROMPT } from '../support/sandbox.ts';
import { twoMachines } from '../support/sshd.ts';

const HOST = ['--host', 'devbox'];

test('attach, type, split, cut the connection: the client comes back with nothing lost', async (t) => {
  const { here, there, network } = await twoMachines(t);
  const host = await here.open(HOST);
  expect(host.screen).toContain('@devbox');
  host.type('n=$((6 * 7)); echo "$n in $PWD"\r');
  await host.waitForText(`42 in ${there.home}`);
  const left = await there.call('surface.current', {});
  host.press('C-b', '%');
  host.type('m=$((6 * 8)); echo right-$m\r');
  await host.waitForText('right-48');

  network.hold();
  network.cut();
  await host.waitForText('Reconnecting to devbox');
  host.type('echo again-$m\r');
  await there.call('surface.send_text', { surface_id: left.surface_id, text: 'echo meanwhile-$n\r' });
  await there.waitForText(left, 'meanwhile-42');
  network.release();
  await host.waitForText('again-48');
  await host.waitForText('meanwhile-42');
  expect(host.screen).toContain('right-48');
  expect(host.screen).not.toContain('Reconnecting');

  await there.ok('kill-server');
  expect(await host.exitCode).toBe(0);
  expect(host.screen).toContain('[server exited]');
  expect(existsSync(here.socketPath)).toBe(false);
});

test('a silent drop is noticed, even on a shared connection, and keys typed into it arrive once', async (t) => {
  const config = ({ home }) => ['ControlMaster auto', `ControlPath ${home}/master`, 'ControlPersist 1'];
  const { here, there, network } = await twoMachines(t, { config });
  const host = await here.open([...HOST, 'tmux', 'new', '-s', 'far']);
  network.lose('replies');
  host.type('echo seen-');
  await there.waitForText({}, 'seen-');
  network.lose('all');
  host.type('unseen-$((6 * 7))\r');
  await host.waitForText('seen-unseen-42');
  expect(await there.waitForText({}, '42')).toMatch(/^ready> echo seen-unseen-\$\(\(6 \* 7\)\)\nseen-unseen-42\n/);
  host.press('C-b', 'd');
  expect(await host.exitCode).toBe(0);
  expect(await there.ok('ls')).toBe('far: 1 workspace\n');
});

test('ssh can ask about the host and for a passphrase, at first and after a drop', async (t) => {
  const { here, network } = await twoMachines(t, { passphrase: 'open sesame' });
  here.write('known_hosts', '');
  const host = here.spawnInPty('programa', [...HOST, 'new', '-s', 'far']);
  await host.waitForText('continue connecting');
  host.type('yes\r');
  await host.waitForText('Enter passphrase');
  host.type('open sesame\r');
  await host.waitForText(' ?');
  host.type('n=$((6 * 7)); echo set-$n\r');
  await host.waitForText('set-42');

  network.cut();
  await host.waitForText(/log in again.*\s+Enter passphrase/);
  host.type('open sesame\r');
  await host.waitForText('set-42');
  host.type('echo kept-$n\r');
  await host.waitForText('kept-42');
  expect(host.output).not.toContain('sesame');
});

test("panes reach the person's own SSH agent, also after a drop", async (t) => {
  const { here, network } = await twoMachines(t, { config: ({ home }) => [`ForwardAgent ${home}/agent`] });
  const env = { SSH_AUTH_SOCK: `${here.home}/agent` };
  await here.spawnInPty('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK]).waitForText('Agent pid');
  await here.exec('ssh-add', ['key'], { env });
  const host = await here.open(HOST, { env });
  for (const round of ['first', 'second']) {
    host.type(`echo ${round}-$(ssh-add -l | grep -c ED25519)\r`);
    await host.waitForText(`${round}-1`);
    network.cut();
  }
});

test('a client in a pane of the very server that it reaches is refused', async (t) => {
  const { here, there } = await twoMachines(t);
  await there.start();
  await there.call('surface.send_text', { text: `PATH=${here.home}/bin:$PATH programa --host devbox\r` });
  expect(await there.waitForText({}, 'already inside')).toContain(PROMPT);
});
