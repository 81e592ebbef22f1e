import { WIDE_TAIL } from '../../../vt/cells.ts';
import { comparePositions, type Position } from '../../../vt/selection.ts';
import type { PagedText } from './paged-text.ts';

/* Lines as the rows that they wrap into. A row is named by the position of its first cell. */

export const earlier = (a: Position, b: Position): Position => (comparePositions(a, b) <= 0 ? a : b);
export const later = (a: Position, b: Position): Position => (comparePositions(a, b) <= 0 ? b : a);

/** The row `count` rows below the one that holds the position, or above if negative. It stops at the ends. */
export function rowAt(text: PagedText, from: Position, count = 0): Position {
  const { firstId, lastId } = text.outline;
  let { line } = from;
  let starts = text.rowStarts(line);
  let index = starts.findLastIndex((start) => start <= from.cell) + count;
  while (index < 0 && line > firstId) {
    starts = text.rowStarts(--line);
    index += starts.length;
  }
  while (index >= starts.length && line < lastId) {
    index -= starts.length;
    starts = text.rowStarts(++line);
  }
  return { line, cell: starts[Math.min(index, starts.length - 1)] ?? 0 };
}

/** Up to `count` rows, from the one that holds the position. */
export function rowsFrom(text: PagedText, from: Position, count: number): Position[] {
  const rows: Position[] = [];
  const first = rowAt(text, from);
  for (let { line } = first; line <= text.outline.lastId && rows.length < count; line++) {
    for (const cell of text.rowStarts(line)) if (line > first.line || cell >= first.cell) rows.push({ line, cell });
  }
  return rows.slice(0, count);
}

/** Where the next row of the same line starts, if there is one. */
export function rowEnd(text: PagedText, row: Position): number | undefined {
  return text.rowStarts(row.line).find((start) => start > row.cell);
}

export function columnOf(text: PagedText, position: Position): number {
  return Math.min(position.cell - rowAt(text, position).cell, text.cols);
}

/** The start of the character in a cell, which differs for the right half of a wide one. */
export function characterAt(text: PagedText, line: number, cell: number): Position {
  return { line, cell: text.cells(line).glyphs[cell] === WIDE_TAIL ? cell - 1 : cell };
}

/** Just past the character at a position. */
export function after(text: PagedText, { line, cell }: Position): Position {
  return { line, cell: cell + (text.cells(line).glyphs[cell + 1] === WIDE_TAIL ? 2 : 1) };
}

export function atColumn(text: PagedText, row: Position, x: number): Position {
  const end = rowEnd(text, row) ?? row.cell + text.cols + 1;
  return characterAt(text, row.line, Math.min(row.cell + x, end - 1));
}
