import { afterEach, expect, test } from 'vitest';
import { MAX_REQUEST_BYTES } from '../../../../src/protocol/frames.ts';
import { sharedServer } from '../../support.ts';
import { frame, rawClient } from './raw-client.ts';

const api = sharedServer();
const connect = (t) => rawClient(t, api.box.socketPath);
const pong = (id) => ({ id, ok: true, result: { pong: true } });

let round = 0;
afterEach(async () => {
  await api.call('surface.send_text', { window_id: 'work', text: `echo alive-$((${++round}))\n` });
  await api.box.waitForText({ window_id: 'work' }, `alive-${round}`);
});

test.for([
  ['bad UTF-8', Buffer.from('{"id":1,"method":"\xff"}', 'latin1'), 'invalid_utf8', null],
  ['bad JSON', '{"id":1,', 'parse_error', null],
  ['two objects on a line', '{}{}', 'parse_error', null],
  ['an array', '[1]', 'invalid_request', null],
  ['null', 'null', 'invalid_request', null],
  ['no method', '{"id":1}', 'invalid_request', 1],
  ['a method that is a number', '{"id":1,"method":5}', 'invalid_request', 1],
  ['params in an array', '{"id":"a","method":"system.ping","params":[]}', 'invalid_request', 'a'],
  ['an unknown method', '{"id":1,"method":"no.such"}', 'method_not_found', 1],
  ['a method that every object has', '{"id":1,"method":"constructor"}', 'method_not_found', 1],
])('%s gets an error, and the connection carries on', async ([, line, code, id], t) => {
  const client = await connect(t);
  await client.send(line);
  expect(await client.ask('\n')).toEqual({ id, ok: false, error: { code, message: expect.any(String) } });
  expect(await client.ask(frame(2))).toEqual(pong(2));
});

test('an id comes back unchanged, or as null', async (t) => {
  const client = await connect(t);
  for (const id of [0, -1.5, '', '7', 'é😀']) expect(await client.ask(frame(id))).toEqual(pong(id));
  for (const id of [undefined, null, true, {}]) expect(await client.ask(frame(id))).toEqual(pong(null));
});

test('a BOM, CRLF, blank lines and null params are fine', async (t) => {
  const client = await connect(t);
  expect(await client.ask('\n\r\n\ufeff{"id":1,"method":"system.ping","params":null}\r\n')).toEqual(pong(1));
});

test('a request of 8 MiB is read, and a longer one is refused before its end', async (t) => {
  const client = await connect(t);
  expect(await client.ask(`${frame(1).trim().padEnd(MAX_REQUEST_BYTES)}\n`)).toEqual(pong(1));
  const refusal = await client.ask(' '.repeat(MAX_REQUEST_BYTES + 1));
  expect(refusal).toMatchObject({ id: null, error: { code: 'invalid_request' } });
  expect(await client.ask(frame('still the long line') + frame(3))).toEqual(pong(3));
});

test.for([
  ['nested too deeply', '['.repeat(4_000_000) + ']'.repeat(4_000_000), { max_depth: 1000 }],
  ['with too many values', `[${'{},'.repeat(2_000_000)}0]`, { max_values: 100_000 }],
])('a request %s is refused unparsed, and brackets in text do not count', async ([, json, data], t) => {
  const client = await connect(t);
  expect(await client.ask(`${json}\n`)).toMatchObject({ id: null, error: { code: 'invalid_request', data } });
  const id = `\\"${'[,'.repeat(200_000)}`;
  expect((await client.ask(frame(id))).ok).toBe(true);
});

test('our own client refuses such a request, whose error would have no id', async () => {
  await api.fails('invalid_request', 'surface.send_keys', { keys: new Array(100_001).fill('a') });
});

test('a request may arrive a byte at a time, while others are served', async (t) => {
  const client = await connect(t);
  for (const byte of Buffer.from(frame('😀'))) {
    await client.send(Buffer.of(byte));
    await api.call('system.ping');
  }
  expect(await client.next()).toEqual(pong('😀'));
});

test('half a request does nothing', async (t) => {
  const client = await connect(t);
  client.socket.end(frame(1, 'window.close', { window_id: 'work' }).slice(0, -2));
  expect(await client.next()).toMatchObject({ error: { code: 'parse_error' } });
});

test('pipelined requests start in order, and a half-close gets every reply', async (t) => {
  const { workspace_id } = await api.window(t);
  const client = await connect(t);
  const pair = (n) =>
    frame(n, 'workspace.rename', { workspace_id, title: `t${n}` }) + frame(n, 'workspace.current', { workspace_id });
  client.socket.end(Array.from({ length: 1000 }, (_, n) => pair(n)).join('') + frame('no newline').trim());
  for (let n = 0; n < 1000; n++) {
    await client.next();
    expect(await client.next()).toMatchObject({ id: n, result: { workspace: { title: `t${n}` } } });
  }
  expect(await client.next()).toEqual(pong('no newline'));
  expect(await client.next()).toBeUndefined();
});

test('a caller that does not read is held back, and loses nothing', async (t) => {
  const { workspace_id } = await api.window(t, { title: 'start', description: 'x'.repeat(16_000) });
  const title = async () => (await api.call('workspace.current', { workspace_id })).workspace.title;
  const rename = (to) => frame(to, 'workspace.rename', { workspace_id, title: to });
  const client = await connect(t);
  const reads = 1000;
  client.socket.write(rename('begun') + frame(1, 'workspace.list', { workspace_id }).repeat(reads) + rename('done'));
  await expect.poll(title).toBe('begun');
  // Each of these gives the other connection a turn, so without the bound it would have finished.
  for (let turn = 0; turn < reads; turn++) await api.box.call('system.ping');
  expect(await title()).toBe('begun');
  for (let n = 0; n <= reads; n++) expect((await client.next()).ok).toBe(true);
  expect(await client.next()).toMatchObject({ id: 'done', ok: true });
});

test('a caller may leave with replies unread', async (t) => {
  const client = await connect(t);
  await client.send(frame(1, 'system.tree').repeat(500));
  client.socket.destroy();
  expect(await api.call('system.ping')).toEqual({ pong: true });
});
