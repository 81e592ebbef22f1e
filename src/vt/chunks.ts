import { inflateRawSync } from 'node:zlib';

/** Large enough to compress well; small enough to compress or inflate in about a millisecond. */
export const CHUNK_BYTES = 48 * 1024;

/** Room for a usual chunk, so that zlib inflates it in one step. */
const INFLATED_BYTES = CHUNK_BYTES + 4096;

export const NEWLINE = 0x0a;

/** Packed lines, each ending in a newline. Once sealed, its lines never change. */
export interface Chunk {
  readonly firstId: number;
  readonly lineCount: number;
  data: Buffer;
  deflated: boolean;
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

/** For what is soon dropped: a resizable buffer has pages of its own, which go back to the system, as malloc's may not. */
export function mappedCopy(bytes: Buffer): Buffer {
  const copy = Buffer.from(new ArrayBuffer(bytes.length, { maxByteLength: bytes.length }), 0, bytes.length);
  bytes.copy(copy);
  return copy;
}

/** A slice would keep the whole of its parent alive. */
export function exactCopy(bytes: Buffer): Buffer {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
