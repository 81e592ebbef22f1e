import { type Cells, rowStarts, wrapCells } from './cells.ts';
import type { History } from './history.ts';
import { CONTINUED, packCells, unpackCells, unpackWithTabs } from './packed.ts';
import type { Screen, ScreenRow } from './xterm/screen.ts';

interface WrappedRow {
  cells: Cells;
  /** It carries on from the row above. */
  wrapped: boolean;
}

/** Joins rows into the lines that they were wrapped from. */
export function joinRows(rows: ScreenRow[]): string[] {
  const lines: string[] = [];
  let continues = false;
  for (const row of rows) {
    if (continues) lines[lines.length - 1] += row.packed;
    else lines.push(row.packed);
    continues = row.continues;
  }
  return lines;
}

function wrap(line: string, cols: number): WrappedRow[] {
  return wrapCells(unpackWithTabs(line), cols).map((cells, index) => ({ cells, wrapped: index > 0 }));
}

/**
 * Resizes a screen and rewraps its lines. Rows that no longer fit go to history, and a screen that was full takes
 * lines back when it has room. xterm's own rewrapping would cut the cursor's line, and knows nothing of our history.
 */
export function resizeScreen(screen: Screen, history: History, cols: number, rows: number): void {
  const before = screen.readNormal();
  const wasFull = before.rows.length === screen.rows;
  if (!before.startsMidLine) history.closeLine();
  const head: ScreenRow[] = before.startsMidLine ? [{ packed: history.takeLast() ?? '', continues: true }] : [];

  const lines = joinRows([...head, ...before.rows]);
  const upToCursor = joinRows([...head, ...before.rows.slice(0, before.cursor.y), { packed: '', continues: false }]);
  const cursorLine = upToCursor.length - 1;
  const cursorOffset = unpackCells(upToCursor[cursorLine] as string).glyphs.length + before.cursor.x;

  const wrappedLines = lines.map((line) => wrap(line, cols));
  const cursor = locate(unpackCells(lines[cursorLine] as string), cursorOffset, cols);
  cursor.y += wrappedLines.slice(0, cursorLine).flat().length;
  let content = wrappedLines.flat();

  while (wasFull && content.length < rows) {
    const line = history.takeLast();
    if (line === undefined) break;
    if (line.endsWith(CONTINUED)) {
      // Its last row is not full at the new width, so on the screen it would lose its tie to the next line.
      keep(history, line, false, false);
      break;
    }
    const taken = wrap(line, cols);
    content = [...taken, ...content];
    cursor.y += taken.length;
  }

  const overflow = Math.max(0, content.length - rows);
  content.slice(0, overflow).forEach(({ cells, wrapped }, y) => {
    keep(history, packCells(cells), wrapped, content[y + 1]?.wrapped ?? false);
  });
  screen.resize(cols, rows, content.slice(overflow), { x: cursor.x, y: Math.max(0, cursor.y - overflow) });
}

function keep(history: History, packed: string, wrapped: boolean, continues: boolean): void {
  history.beginRow(wrapped).text(packed);
  history.endRow(continues);
}

/** The row and column of a cell of a line, once it is wrapped. */
function locate(line: Cells, offset: number, cols: number): { x: number; y: number } {
  const starts = rowStarts(line, cols);
  const y = starts.findLastIndex((start) => start <= offset);
  // Only right after a full last row does the cursor wait beyond the edge.
  const limit = offset === line.glyphs.length ? cols : cols - 1;
  return { x: Math.min(offset - (starts[y] as number), limit), y };
}
