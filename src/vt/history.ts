import { deflateRawSync } from 'node:zlib';
import { ByteSink } from './byte-sink.ts';
import { CHUNK_BYTES, type Chunk, chunkText, exactCopy, linesIn, mappedCopy, NEWLINE } from './chunks.ts';
import { CONTINUED } from './packed.ts';

/** Bounds the cost of wrapping one line. A longer one is cut, and marked as continued. */
const MAX_LINE_BYTES = 32 * 1024;

/** Stored bytes allowed for each line of the limit, so that endless lines cannot take all memory. */
const BYTES_PER_LINE = 512;
const MIN_BYTE_BUDGET = 16 * 1024 * 1024;

/**
 * Chunks are compressed when the terminal rests, since most of a flood is dropped before then.
 * Past this much uncompressed data, it is done at once.
 */
const MAX_RAW_BYTES = 12 * 1024 * 1024;

export interface HistoryState {
  firstId: number;
  /** The last one is not sealed yet, and may be empty. */
  chunks: Chunk[];
  openLine: string | null;
}

/** The lines that have left the screen: unwrapped, packed, and numbered by ids that only grow. */
export class History {
  /** The id of the oldest line that is kept. */
  firstId = 0;
  /** The id after that of the last whole line. */
  endId = 0;
  /** Line `endId` has begun here, and its rest is on the screen. */
  hasOpenLine = false;
  /** Lines from this id on are kept beyond the limit on lines, though not beyond that on bytes. */
  keepFrom = Number.POSITIVE_INFINITY;

  private readonly sealed: Chunk[] = [];
  private readonly tail = new ByteSink();
  private tailFirstId = 0;
  private openLineStart = 0;
  private storedBytes = 0;
  private rawBytes = 0;
  /** The ids of the lines that are as they were when `takeChangedFrom` was last called. */
  private unchanged = { from: 0, to: 0 };

  constructor(private limit: number) {}

  /** The memory that its lines take. */
  get bytes(): number {
    return this.storedBytes + this.tail.length;
  }

  setLimit(lines: number): void {
    this.limit = lines;
    this.trim();
  }

  /** Where to write a packed row; `endRow` follows. `wrapped` means that it carries on from the row before. */
  beginRow(wrapped: boolean): ByteSink {
    if (!wrapped) this.closeLine();
    return this.tail;
  }

  /** `continues` means that the next row belongs to the same line. */
  endRow(continues: boolean): void {
    this.hasOpenLine = true;
    if (continues && this.tail.length - this.openLineStart < MAX_LINE_BYTES) return;
    if (continues) this.tail.text(CONTINUED);
    this.closeLine();
  }

  closeLine(): void {
    if (!this.hasOpenLine) return;
    this.hasOpenLine = false;
    this.tail.byte(NEWLINE);
    this.noteLines(1);
  }

  /** Whole packed lines, each ending in a newline. */
  addLines(bytes: Uint8Array, count: number): void {
    this.closeLine();
    this.tail.append(bytes);
    this.noteLines(count);
  }

  /** What has left the screen of the open line. */
  get openLine(): string {
    return this.tail.bytes.toString('utf8', this.openLineStart, this.tail.length);
  }

  /** Takes the newest line back, open or whole, for the screen. It keeps its id. */
  takeLast(): string | undefined {
    if (!this.hasOpenLine) {
      if (this.endId === this.firstId) return undefined;
      if (this.tail.length === 0) this.unseal();
      this.tail.length--;
      this.openLineStart = this.tail.view().lastIndexOf(NEWLINE) + 1;
      this.endId--;
      this.unchanged.to = Math.min(this.unchanged.to, this.endId);
    }
    const line = this.openLine;
    this.tail.length = this.openLineStart;
    this.hasOpenLine = false;
    return line;
  }

  /** The whole lines with ids from `from` up to, but without, `to`. */
  lines(from: number, to = this.endId): string[] {
    return linesIn(this.chunks(), Math.max(from, this.firstId), to);
  }

  /** Every whole line, oldest first. The first chunk may begin before `firstId`; the last is valid until the next write. */
  chunks(): Chunk[] {
    const data = this.tail.bytes.subarray(0, this.openLineStart);
    const lineCount = this.endId - this.tailFirstId;
    return [...this.sealed, { firstId: this.tailFirstId, lineCount, data, deflated: false }];
  }

  /** Sealed chunks share their bytes with the result. */
  save(): HistoryState {
    const chunks = this.chunks().map((chunk, index) => ({
      ...chunk,
      data: index < this.sealed.length ? chunk.data : exactCopy(chunk.data),
    }));
    return { firstId: this.firstId, chunks, openLine: this.hasOpenLine ? this.openLine : null };
  }

  /** The id of the first line that is new or has changed since the last call. Undefined if all the old ones have gone. */
  takeChangedFrom(): number | undefined {
    const { from, to } = this.unchanged;
    const hasLostAll = this.firstId > to || (this.firstId === to && from < to);
    this.unchanged = { from: this.firstId, to: this.endId };
    return hasLostAll ? undefined : to;
  }

  load({ firstId, chunks, openLine }: HistoryState): void {
    this.clear();
    for (const chunk of chunks) {
      // A structured clone turns a Buffer into a plain Uint8Array.
      const data = Buffer.from(chunk.data.buffer, chunk.data.byteOffset, chunk.data.length);
      this.sealed.push({ ...chunk, data });
      this.account(chunk, 1);
      this.endId = chunk.firstId + chunk.lineCount;
    }
    this.unseal();
    this.firstId = firstId;
    this.openLineStart = this.tail.length;
    this.hasOpenLine = openLine !== null;
    this.tail.text(openLine ?? '');
    this.unchanged = { from: firstId, to: this.endId };
    this.trim();
  }

  clear(): void {
    this.sealed.length = 0;
    this.firstId = this.tailFirstId = this.endId;
    this.tail.length = this.openLineStart = this.storedBytes = this.rawBytes = 0;
    this.hasOpenLine = false;
  }

  /** Compresses one chunk. False when none was left. */
  compressNext(): boolean {
    const chunk = this.rawBytes > 0 ? this.sealed.find(({ deflated }) => !deflated) : undefined;
    if (!chunk) return false;
    this.account(chunk, -1);
    chunk.data = exactCopy(deflateRawSync(chunk.data, { level: 1 }));
    chunk.deflated = true;
    this.account(chunk, 1);
    return true;
  }

  private noteLines(count: number): void {
    this.endId += count;
    if (this.tail.length >= CHUNK_BYTES) this.seal();
    this.openLineStart = this.tail.length;
    this.trim();
  }

  private seal(): void {
    const lineCount = this.endId - this.tailFirstId;
    const chunk = { firstId: this.tailFirstId, lineCount, data: mappedCopy(this.tail.view()), deflated: false };
    this.sealed.push(chunk);
    this.account(chunk, 1);
    this.tailFirstId = this.endId;
    this.tail.length = 0;
    if (this.rawBytes > MAX_RAW_BYTES) this.compressNext();
  }

  private unseal(): void {
    const chunk = this.sealed.pop() as Chunk;
    this.account(chunk, -1);
    this.tail.text(chunkText(chunk));
    this.tailFirstId = chunk.firstId;
  }

  private trim(): void {
    this.firstId = Math.max(this.firstId, Math.min(this.endId - this.limit, this.keepFrom));
    const budget = Math.max(MIN_BYTE_BUDGET, this.limit * BYTES_PER_LINE);
    for (let oldest = this.sealed[0]; oldest; oldest = this.sealed[0]) {
      const afterId = oldest.firstId + oldest.lineCount;
      if (afterId > this.firstId && this.storedBytes <= budget) return;
      this.firstId = Math.max(this.firstId, afterId);
      this.account(oldest, -1);
      this.sealed.shift();
    }
  }

  private account({ data, deflated }: Chunk, sign: 1 | -1): void {
    this.storedBytes += sign * data.length;
    if (!deflated) this.rawBytes += sign * data.length;
  }
}
