import { isAscii } from 'node:buffer';
import { FLOOD_READ_BYTES } from './typing.ts';

const BATCH_BYTES = 64 * 1024;
const MAX_WAIT_MS = 2;
const ESC = 0x1b;

/** Buffers between batches, so that only terminals in a flood hold one. */
const spare: Buffer[] = [];

/**
 * Gathers a flood of plain text into larger writes, most of whose lines can then go straight to history.
 * To the rest of the server, what waits here has simply not been read yet.
 */
export class PlainBatch {
  private buffer: Buffer | undefined;
  private length = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  add(bytes: Uint8Array): void {
    const isFlood = bytes.length >= FLOOD_READ_BYTES || this.buffer !== undefined;
    const gathers = isFlood && bytes.length < BATCH_BYTES && !bytes.includes(ESC) && isAscii(bytes);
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
    if (spare.length === 0) spare.push(this.buffer);
    this.buffer = this.timer = undefined;
    this.length = 0;
  }
}
