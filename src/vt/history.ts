import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { ByteSink } from './byte-sink.ts';
import { CONTINUED } from './packed.ts';

/** Large enough to compress well; small enough to compress or inflate in about a millisecond. */
const CHUNK_BYTES = 48 * 1024;

/** Room for a usual chunk, so that zlib inflates it in one step. */
const INFLATED_BYTES = CHUNK_BYTES + 4096;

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

const NEWLINE = 0x0a;

/** Packed lines, each ending in a newline. Once sealed, its lines never change. */
export interface Chunk {
  readonly firstId: number;
  readonly lineCount: number;
  data: Buffer;
  deflated: boolean;
}

export interface HistoryState {
  firstId: number;
  /** The last one is not sealed yet, and may be empty. */
  chunks: Chunk[];
  openLine: string | null;
}

export function chunkText({ data, deflated }: Chunk): string {
  // In a worker thread, a Buffer arrives as a plain Uint8Array.
  const bytes = deflated ? inflateRawSync(data, { chunkSize: INFLATED_BYTES }) : data;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/** The lines of these chunks with ids from `from` up to, but without, `to`. */
export function linesIn(chunks: Chunk[], from: number, to: number): string[] {
  return chunks
    .filter(({ firstId, lineCount }) => firstId < to && firstId + lineCount > from)
    .flatMap((chunk) =>
      chunkText(chunk)
        .split('\n', Math.min(chunk.lineCount, to - chunk.firstId))
        .slice(Math.max(0, from - chunk.firstId)),
    );
}

/** Where the line after the first `count` starts. */
function offsetAfter(data: Buffer, count: number): number {
  let offset = 0;
  for (let line = 0; line < count; line++) offset = data.indexOf(NEWLINE, offset) + 1;
  return offset;
}

/** The chunks that hold the lines from an id on. Only a compressed one may begin before it. */
export function chunksFrom(chunks: Chunk[], from: number): Chunk[] {
  return chunks
    .filter(({ firstId, lineCount }) => lineCount > 0 && firstId + lineCount > from)
    .map((chunk) => {
      const skipped = from - chunk.firstId;
      if (skipped <= 0 || chunk.deflated) return chunk;
      const data = chunk.data.subarray(offsetAfter(chunk.data, skipped));
      return { firstId: from, lineCount: chunk.lineCount - skipped, data, deflated: false };
    });
}

function dropLinesFrom(chunks: Chunk[], id: number): void {
  while ((chunks.at(-1)?.firstId ?? -1) >= id) chunks.pop();
  const last = chunks.at(-1);
  if (!last || last.firstId + last.lineCount <= id) return;
  const data = last.deflated ? inflateRawSync(last.data) : last.data;
  const lineCount = id - last.firstId;
  chunks.splice(-1, 1, { ...last, lineCount, data: data.subarray(0, offsetAfter(data, lineCount)), deflated: false });
}

/** The chunks of a `HistoryState`, from pieces in the order that they were saved: each replaces the lines from its first on. */
export function joinChunks(pieces: Chunk[], firstId: number, endId: number): Chunk[] {
  const current: Chunk[] = [];
  for (const piece of pieces) {
    dropLinesFrom(current, piece.firstId);
    current.push(piece);
  }
  dropLinesFrom(current, endId);
  const groups: Chunk[][] = [];
  let room = 0;
  for (const piece of current.filter((each) => each.firstId + each.lineCount > firstId)) {
    if (piece.deflated || room <= 0) room = piece.deflated ? 0 : CHUNK_BYTES;
    else groups.at(-1)?.push(piece);
    if (room === 0 || room === CHUNK_BYTES) groups.push([piece]);
    room -= piece.data.length;
  }
  const joined = groups.map((group): Chunk => {
    const data = Buffer.concat(group.map((piece) => piece.data));
    const lineCount = group.reduce((sum, piece) => sum + piece.lineCount, 0);
    const first = group[0] as Chunk;
    return { ...first, lineCount, data: first.deflated ? exactCopy(data) : mappedCopy(data) };
  });
  return joined.length > 0 ? joined : [{ firstId: endId, lineCount: 0, data: Buffer.alloc(0), deflated: false }];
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
    this.endId++;
    if (this.tail.length >= CHUNK_BYTES) this.seal();
    this.openLineStart = this.tail.length;
    this.trim();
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

/** For what is soon dropped: a resizable buffer has pages of its own, which go back to the system, as malloc's may not. */
function mappedCopy(bytes: Buffer): Buffer {
  const copy = Buffer.from(new ArrayBuffer(bytes.length, { maxByteLength: bytes.length }), 0, bytes.length);
  bytes.copy(copy);
  return copy;
}

/** A slice would keep the whole of its parent alive. */
function exactCopy(bytes: Buffer): Buffer {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
