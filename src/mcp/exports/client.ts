// `programa/client`
import { SocketClient } from '../../protocol/client.ts';
import { chooseSocket } from '../../protocol/paths.ts';
import type { Client } from './types.ts';

export { ProgramaError } from '../../protocol/errors.ts';
export type { ParamsOf, ResultOf } from '../../protocol/methods/index.ts';
export type { Client, MethodName } from './types.ts';

/** Connects to a running server: by default, the one that `programa` would use. It never starts one. */
export async function connect(options: { socketPath?: string } = {}): Promise<Client & { close(): void }> {
  const socket = await SocketClient.connect(chooseSocket({ socket: options.socketPath }).path);
  return { call: socket.call.bind(socket), close: () => socket.close() };
}
