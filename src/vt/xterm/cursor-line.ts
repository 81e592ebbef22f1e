import type { Terminal } from '@xterm/headless';
import { coreOf } from './internals.ts';
import { wrapsInto } from './pack-row.ts';

/** The cursor's line on the normal screen: how many lines lie above it, and the row that it starts on. */
export function locateCursorLine(xterm: Terminal): { index: number; firstRow: number } {
  const { lines, y } = coreOf(xterm)._bufferService.buffers.normal;
  let index = 0;
  let firstRow = 0;
  for (let row = 1; row <= y; row++) {
    if (wrapsInto(lines.get(row - 1), lines.get(row))) continue;
    index++;
    firstRow = row;
  }
  return { index, firstRow };
}

/** What the cursor's line has on the normal screen, up to the cursor. */
export function textBeforeCursor(xterm: Terminal): string {
  const { normal } = xterm.buffer;
  let text = '';
  for (let y = locateCursorLine(xterm).firstRow; y <= normal.cursorY; y++) {
    text += normal.getLine(y)?.translateToString(false, 0, y < normal.cursorY ? xterm.cols : normal.cursorX);
  }
  return text;
}
