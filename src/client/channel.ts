import { connect } from 'node:net';
import { errnoOf, ProgramaError } from '../protocol/errors.ts';
import { checkSocketPath } from '../protocol/paths.ts';
import { hasHeldPrograms } from './held-programs.ts';
import { readingInto, writeText } from './socket-io.ts';

/** Bytes to a server and back: on its socket, or through ssh. */
export interface Channel {
  readonly closed: boolean;
  /** The bytes are valid only during the call. */
  onData: (bytes: Buffer) => void;
  /** Called once, after the last bytes. */
  onEnd: () => void;
  write(text: string): void;
  close(): void;
}

export async function socketChannel(path: string): Promise<Channel> {
  checkSocketPath(path);
  const socket = connect({ path, onread: readingInto((bytes) => channel.onData(bytes)) });
  const channel: Channel = {
    get closed(): boolean {
      return socket.destroyed;
    },
    onData: () => {},
    onEnd: () => {},
    write: (text) => writeText(socket, text),
    close: () => socket.destroy(),
  };
  socket.once('close', () => channel.onEnd());
  await new Promise<void>((resolve, reject) => {
    socket.once('connect', resolve);
    socket.on('error', (error) => reject(connectionError(path, error)));
  });
  return channel;
}

function connectionError(path: string, error: Error): ProgramaError {
  const errno = errnoOf(error);
  const reason = errno === 'ENOENT' ? 'No such file or directory' : errno === 'EACCES' ? 'Permission denied' : errno;
  const fault = errno === 'ECONNREFUSED' ? `no server running on ${path}` : `error connecting to ${path} (${reason})`;
  const held =
    ': it kept failing, and your programs are held. Run `programa` or `programa restart-server` to try again';
  const isHeld = hasHeldPrograms(path);
  const message = isHeld ? fault + held : fault;
  return new ProgramaError('transport_error', message, { socket_path: path, errno, ...(isHeld && { held: true }) });
}
