import { fstatSync } from 'node:fs';
import { connect, Socket } from 'node:net';
import type { SocketClient } from '../../client/client.ts';
import type { ParamsOf } from '../../protocol/methods/index.ts';
import { requireTerminal } from '../attach.ts';
import { remoteCaller } from '../caller.ts';

/** Node writes to a pipe blocking, so a program that sends all its commands before it reads would wait for ever. */
function openOutput(): NodeJS.WritableStream {
  const stats = fstatSync(1);
  return stats.isFIFO() || stats.isSocket() ? new Socket({ fd: 1, readable: false }) : process.stdout;
}

/** Copies bytes between stdio and the server, and gives the exit code. `isInTerminal` is `-CC`. */
export function relayControlMode(
  server: SocketClient,
  params: ParamsOf<'tmux.control'>,
  isInTerminal: boolean,
): Promise<number> {
  if (remoteCaller()) throw new Error("control mode does not work with --host: run 'programa tmux -C' through ssh");
  if (isInTerminal) requireTerminal();
  const { stdin } = process;
  const output = openOutput().on('error', () => process.exit(0));
  const socket = connect(server.socketPath, () => server.close());
  socket.write(`${JSON.stringify({ method: 'tmux.control', params })}\n`);
  if (isInTerminal) {
    stdin.setRawMode(true);
    output.write('\x1bP1000p');
  }
  // Only once the server has answered does it read commands in place of requests. An empty line detaches.
  socket.once('data', () => {
    stdin.on('data', (bytes: Buffer) =>
      socket.write(isInTerminal ? bytes.map((byte) => (byte === 13 ? 10 : byte)) : bytes),
    );
    stdin.on('end', () => socket.write('\n\n'));
  });
  let ending: string | undefined;
  socket.on('data', (bytes: Buffer) => {
    const end = ending === undefined ? bytes.indexOf(0) : 0;
    if (end >= 0) ending = (ending ?? '') + bytes.toString('latin1', end);
    if (!output.write(end < 0 ? bytes : bytes.subarray(0, end))) socket.pause();
    // A server that cannot take part refuses in JSON.
    if (socket.bytesRead === bytes.length && bytes.toString('latin1', 0, 1) === '{') socket.destroy();
  });
  output.on('drain', () => socket.resume());
  return new Promise((resolve) => {
    socket.on('error', () => {});
    socket.on('close', () => {
      const last = `${ending ? '' : '%exit server exited unexpectedly\n'}${isInTerminal ? '\x1b\\' : ''}`;
      output.write(last, () => resolve(ending ? Number(ending.slice(1)) : 1));
    });
  });
}
