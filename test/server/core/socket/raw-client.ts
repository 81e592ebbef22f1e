import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import type { TestContext } from 'vitest';

export const frame = (id: unknown, method = 'system.ping', params?: unknown) =>
  `${JSON.stringify({ id, method, params })}\n`;

/** A connection that sends any bytes, and reads nothing until `next` is first called. */
export async function rawClient(t: TestContext, path: string) {
  const socket = connect({ path, allowHalfOpen: true });
  t.onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  let lines: AsyncIterator<string> | undefined;

  /** The next frame, or undefined at the end. */
  const next = async () => {
    lines ??= createInterface({ input: socket })[Symbol.asyncIterator]();
    const { value } = await lines.next();
    return value && JSON.parse(value);
  };
  const send = (bytes: string | Buffer) => new Promise((resolve) => socket.write(bytes, resolve));
  const ask = (bytes: string | Buffer) => send(bytes).then(next);
  return { socket, next, send, ask };
}
