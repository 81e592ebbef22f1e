import { isServerAbsent, type SocketClient } from '../client/client.ts';
import type { Endpoint } from '../client/endpoint.ts';
import { repeatRead } from '../client/repeat-read.ts';
import { hasCode, ProgramaError } from '../protocol/errors.ts';
import type { Method } from '../protocol/methods/define.ts';
import { Refusal } from './failures.ts';

/** The way to a server that may start, stop and restart while this process lives. */
export class Connection {
  private latest: Promise<SocketClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly endpoint: Endpoint) {}

  /** Callers queue, so they share one socket and their requests keep their order. */
  open({ start = false } = {}): Promise<SocketClient> {
    const opened = this.latest.then((client) => (client && !client.closed ? client : this.connect(start)));
    this.latest = opened.catch(() => undefined);
    return opened;
  }

  /** If the connection breaks, a read is repeated. Anything else is not, and the agent is told why. */
  async request(
    { name, effect }: Pick<Method, 'name' | 'effect'>,
    params: unknown,
    { signal, start }: { signal?: AbortSignal; start?: boolean } = {},
  ): Promise<unknown> {
    const client = await this.open({ start });
    if (effect === 'read') return repeatRead(this.endpoint, client, name, params, signal);
    return client.request(name, params, { signal }).catch((error: unknown) => {
      if (!hasCode(error, 'transport_error') || !error.data?.unanswered) throw error;
      throw new Refusal(error.code, `${error.message}. Look at what happened before you repeat it.`, error.data);
    });
  }

  async close(): Promise<void> {
    (await this.latest)?.close();
  }

  private async connect(start: boolean): Promise<SocketClient> {
    try {
      return await this.endpoint.connect({ start });
    } catch (error) {
      if (!isServerAbsent(error)) throw error;
      const { data } = error as ProgramaError;
      const { host } = this.endpoint;
      throw new ProgramaError(
        'transport_error',
        `no server running on ${host ? `${host}:` : ''}${data?.socket_path}`,
        data,
      );
    }
  }
}
