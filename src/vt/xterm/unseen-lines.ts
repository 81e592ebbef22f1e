import type { History } from '../history.ts';
import { CELL_WORDS, type Core, GROUND } from './internals.ts';
import { usedLength } from './pack-row.ts';

const CR = 0x0d;
const LF = 0x0a;
/** A longer line takes the ordinary way, where history may cut it. */
const MAX_LINE_BYTES = 8192;

/** Whether text would be printed as it is: no sequence is open, and no style, character set or mode changes it. */
export function printsPlainly({ _inputHandler: handler, _charsetService, coreService }: Core): boolean {
  const { fg, bg } = handler._curAttrData;
  const hasUsualModes = coreService.decPrivateModes.wraparound && !coreService.modes.insertMode;
  return handler._parser.currentState === GROUND && (fg | bg) === 0 && !_charsetService.charset && hasUsualModes;
}

/** Whether the cursor starts an empty bottom row, from which the whole screen scrolls into history. */
function isAtFreshBottomRow({ _inputHandler: handler, _bufferService: service }: Core): boolean {
  const buffer = handler._activeBuffer;
  const row = buffer.lines.get(buffer.y);
  const scrollsWholeScreen =
    buffer === service.buffers.normal && buffer.scrollTop === 0 && buffer.scrollBottom === service.rows - 1;
  const isFresh = buffer.x === 0 && !row.isWrapped && usedLength(row) === 0 && row._data[CELL_WORDS - 1] === 0;
  return scrollsWholeScreen && isFresh && buffer.y === buffer.scrollBottom;
}

/** Four bytes at once: one below 0x20 gets its top bit set by the subtraction, and one above 0x7e by either sum. */
const arePrintable = (word: number): boolean => (((word - 0x20202020) | (word + 0x01010101)) & 0x80808080) === 0;

/** The offsets at which lines start, for as long as they are printable ASCII ending in CR LF. The last starts the rest. */
function plainLineStarts(bytes: Uint8Array): number[] {
  const starts = [0];
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0, start = 0; at < bytes.length; at++) {
    while (at + 4 < bytes.length && arePrintable(words.getInt32(at, true))) at += 4;
    const byte = bytes[at] as number;
    if (byte >= 0x20 && byte < 0x7f) continue;
    if (byte !== CR || bytes[++at] !== LF || at - start > MAX_LINE_BYTES) break;
    start = at + 1;
    starts.push(start);
  }
  return starts;
}

/**
 * Plain lines that would scroll off before this write ends need never become cells: their bytes are already packed
 * lines. Puts them straight into history, and returns the output that is left to parse.
 */
export function skipUnseenLines(core: Core, history: History, bytes: Uint8Array): Uint8Array {
  if (!printsPlainly(core) || !isAtFreshBottomRow(core)) return bytes;
  const { _inputHandler: handler, _bufferService: service } = core;
  const starts = plainLineStarts(bytes);
  // Enough lines are left to fill the screen again.
  const count = starts.length - service.rows;
  if (count <= 0) return bytes;

  for (let y = 1; y < service.rows; y++) service.scroll(handler._eraseAttrData());
  handler._activeBuffer.y = 0;
  for (let index = 0; index < count; index++) {
    history.beginRow(false).copy(bytes, starts[index] as number, (starts[index + 1] as number) - 2);
    history.endRow(false);
  }
  return bytes.subarray(starts[count]);
}
