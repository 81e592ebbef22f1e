import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

async function subscriber(params) {
  const client = await api.box.connect();
  const events = [];
  client.onEvent = (event) => events.push(event);
  return { client, events, result: await client.call('subscribe', params) };
}

test('workspaces are reported as they are made, renamed and closed', async (t) => {
  const { client, events, result } = await subscriber({ classes: ['workspace_lifecycle', 'agent_state'] });
  expect(result).toMatchObject({ surface_ids: [], max_queued_events: 256 });
  const { workspace_id, surface_id } = await api.call('workspace.create', { title: 'one' });
  await api.call('workspace.rename', { workspace_id, title: 'two' });
  await api.call('surface.send_text', { surface_id, text: 'exit\n' });
  const event = (kind, title) => ({
    event: 'workspace_lifecycle',
    kind,
    workspace_id,
    title,
    ts: expect.closeTo(Date.now() / 1000, -2),
  });
  await expect.poll(() => events).toEqual([event('created', 'one'), event('renamed', 'two'), event('closed', 'two')]);

  expect(await client.call('unsubscribe')).toEqual({ unsubscribed: true });
  await api.window(t);
  await client.call('unsubscribe');
  expect(events).toHaveLength(3);
});

test('output is plain, only from the named surfaces, cut to its end, and whole when a tab closes', async (t) => {
  const script = String.raw`read x; printf '\033[1mbold\033[m é\n'; read x; printf '%09000d\nend\n' 0`;
  const [one, other] = [await api.script(t, script, { remain_on_exit: false }), await api.script(t, script)];
  const { client, events } = await subscriber({ classes: ['output'], surface_ids: [other.surface_id] });
  const replaced = await client.call('subscribe', { classes: ['output'], surface_ids: [one.surface_ref] });
  expect(replaced.surface_ids).toEqual([one.surface_id]);
  const text = () => events.map((event) => event.text).join('');
  for (const { surface_id } of [other, one]) await api.call('surface.send_text', { surface_id, text: '\n' });
  await expect.poll(text).toBe('\nbold é\n');
  await api.call('surface.send_text', { surface_id: one.surface_id, text: '\n' });
  await expect.poll(text).toMatch(/00\nend\n$/);
  expect([events[0].truncated, events.some(({ truncated }) => truncated)]).toEqual([undefined, true]);
  for (const event of events) {
    expect(event).toMatchObject({ surface_id: one.surface_id, workspace_id: one.workspace_id });
    expect(event.text.length).toBeLessThanOrEqual(4000);
  }
});

test('a subscriber that does not read loses the oldest events, and is told how many', async (t) => {
  const { workspace_id } = await api.window(t);
  const socket = connect(api.box.socketPath);
  t.onTestFinished(() => void socket.destroy());
  // Its half-close does not end the subscription.
  socket.end(`${JSON.stringify({ id: 1, method: 'subscribe', params: { classes: ['workspace_lifecycle'] } })}\n`);
  await once(socket, 'data');
  socket.pause();
  const titles = Array.from({ length: 1000 }, (_, index) => String(index).padEnd(1000, '.'));
  await Promise.all(titles.map((title) => api.call('workspace.rename', { workspace_id, title })));
  const events = [];
  createInterface(socket).on('line', (line) => events.push(JSON.parse(line)));
  await expect.poll(() => events.at(-1)?.title).toBe(titles.at(-1));
  expect(events.at(-257)).toEqual({ event: 'dropped', count: 1001 - events.length });
  expect(events.slice(-256).map(({ title }) => title)).toEqual(titles.slice(-256));
});

test('bad subscriptions are refused', async () => {
  for (const classes of [[], ['nope'], ['output']]) await api.fails('invalid_params', 'subscribe', { classes });
  await api.fails('not_found', 'subscribe', { classes: ['output'], surface_ids: ['surface:999'] });
});
