import { setTimeout as delay } from 'node:timers/promises';
import { SocketClient } from './client.ts';
import { ProgramaError } from './errors.ts';

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 1000;

/**
 * Keeps a connection to whichever server is on the socket, and has `setUp` prepare each new one. It never starts a
 * server. It ends when the signal aborts, or `setUp` fails for a reason other than a lost connection.
 */
export async function stayConnected(
  socketPath: string,
  setUp: (client: SocketClient) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  for (let retryMs = FIRST_RETRY_MS; !signal?.aborted; retryMs = Math.min(LAST_RETRY_MS, retryMs * 2)) {
    let client: SocketClient | undefined;
    const close = (): void => client?.close();
    signal?.addEventListener('abort', close);
    try {
      client = await SocketClient.connect(socketPath);
      if (signal?.aborted) return;
      await setUp(client);
      retryMs = FIRST_RETRY_MS;
      await client.ended;
    } catch (error) {
      if (!(error instanceof ProgramaError && error.code === 'transport_error')) throw error;
    } finally {
      signal?.removeEventListener('abort', close);
      close();
    }
    await delay(retryMs, undefined, { signal }).catch(() => {});
  }
}
