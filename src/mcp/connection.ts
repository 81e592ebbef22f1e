import { isServerAbsent, SocketClient } from '../protocol/client.ts';
import { ProgramaError } from '../protocol/errors.ts';
import { connectOrStart } from '../protocol/start-server.ts';

/** The way to a server that may start, stop and restart while this process lives. */
export class Connection {
  private latest: Promise<SocketClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly socketPath: string) {}

  /** Callers queue, so they share one socket and their requests keep their order. */
  open({ start = false } = {}): Promise<SocketClient> {
    const opened = this.latest.then((client) => (client && !client.closed ? client : this.connect(start)));
    this.latest = opened.catch(() => undefined);
    return opened;
  }

  async close(): Promise<void> {
    (await this.latest)?.close();
  }

  private async connect(start: boolean): Promise<SocketClient> {
    try {
      return await (start ? connectOrStart(this.socketPath) : SocketClient.connect(this.socketPath));
    } catch (error) {
      if (!isServerAbsent(error)) throw error;
      throw new ProgramaError(
        'transport_error',
        `no server running on ${this.socketPath}`,
        (error as ProgramaError).data,
      );
    }
  }
}
