import { ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { connectAgent } from './support.ts';

const DEV_SERVER = `
const server = require('node:http').createServer((request, response) => {
  console.log('GET ' + request.url);
  response.end('hello');
});
server.listen(0, '127.0.0.1', () => console.log('ready on http://127.0.0.1:' + server.address().port + '/'));
`;

test('with the default tools, an agent starts a dev server, waits for it, reads it and interrupts it', async (t) => {
  const box = sandbox(t);
  await box.start();
  const agent = await connectAgent(box);
  const use = (name, args) => {
    expect(agent.names).toContain(name);
    return agent.call(name, args);
  };
  const { surface_id } = await use('surface_split', { direction: 'right' });
  const [{ name }] = (await use('tool_search', { query: 'paste text into a terminal' })).tools;
  expect(name).toBe('surface_paste');
  expect(agent.names).not.toContain(name);
  await use('tool_call', { name, arguments: { surface_id, text: `exec node ${box.write('dev.cjs', DEV_SERVER)}` } });
  await use('surface_send_key', { surface_id, key: 'enter' });

  const { match } = await use('surface_wait', { surface_id, pattern: '(?<=ready on )http://127\\.0\\.0\\.1:\\d+/' });
  expect(await (await fetch(`${match}page`)).text()).toBe('hello');
  await use('surface_wait', { surface_id, pattern: 'GET /page' });
  expect((await use('surface_read_text', { surface_id })).text).toContain(`ready on ${match}\nGET /page`);
  expect((await use('surface_search', { pattern: 'GET /' })).matches).toMatchObject([{ surface_id }]);
  const exit = use('surface_wait', { surface_id, exit: true });
  await use('surface_send_key', { surface_id, key: 'ctrl+c' });
  expect(await exit).toMatchObject({ exit_code: 130 });
});

test('a long wait sends progress, holds up no other call, and can be cancelled', async (t) => {
  const box = sandbox(t);
  await box.start();
  const agent = await connectAgent(box);
  const abort = new AbortController();
  const progress = [];
  const options = { signal: abort.signal, onprogress: (step) => progress.push(step) };
  const wait = { name: 'surface_wait', arguments: { pattern: 'never', timeout_ms: 600_000 } };
  const waiting = agent.client.callTool(wait, undefined, options);
  await expect.poll(() => progress.length).toBeGreaterThan(0);
  expect(await agent.call('surface_wait', { pattern: 'ready' })).toMatchObject({ waited: false });
  abort.abort(new Error('enough'));
  await expect(waiting).rejects.toThrow('enough');
  expect(await agent.call('system_ping')).toEqual({ pong: true });
});

test('both resources announce their changes, coalesced, and across a restart', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { client } = await connectAgent(box);
  const [tree, text] = ['programa://tree', 'programa://surface/surface:1/text'];
  let updates = [];
  client.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => void updates.push(params.uri));
  const announces = async (uri, change) => {
    updates = [];
    await change();
    await expect.poll(() => updates).toContain(uri);
  };
  const print = () => box.call('surface.run', { surface_id: 'surface:1', command: 'seq 20000' });
  for (const uri of ['programa://nope', 'programa://surface/surface:9/text'])
    await expect(client.subscribeResource({ uri })).rejects.toMatchObject({ code: -32602 });
  for (const uri of [tree, text]) await client.subscribeResource({ uri });

  await announces(tree, () => box.call('surface.create', { argv: ['cat'] }));
  await announces(tree, () => box.call('surface.close', { surface_id: 'surface:2' }));
  const startedAt = performance.now();
  await announces(text, print);
  expect(updates.filter((uri) => uri === text).length).toBeLessThan(2 + (performance.now() - startedAt) / 250);

  await box.ok('kill-server');
  await announces(text, () => box.start());
  await announces(text, print);
  await announces(tree, () => box.call('surface.split', { direction: 'down', argv: ['cat'] }));

  await client.unsubscribeResource({ uri: text });
  await announces(tree, () => print().then(() => box.call('surface.create', { argv: ['cat'] })));
  expect(updates).not.toContain(text);
});
