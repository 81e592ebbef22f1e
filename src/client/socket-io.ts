import { writeSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';

/*
 * Reading and writing sockets without Node's stream machinery, which is many calls on the way of each key.
 * This is the one place that uses a socket's private `_handle`.
 */

interface WithHandle {
  _handle: { fd: number; setBlocking(isBlocking: boolean): void } | null;
}

const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

/** The `onread` option of a socket or terminal. The bytes are valid only during the call. */
export function readingInto(onData: (bytes: Buffer) => void): OnReadOpts {
  return {
    buffer: readBuffer,
    callback: (length) => {
      onData(readBuffer.subarray(0, length));
      return true;
    },
  };
}

/** For a socket, a terminal or a listening server. */
export const descriptorOf = (owner: object): number | undefined => (owner as WithHandle)._handle?.fd;
export const makeNonBlocking = (owner: object): void => (owner as WithHandle)._handle?.setBlocking(false);

/** A server cannot pass `onread` to its sockets, so this moves a paused one's connection into a socket that has it. */
export function adopt(accepted: Socket, onread: OnReadOpts): Socket {
  const donor = accepted as unknown as WithHandle;
  const handle = donor._handle;
  donor._handle = null;
  accepted.destroy();
  return new Socket({ handle, onread, allowHalfOpen: true } as SocketConstructorOpts);
}

/** Straight to the kernel if nothing is waiting. What does not fit, or fails, is left to the stream. */
export function writeText(socket: Socket, text: string): void {
  const handle = (socket as unknown as WithHandle)._handle;
  let written = 0;
  if (handle && socket.writableLength === 0 && socket.writableCorked === 0) {
    try {
      written = writeSync(handle.fd, text);
    } catch {
      // The stream will meet the same error, and report it in the usual way.
    }
  }
  if (written === 0) socket.write(text);
  else if (written < Buffer.byteLength(text)) socket.write(Buffer.from(text).subarray(written));
}
