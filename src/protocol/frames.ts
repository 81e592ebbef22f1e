import type { ErrorCode, ErrorData } from './errors.ts';

export const MAX_REQUEST_BYTES = 8 * 1024 * 1024;

export type RequestId = string | number | null;

export type Reply =
  | { id: RequestId; ok: true; result: unknown }
  | { id: RequestId; ok: false; error: { code: ErrorCode; message: string; data?: ErrorData } };

/** A frame that the server sends unasked. */
export interface EventFrame {
  event: string;
}

const NEWLINE = 0x0a;

/** Cuts a byte stream into lines. A line is valid only during its callback. */
export class LineSplitter {
  private parts: Buffer[] = [];
  private heldBytes = 0;
  private skipping = false;

  constructor(
    private readonly onLine: (line: Buffer) => void,
    private readonly limit?: { bytes: number; onExceeded: () => void },
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    while (start < chunk.length) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      this.checkLimit(piece.length);
      if (newline < 0) {
        this.hold(piece);
        return;
      }
      if (!this.skipping) this.onLine(this.heldBytes ? Buffer.concat([...this.takeParts(), piece]) : piece);
      this.skipping = false;
      start = newline + 1;
    }
  }

  get isBetweenLines(): boolean {
    return this.heldBytes === 0 && !this.skipping;
  }

  /** Delivers a last line that has no newline. */
  end(): void {
    if (this.heldBytes) this.onLine(Buffer.concat(this.takeParts()));
  }

  private checkLimit(moreBytes: number): void {
    if (!this.limit || this.skipping || this.heldBytes + moreBytes <= this.limit.bytes) return;
    this.takeParts();
    this.skipping = true;
    this.limit.onExceeded();
  }

  private hold(piece: Buffer): void {
    if (this.skipping) return;
    // A copy, because readers reuse their buffer.
    this.parts.push(Buffer.from(piece));
    this.heldBytes += piece.length;
  }

  private takeParts(): Buffer[] {
    this.heldBytes = 0;
    return this.parts.splice(0);
  }
}

/**
 * Starts the one kind of line that is not JSON. From an attached client, the rest of it is a typed character, for the
 * surface of its last `client.input`. From the server, it says that the program has printed that character at the cursor;
 * the frame follows. After a pause each function on a key's way costs microseconds, so this way is short.
 */
export const TYPED_MARK = '\x01';
export const TYPED_BYTE = 1;
