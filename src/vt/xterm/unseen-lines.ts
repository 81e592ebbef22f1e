import { isUtf8 } from 'node:buffer';
import { ByteSink } from '../byte-sink.ts';
import { NEWLINE } from '../chunks.ts';
import type { History } from '../history.ts';
import { CELL_WORDS, type Core, GROUND } from './internals.ts';
import { packBytes } from './pack-bytes.ts';
import { usedLength } from './pack-row.ts';

/** Few enough to keep history's chunks near their usual size. */
const LINES_AT_ONCE = 24;

const scratch = new ByteSink();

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

/**
 * Lines that would scroll off before this write ends need never become cells. Puts them straight into history, and
 * returns the output that is left to parse.
 */
export function skipUnseenLines(core: Core, history: History, bytes: Uint8Array): Uint8Array {
  const { _inputHandler: handler, _bufferService: service } = core;
  if (!printsPlainly(core) || handler._curAttrData.extended._ext !== 0 || !isAtFreshBottomRow(core)) return bytes;
  const lines = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
  if (!isUtf8(lines)) return bytes;
  scratch.length = 0;
  const { ends, packedEnds } = packBytes(core, lines, scratch);
  // Enough lines are left to fill the screen again.
  const count = ends.length - service.rows + 1;
  if (count <= 0) return bytes;

  for (let y = 1; y < service.rows; y++) service.scroll(handler._eraseAttrData());
  handler._activeBuffer.y = 0;
  for (let from = 0; from < count; from += LINES_AT_ONCE) {
    const to = Math.min(count, from + LINES_AT_ONCE);
    history.addLines(scratch.bytes.subarray(packedEnds[from - 1] ?? 0, packedEnds[to - 1]), to - from);
  }
  return bytes.subarray(ends[count - 1]);
}
