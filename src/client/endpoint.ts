import { SocketClient } from './client.ts';
import { connectOrStart } from './start-server.ts';

export interface ConnectOptions {
  /** Start a server if there is none. */
  start?: boolean;
  /** The person is at this terminal, and may be asked for a password. */
  mayPrompt?: boolean;
  /** Gives up the attempt. */
  signal?: AbortSignal;
}

/** The way to a server, which can be taken again and again. */
export interface Endpoint {
  /** The ssh destination, for a server on another machine. */
  readonly host?: string;
  /** Fails with `transport_error` if a later attempt may succeed. */
  connect(options?: ConnectOptions): Promise<SocketClient>;
}

export const localEndpoint = (socketPath: string): Endpoint => ({
  connect: ({ start } = {}) => (start ? connectOrStart(socketPath) : SocketClient.connect(socketPath)),
});
