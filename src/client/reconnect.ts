import { setTimeout as delay } from 'node:timers/promises';
import { hasCode, type ProgramaError } from '../protocol/errors.ts';
import { isServerAbsent, type SocketClient } from './client.ts';
import type { Endpoint } from './endpoint.ts';

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = { local: 1000, remote: 5000 };

export interface ReconnectOptions {
  signal?: AbortSignal;
  /** Start a server if there is none. */
  start?: boolean;
  /** A server that comes back keeps its socket open meanwhile. So by default, one that is absent is not waited for. */
  waitsForNewServer?: boolean;
  /** Hears of each attempt that failed and will be repeated. */
  onFailure?(error: ProgramaError): void;
}

/**
 * Connects and runs `use`, again and again while the way to the server is cut. `use` owns the connection if it
 * succeeds, and must be safe to repeat.
 */
export async function reconnect<Result>(
  endpoint: Endpoint,
  use: (client: SocketClient) => Promise<Result>,
  { signal, start, waitsForNewServer, onFailure }: ReconnectOptions = {},
): Promise<Result> {
  const lastRetryMs = LAST_RETRY_MS[endpoint.host ? 'remote' : 'local'];
  for (let retryMs = FIRST_RETRY_MS; ; retryMs = Math.min(lastRetryMs, retryMs * 2)) {
    let client: SocketClient | undefined;
    const close = (): void => client?.close();
    signal?.addEventListener('abort', close);
    try {
      client = await endpoint.connect({ start, signal });
      signal?.throwIfAborted();
      return await use(client);
    } catch (error) {
      close();
      if (signal?.aborted || !hasCode(error, 'transport_error')) throw error;
      if (isServerAbsent(error) && !waitsForNewServer) throw error;
      onFailure?.(error);
    } finally {
      signal?.removeEventListener('abort', close);
    }
    await delay(retryMs, undefined, { signal });
  }
}

/**
 * Keeps a connection to whichever server is there, and has `setUp` prepare each new one. It never starts a server.
 * It ends when the signal aborts, or `setUp` fails for a reason other than a lost connection.
 */
export async function stayConnected(
  endpoint: Endpoint,
  setUp: (client: SocketClient) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const follow = (client: SocketClient): Promise<void> => setUp(client).then(() => client.ended);
  try {
    for (;;) {
      await reconnect(endpoint, follow, { signal, waitsForNewServer: true });
      await delay(FIRST_RETRY_MS, undefined, { signal });
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}
