import { hasJoined, MAX_CLUSTER_LENGTH, nextState, overflowsCell, widthOfState } from '../width.ts';
import {
  CELL_WORDS,
  COMBINED,
  type Core,
  HAS_CONTENT,
  HAS_EXTENDED,
  type Line,
  NARROW,
  WIDE,
  WIDTH_SHIFT,
} from './internals.ts';
import { isTabCell } from './tabs.ts';

/** A wide character is about to lose its right half, which xterm mends. */
const followsWideHead = ({ _data }: Line, x: number): boolean =>
  x > 0 && ((_data[(x - 1) * CELL_WORDS] as number) & WIDE) !== 0;

/**
 * xterm spends a dozen calls on each character that it prints. This writes ordinary runs straight into the row, and
 * leaves wrapping, character sets and clusters to xterm. It also bounds what one cell can hold.
 */
export function installFastPrint(core: Core): void {
  const handler = core._inputHandler;
  const parser = handler._parser;
  const stockPrint = handler.print.bind(handler);

  /** Prints characters that start a cell and fit in this row. Returns the index of the first that does not. */
  function printRun(codePoints: Uint32Array, start: number, end: number): number {
    const buffer = handler._activeBuffer;
    const line = buffer.lines.get(buffer.y);
    const data = line._data;
    const { fg, bg, extended } = handler._curAttrData;
    const first = buffer.x * CELL_WORDS;
    const limit = line.length * CELL_WORDS;
    if (followsWideHead(line, buffer.x)) return start;

    let at = first;
    let index = start;
    let state = parser.precedingJoinState;
    let lastAscii = 0;
    for (; index < end && at < limit; index++, at += CELL_WORDS) {
      const codePoint = codePoints[index] as number;
      if (codePoint < 0x7f) {
        lastAscii = codePoint;
        data[at] = NARROW | codePoint;
      } else {
        const next = nextState(codePoint, lastAscii ? nextState(lastAscii, 0) : state);
        const width = widthOfState(next);
        if (width === 0 || hasJoined(next) || at + width * CELL_WORDS > limit) break;
        state = next;
        lastAscii = 0;
        data[at] = (width << WIDTH_SHIFT) | codePoint;
        if (width === 2) {
          data[at + 1] = fg;
          data[at + 2] = bg;
          at += CELL_WORDS;
          data[at] = 0;
        }
      }
      data[at + 1] = fg;
      data[at + 2] = bg;
    }
    if (index === start) return start;

    const x = at / CELL_WORDS;
    if (bg & HAS_EXTENDED) for (let column = buffer.x; column < x; column++) line._extendedAttrs[column] = extended;
    // The right half of a wide character that was just overwritten.
    if (at < limit && data[at] === 0) data[at] = NARROW;
    buffer.x = x;
    parser.precedingJoinState = lastAscii ? nextState(lastAscii, 0) : state;
    handler._dirtyRowTracker.markDirty(buffer.y);
    return index;
  }

  /** The same in insert mode. xterm would move the rest of the row along once for each character. */
  function insertRun(codePoints: Uint32Array, start: number, end: number): number {
    const buffer = handler._activeBuffer;
    const line = buffer.lines.get(buffer.y);
    if (followsWideHead(line, buffer.x)) return start;
    let width = 0;
    let index = start;
    for (let state = parser.precedingJoinState; index < end; index++) {
      state = nextState(codePoints[index] as number, state);
      const cells = widthOfState(state);
      if (cells === 0 || hasJoined(state) || buffer.x + width + cells > line.length) break;
      width += cells;
    }
    if (width > 0) line.insertCells(buffer.x, width, buffer.getNullCell(handler._curAttrData));
    return printRun(codePoints, start, index);
  }

  /** A mark after a colour change or a cursor move belongs to the cell before; xterm would give it one of its own. */
  function attachMark(codePoint: number): void {
    const { lines, x, y } = handler._activeBuffer;
    const line = lines.get(y);
    const column = line._data[(x - 1) * CELL_WORDS] === 0 ? x - 2 : x - 1;
    const content = line._data[column * CELL_WORDS] ?? 0;
    if (!(content & HAS_CONTENT) || isTabCell(content)) return;
    if (content & COMBINED && (line._combined[column] as string).length >= MAX_CLUSTER_LENGTH) return;
    line.addCodepointToCell(column, codePoint, 0);
    handler._dirtyRowTracker.markDirty(y);
  }

  /** With wrapping off, a wide character that does not fit is dropped. xterm would also erase the one before it. */
  function fallsOffEdge(state: number): boolean {
    if (core.coreService.decPrivateModes.wraparound || widthOfState(state) < 2) return false;
    const joinedWidth = hasJoined(state) ? widthOfState(parser.precedingJoinState) : 0;
    return handler._activeBuffer.x + 2 - joinedWidth > core._bufferService.cols;
  }

  handler.print = (codePoints, start, end) => {
    const isOrdinary = !core._charsetService.charset;
    const writeRun = core.coreService.modes.insertMode ? insertRun : printRun;
    for (let index = start; index < end; index++) {
      if (isOrdinary) index = writeRun(codePoints, index, end);
      if (index === end) return;
      const codePoint = codePoints[index] as number;
      const state = nextState(codePoint, parser.precedingJoinState);
      if (widthOfState(state) === 0) attachMark(codePoint);
      else if (!overflowsCell(state) && !fallsOffEdge(state)) stockPrint(codePoints, index, index + 1);
    }
  };
  parser.setPrintHandler(handler.print);
}
