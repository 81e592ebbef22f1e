import type { ByteSink } from '../byte-sink.ts';
import { FILL, JOIN, WIDE_OFF, WIDE_ON } from '../packed.ts';
import { COLOR_16, linkSequence, PLAIN, sgrOf, styleChange } from '../style.ts';
import { styleOf } from './attrs.ts';
import {
  CELL_WORDS,
  CODE_POINT,
  COLOR_BITS,
  COMBINED,
  type ExtendedAttrs,
  HAS_CONTENT,
  HAS_EXTENDED,
  type Line,
  NARROW,
  WIDE,
  WIDTH_SHIFT,
} from './internals.ts';
import { isTabCell } from './tabs.ts';

/** A width mark and four bytes of UTF-8. */
const MAX_BYTES_PER_CELL = 5;
export const MAX_SGR_BYTES = 96;
const MAX_CACHED_SEQUENCES = 4096;
const SPACE = 0x20;
const RESET = Buffer.from(sgrOf(PLAIN));

/** Background word → foreground word → SGR sequence. */
const sequences = new Map<number, Map<number, Uint8Array>>();
let sequenceCount = 0;

const BASIC = Array.from({ length: 16 }, (_, index) => Buffer.from(sgrOf({ ...PLAIN, fg: COLOR_16 | index })));

export function sequenceFor(fg: number, bg: number): Uint8Array {
  if ((fg | bg) === 0) return RESET;
  if (bg === 0 && (fg & ~0xf) === COLOR_16) return BASIC[fg & 0xf] as Uint8Array;
  let sequence = sequences.get(bg)?.get(fg);
  if (sequence) return sequence;
  if (++sequenceCount > MAX_CACHED_SEQUENCES) {
    sequences.clear();
    sequenceCount = 0;
  }
  sequence = Buffer.from(sgrOf(styleOf(fg, bg, undefined)));
  sequences.set(bg, (sequences.get(bg) ?? new Map<number, Uint8Array>()).set(fg, sequence));
  return sequence;
}

/** Returns the offset after it. For so few bytes, a loop is quicker than `set`. */
export function put(sequence: Uint8Array, bytes: Uint8Array, offset: number): number {
  for (let index = 0; index < sequence.length; index++) bytes[offset + index] = sequence[index] as number;
  return offset + sequence.length;
}

/** The number of cells before the blank ones that end the row, all of one background. */
export function usedLength({ _data: data, length }: Line): number {
  let at = length * CELL_WORDS;
  const fill = data[at - 1];
  while (at > 0 && data[at - CELL_WORDS] === NARROW && data[at - 1] === fill) at -= CELL_WORDS;
  return at / CELL_WORDS;
}

/** Whether `next` carries on from `line`. xterm keeps its flag even after the end of `line` was erased. */
export function wrapsInto(line: Line, next: Line): boolean {
  if (!next.isWrapped) return false;
  const last = (line.length - 1) * CELL_WORDS;
  if (line._data[last] !== NARROW) return true;
  // A wide character that did not fit leaves one cell empty.
  return line._data[last - CELL_WORDS] !== NARROW && ((next._data[0] as number) & WIDE) !== 0;
}

/**
 * Appends a row as a packed line. Every line of output passes through here, so it reads xterm's words directly and
 * allocates nothing for ordinary text. A row that `continues` on the next has no fill.
 */
export function packRow(line: Line, sink: ByteSink, continues = false): void {
  const data = line._data;
  const end = continues && data[(line.length - 1) * CELL_WORDS] === NARROW ? line.length - 1 : usedLength(line);
  const spare = end * MAX_BYTES_PER_CELL + 3 * MAX_SGR_BYTES;
  sink.reserve(2 * spare);
  let { bytes, length: out } = sink;
  let fg = 0;
  let bg = 0;
  let extended: ExtendedAttrs | undefined;
  let link = '';
  let inWide = false;

  for (let x = 0, at = 0; x < end; x++, at += CELL_WORDS) {
    const content = data[at] as number;
    const cellFg = (data[at + 1] as number) | 0;
    const cellBg = (data[at + 2] as number) | 0;

    if (cellFg !== fg || cellBg !== bg || (cellBg & HAS_EXTENDED && line._extendedAttrs[x] !== extended)) {
      if (cellBg & HAS_EXTENDED || link || out + spare > bytes.length) {
        const before = styleOf(fg, bg, extended);
        extended = line._extendedAttrs[x];
        const style = styleOf(cellFg, cellBg, extended);
        sink.length = out;
        sink.text(styleChange(before, style));
        sink.reserve(2 * spare);
        ({ bytes, length: out } = sink);
        link = style.link;
      } else {
        out = put(sequenceFor(cellFg, cellBg), bytes, out);
      }
      fg = cellFg;
      bg = cellBg;
    }

    if (content >= NARROW + SPACE && content < NARROW + 0x7f && !inWide) {
      bytes[out++] = content & 0x7f;
      continue;
    }

    // Some of xterm's edits leave half of a wide character behind, which shows as a space.
    const width = content >> WIDTH_SHIFT;
    const isWide = width === 2 && x + 1 < line.length && (data[at + CELL_WORDS] as number) >> WIDTH_SHIFT === 0;
    if (isWide !== inWide) bytes[out++] = isWide ? WIDE_ON : WIDE_OFF;
    inWide = isWide;
    if (!(content & HAS_CONTENT) || (width !== 1 && !isWide)) {
      bytes[out++] = SPACE;
    } else if (isTabCell(content)) {
      bytes[out++] = content & 0x7f;
      bytes[out++] = SPACE;
    } else if (content & COMBINED) {
      sink.length = out;
      packCluster(line._combined[x] as string, sink, spare);
      ({ bytes, length: out } = sink);
    } else {
      out = writeUtf8(content & CODE_POINT, bytes, out);
    }
    if (isWide) {
      x++;
      at += CELL_WORDS;
    }
  }

  if (inWide) bytes[out++] = WIDE_OFF;
  const fill = end < line.length && !continues ? (data[end * CELL_WORDS + 2] as number) & COLOR_BITS : 0;
  if (fg | bg && !fill) out = put(RESET, bytes, out);
  sink.length = out;
  if (link) sink.text(linkSequence(''));
  if (fill) sink.text(sgrOf(styleOf(0, fill, undefined)) + FILL + sgrOf(PLAIN));
}

function packCluster(cluster: string, sink: ByteSink, spare: number): void {
  sink.reserve(cluster.length * MAX_BYTES_PER_CELL + spare);
  for (let index = 0; index < cluster.length; index++) {
    const codePoint = cluster.codePointAt(index) as number;
    if (index > 0) sink.bytes[sink.length++] = JOIN;
    if (codePoint > 0xffff) index++;
    sink.length = writeUtf8(codePoint, sink.bytes, sink.length);
  }
}

/** Returns the offset after it. */
function writeUtf8(codePoint: number, bytes: Uint8Array, offset: number): number {
  let out = offset;
  if (codePoint < 0x80) {
    bytes[out++] = codePoint;
    return out;
  }
  if (codePoint < 0x800) {
    bytes[out++] = 0xc0 | (codePoint >> 6);
  } else {
    if (codePoint < 0x10000) {
      bytes[out++] = 0xe0 | (codePoint >> 12);
    } else {
      bytes[out++] = 0xf0 | (codePoint >> 18);
      bytes[out++] = 0x80 | ((codePoint >> 12) & 0x3f);
    }
    bytes[out++] = 0x80 | ((codePoint >> 6) & 0x3f);
  }
  bytes[out++] = 0x80 | (codePoint & 0x3f);
  return out;
}
