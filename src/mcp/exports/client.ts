// `programa/client`
import { SocketClient } from '../../client/client.ts';
import type { ServerEvent } from '../../protocol/events.ts';
import { chooseSocket } from '../../protocol/paths.ts';
import type { ConnectedClient } from './types.ts';

export { ProgramaError } from '../../protocol/errors.ts';
export type { ServerEvent } from '../../protocol/events.ts';
export type { ParamsOf, ResultOf } from '../../protocol/methods/index.ts';
export type { Client, ConnectedClient, MethodName } from './types.ts';

/** Connects to a running server: by default, the one that `programa` would use. It never starts one. */
export async function connect(options: { socketPath?: string } = {}): Promise<ConnectedClient> {
  const socket = await SocketClient.connect(chooseSocket({ socket: options.socketPath }).path);
  return {
    call: socket.call.bind(socket),
    subscribe(params, onEvent) {
      socket.onEvent = (frame) => onEvent(frame as ServerEvent);
      return socket.call('subscribe', params);
    },
    closed: socket.ended,
    close: () => socket.close(),
  };
}
