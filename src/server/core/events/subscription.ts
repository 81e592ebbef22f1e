import { randomUUID } from 'node:crypto';
import type { EventClass, ServerEvent } from '../../../protocol/events.ts';
import type { Connection } from '../socket/connection.ts';

export const MAX_QUEUED_EVENTS = 256;

/** One connection's events. While it does not read, only the newest are kept. */
export class Subscription {
  readonly id = randomUUID().toUpperCase();
  private readonly controller = new AbortController();
  private readonly queue: ServerEvent[] = [];
  private dropped = 0;

  constructor(
    private readonly connection: Connection,
    readonly classes: ReadonlySet<EventClass>,
    /** Whose output it wants. */
    readonly surfaceIds: ReadonlySet<string>,
    onEnd: () => void,
  ) {
    const { id, controller } = this;
    const stopListening = connection.whenDrained(() => this.flush());
    const ended = new Promise<void>((resolve) =>
      controller.signal.addEventListener('abort', () => {
        stopListening();
        onEnd();
        resolve();
      }),
    );
    // As a running request, it ends with the connection and outlasts a half-close.
    connection.track({ id, controller }, ended);
  }

  get hasEnded(): boolean {
    return this.controller.signal.aborted;
  }

  send(event: ServerEvent): void {
    if (this.queue.push(event) > MAX_QUEUED_EVENTS) {
      this.queue.shift();
      this.dropped++;
    }
    this.flush();
  }

  end(): void {
    this.controller.abort();
  }

  private flush(): void {
    while (this.queue.length > 0 && !this.connection.isBacklogged) {
      const count = this.dropped;
      this.dropped = 0;
      const event: ServerEvent = count > 0 ? { event: 'dropped', count } : (this.queue.shift() as ServerEvent);
      this.connection.send(event);
    }
  }
}
