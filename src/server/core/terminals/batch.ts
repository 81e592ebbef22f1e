const BATCH_BYTES = 64 * 1024;
const MAX_WAIT_MS = 2;
/** Output is a flood once it is this far ahead of a megabyte a second. Nothing slower ever waits. */
const FLOOD = { bytes: 256 * 1024, bytesPerMs: 1024 };
/** A terminal in a flood has one batch for its parser, and one for its log. */
const MAX_SPARE = 2;

/** Buffers between batches, so that only terminals in a flood hold one. */
const spare: Buffer[] = [];

/** Gathers the reads of a flood into larger writes. */
export class Batch {
  private buffer: Buffer | undefined;
  private length = 0;
  private excess = 0;
  private addedAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  /** Outside a flood, or unless they `mayWait`, the bytes are written at once, after those that were waiting. */
  add(bytes: Uint8Array, mayWait = true): void {
    const gathers = this.isFlood(bytes.length) && mayWait && bytes.length < BATCH_BYTES;
    if (!gathers || this.length + bytes.length > BATCH_BYTES) this.flush();
    if (!gathers) {
      this.write(bytes);
      return;
    }
    this.buffer ??= spare.pop() ?? Buffer.allocUnsafeSlow(BATCH_BYTES);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    this.timer ??= setTimeout(() => this.flush(), MAX_WAIT_MS);
  }

  flush(): void {
    if (this.buffer) this.write(this.buffer.subarray(0, this.length));
    this.drop();
  }

  drop(): void {
    if (!this.buffer) return;
    clearTimeout(this.timer);
    if (spare.length < MAX_SPARE) spare.push(this.buffer);
    this.buffer = this.timer = undefined;
    this.length = 0;
  }

  private isFlood(added: number): boolean {
    const now = performance.now();
    const drained = (now - this.addedAt) * FLOOD.bytesPerMs;
    this.addedAt = now;
    this.excess = Math.min(Math.max(0, this.excess - drained) + added, FLOOD.bytes + BATCH_BYTES);
    return this.excess > FLOOD.bytes;
  }
}
