import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SocketClient } from '../../../../src/client/client.ts';
import { Core } from '../../../../src/server/core/core.ts';
import { Connection } from '../../../../src/server/core/socket/connection.ts';
import { Dispatcher } from '../../../../src/server/core/socket/dispatch.ts';
import { startFeatures } from '../../../../src/server/features.ts';
import { Log } from '../../../../src/server/host/log.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { frame, rawClient } from './raw-client.ts';

const SLOW = 'window.list';
const BROKEN = 'window.current';

/** The real connection and dispatcher, with one method that answers when told to and one that has a fault. */
async function serve(t) {
  const { home } = sandbox(t);
  const path = join(home, 'slow');
  const running = [];
  const core = new Core(path, new Log(join(home, 'log')));
  const dispatcher = new Dispatcher(core, {
    ...startFeatures(core),
    [SLOW]: ({ signal }) =>
      new Promise((finish, reject) => {
        running.push({ signal, finish });
        signal.addEventListener('abort', () => reject(signal.reason));
      }),
    [BROKEN]: () => JSON.parse('{'),
  });
  const listener = createServer({ allowHalfOpen: true }, (socket) => {
    const connection = new Connection(socket, (line) => dispatcher.dispatch(connection, line));
  });
  await once(listener.listen(path), 'listening');
  t.onTestFinished(() => void listener.close());
  return { path, running, client: await rawClient(t, path) };
}

test('a slow request answers after later ones, also past a half-close', async (t) => {
  const { client, running, path } = await serve(t);
  client.socket.end(frame(1, SLOW) + frame(2));
  expect((await client.next()).id).toBe(2);
  // By the time another caller is answered, the server has seen the half-close.
  await (await rawClient(t, path)).ask(frame(3));
  running[0].finish({ windows: [] });
  expect(await client.next()).toEqual({ id: 1, ok: true, result: { windows: [] } });
  expect(await client.next()).toBeUndefined();
});

test('system.cancel ends a request of its own connection only', async (t) => {
  const { client, path } = await serve(t);
  await client.ask(frame('slow', SLOW) + frame(2));
  const cancel = frame(3, 'system.cancel', { id: 'slow' });
  expect((await (await rawClient(t, path)).ask(cancel)).result).toEqual({ cancelled: false });
  expect((await client.ask(cancel)).result).toEqual({ cancelled: true });
  expect(await client.next()).toMatchObject({ id: 'slow', error: { code: 'cancelled' } });
});

test('the typed client cancels through its signal', async (t) => {
  const client = await SocketClient.connect((await serve(t)).path);
  t.onTestFinished(() => client.close());
  const controller = new AbortController();
  const reply = client.call(SLOW, {}, { signal: controller.signal });
  controller.abort();
  await expect(reply).rejects.toMatchObject({ code: 'cancelled' });
});

test('closing the connection cancels', async (t) => {
  const { client, running } = await serve(t);
  await client.ask(frame(1, SLOW) + frame(2));
  client.socket.destroy();
  await expect.poll(() => running[0].signal.aborted).toBe(true);
});

test('a request that starts after its caller has gone is cancelled too', async (t) => {
  const { client, running } = await serve(t);
  client.socket.write(frame(1).repeat(1500) + frame(2, SLOW));
  client.socket.destroy();
  await expect.poll(() => running[0]?.signal.aborted, { timeout: 5000 }).toBe(true);
});

test('a fault in a handler is an internal_error that points to the log', async (t) => {
  const { client } = await serve(t);
  const { error } = await client.ask(frame(1, BROKEN));
  expect(error).toMatchObject({ code: 'internal_error', message: expect.stringContaining('/log') });
  expect((await client.ask(frame(2))).ok).toBe(true);
});
