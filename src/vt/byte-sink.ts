const INITIAL_BYTES = 1024;
/** Up to this length, a loop copies faster than a call into the runtime. */
const SHORT_BYTES = 48;

/** A buffer that grows. Hot loops `reserve`, then write to `bytes` and set `length` themselves. */
export class ByteSink {
  bytes = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  length = 0;

  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(this.length + count, Math.ceil(this.bytes.length * 1.5)));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  text(value: string): void {
    this.reserve(value.length * 3);
    this.length += this.bytes.write(value, this.length);
  }

  copy(source: Uint8Array, start: number, end: number): void {
    const { length } = this;
    const count = end - start;
    this.reserve(count);
    const { bytes } = this;
    if (count > SHORT_BYTES) bytes.set(new Uint8Array(source.buffer, source.byteOffset + start, count), length);
    else for (let at = 0; at < count; at++) bytes[length + at] = source[start + at] as number;
    this.length += count;
  }

  /** A view, valid until the next write. */
  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  toString(): string {
    return this.bytes.toString('utf8', 0, this.length);
  }
}
