const BATCH_BYTES = 64 * 1024;
const MAX_WAIT_MS = 2;
/** A terminal in a flood has one batch for its parser, and one for its log. */
const MAX_SPARE = 2;

/** Buffers between batches, so that only terminals in a flood hold one. */
const spare: Buffer[] = [];

/** Gathers the reads of a flood into larger writes. */
export class Batch {
  private buffer: Buffer | undefined;
  private length = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  get isOpen(): boolean {
    return this.buffer !== undefined;
  }

  /** Unless they `mayWait`, the bytes are written at once, after those that were waiting. */
  add(bytes: Uint8Array, mayWait: boolean): void {
    const gathers = mayWait && bytes.length < BATCH_BYTES;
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
}
