import { writeSync } from 'node:fs';

const MAX_BACKOFF_MS = 32;
/** A reader that keeps up makes room within microseconds, so the first retries do not wait for a timer. */
const QUICK_RETRIES = 8;
const STALLED_TRIES = QUICK_RETRIES + 20;

/**
 * Writes to a non-blocking terminal descriptor: at once when it can, and otherwise from a queue.
 * Node's own streams would block the process on a terminal, or spin while its reader is busy.
 */
export class FdWriter {
  /** Called when a queue has emptied. */
  onDrain: () => void = () => {};
  queuedBytes = 0;

  private queue: Uint8Array[] = [];
  private failedTries = 0;
  private cancelRetry: (() => void) | undefined;
  private closed = false;

  constructor(private readonly fd: number) {}

  get isOpen(): boolean {
    return !this.closed;
  }

  /** The reader has taken nothing for about half a second. */
  get isStalled(): boolean {
    return this.queuedBytes > 0 && this.failedTries > STALLED_TRIES;
  }

  write(data: Uint8Array): void {
    if (this.closed || data.length === 0) return;
    this.queue.push(data);
    this.queuedBytes += data.length;
    if (!this.cancelRetry) this.flush();
  }

  /** Forgets what is queued, and returns it. */
  takeQueued(): Uint8Array[] {
    this.cancelRetry?.();
    this.cancelRetry = undefined;
    this.queuedBytes = 0;
    return this.queue.splice(0);
  }

  /** Must come before the descriptor closes, or the queue would go to whatever reuses its number. */
  close(): void {
    this.closed = true;
    this.takeQueued();
  }

  private flush(): void {
    let done = 0;
    try {
      for (let head = this.queue[0]; head; head = this.queue[done]) {
        const written = writeSync(this.fd, head);
        this.queuedBytes -= written;
        this.failedTries = 0;
        if (written < head.length) {
          this.queue[done] = head.subarray(written);
          break;
        }
        done++;
      }
    } catch (error) {
      // Any other error means that the other end has gone, which its reader reports.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') this.takeQueued();
    }
    this.queue.splice(0, done);
    if (this.queue.length > 0) this.retryLater();
  }

  private retryLater(): void {
    const retry = (): void => {
      this.cancelRetry = undefined;
      this.flush();
      if (this.queuedBytes === 0) this.onDrain();
    };
    const slowTries = this.failedTries++ - QUICK_RETRIES;
    if (slowTries < 0) {
      const immediate = setImmediate(retry);
      this.cancelRetry = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(retry, Math.min(MAX_BACKOFF_MS, 2 ** slowTries));
      this.cancelRetry = () => clearTimeout(timer);
    }
  }
}
