import type { Terminal } from '@xterm/headless';
import { coreOf } from './internals.ts';
import { wrapsInto } from './pack-row.ts';
import { withSpacesForTabs } from './tabs.ts';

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
  return withSpacesForTabs(text);
}

/**
 * Moves the cursor to the cell before the last place above it that has this text. Blanks and row ends are skipped, since
 * each line editor wraps in its own way.
 */
export function moveCursorBackTo(xterm: Terminal, text: string): void {
  const { normal } = xterm.buffer;
  const cell = normal.getNullCell();
  const places: { x: number; y: number }[] = [];
  let seen = '';
  for (let y = 0; y <= normal.cursorY; y++) {
    const line = normal.getLine(y);
    for (let x = 0; x < xterm.cols; x++) {
      const glyph = withSpacesForTabs(line?.getCell(x, cell)?.getChars() ?? '').trim()[0];
      if (!glyph) continue;
      seen += glyph;
      places.push({ x, y });
    }
  }
  const place = places[seen.lastIndexOf(text.replaceAll(' ', ''))];
  if (place) Object.assign(coreOf(xterm)._bufferService.buffers.normal, { ...place, x: Math.max(0, place.x - 1) });
}
