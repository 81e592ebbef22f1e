import { ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { relayed } from '../support/relay.ts';
import { sandbox } from '../support/sandbox.ts';
import { twoMachines } from '../support/sshd.ts';
import { connectAgent } from './support.ts';

test('when the connection breaks a read is repeated, and a write is reported', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  const agent = await connectAgent(box, { args: ['--socket', path, '--tools', 'all'] });
  await agent.call('system_ping');
  relay.lose('replies');
  const writing = agent.fail('window_create', { name: 'second' });
  await expect.poll(() => box.ok('ls')).toContain('second');
  const reading = agent.call('window_list');
  await expect.poll(() => relay.heard).toContain('window.list');
  relay.cut();
  expect((await writing).text).toMatch(/window.create may or may not have been carried out. Look at what happened/);
  expect((await reading).windows).toHaveLength(2);
  expect(relay.heard.match(/window\.create/g)).toHaveLength(1);
});

test('a wait goes on after a break, on the same surface, unless it could miss a change', async (t) => {
  const box = sandbox(t);
  await box.start();
  const first = await box.call('surface.current', {});
  const { surface_id: second } = await box.call('pane.create', { direction: 'right' });
  const { relay, path } = await relayed(box);
  const wait = (...args: string[]) => box.run('--socket', path, 'wait-surface', ...args);
  const waits = [
    wait('--pattern', 'done-\\d+'),
    wait('--surface', second, '--exit'),
    wait('--agent-state', 'any_change'),
  ];
  await expect.poll(() => relay.heard.match(/surface\.wait/g)).toHaveLength(3);
  // Its answer comes after theirs.
  await box.ok('--socket', path, 'ping');
  relay.hold();
  relay.cut();
  await box.call('surface.close', { surface_id: second });
  const { surface_id: third } = await box.call('pane.create', { direction: 'right' });
  await box.call('surface.focus', { surface_id: third });
  await box.call('surface.send_text', { surface_id: first.surface_id, text: 'echo done-$((6 * 7))\r' });
  relay.release();
  expect(await Promise.all(waits)).toMatchObject([
    { code: 0, stdout: 'done-42\n' },
    { code: 0, stdout: 'exited\n' },
    { code: 1, stderr: expect.stringContaining('lost the connection') },
  ]);
});

test('--host serves the server of another machine, starts it, and outlasts a drop', async (t) => {
  const { here, there, network } = await twoMachines(t);
  const env = { PROGRAMA_SURFACE_ID: '11111111-1111-4111-8111-111111111111' };
  const agent = await connectAgent(here, { args: ['--host', 'devbox'], env });
  expect((await agent.fail('system_tree')).text).toContain(`no server running on devbox:${there.socketPath}`);
  const { surface_id } = await agent.call('workspace_create');
  expect(await agent.call('system_identify')).toMatchObject({ socket_path: there.socketPath, caller: null });

  let updates = 0;
  agent.client.setNotificationHandler(ResourceUpdatedNotificationSchema, () => void updates++);
  const uri = `programa://surface/${surface_id}/text`;
  await there.waitForText({ surface_id }, 'ready>');
  await agent.client.subscribeResource({ uri });
  const waiting = agent.call('surface_wait', { surface_id, pattern: 'done-\\d+' });
  await agent.call('system_tree');
  network.cut();
  updates = 0;
  await there.call('surface.send_text', { surface_id, text: 'echo done-$((6 * 7))\r' });
  expect(await waiting).toMatchObject({ match: 'done-42' });
  await expect.poll(() => updates).toBeGreaterThan(0);
  expect((await agent.client.readResource({ uri })).contents[0].text).toContain('done-42');
});
