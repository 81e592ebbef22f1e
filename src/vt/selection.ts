import { type Cells, rowStarts, sliceCells, WIDE_TAIL } from './cells.ts';
import { CONTINUED, packCells, plainText, unpackWithTabs } from './packed.ts';
import { withoutTrailingSpaces } from './read.ts';

/** A cell of an unwrapped line, so it means the same at every width. It may lie past the line's end. */
export interface Position {
  line: number;
  cell: number;
}

export interface Selection {
  start: Position;
  /** The first cell that is left out. */
  end: Position;
  /** Only these columns, `right` left out, of each row that begins between `start` and `end` at this width. */
  block?: { left: number; right: number; cols: number };
}

/** Cells from the first up to, but without, the second. */
export type Span = [number, number];

export const comparePositions = (a: Position, b: Position): number => a.line - b.line || a.cell - b.cell;

/** Half of a wide character stands for all of it. */
function widened({ glyphs }: Cells, from: number, to: number): Span {
  return [glyphs[from] === WIDE_TAIL ? from - 1 : from, glyphs[to] === WIDE_TAIL ? to + 1 : to];
}

/** What is selected of one line: a span, or in a block one for each row. Spans may reach past the line's end. */
export function selectedSpans({ start, end, block }: Selection, line: number, cells: Cells): Span[] {
  if (line < start.line || line > end.line) return [];
  const from = line === start.line ? start.cell : 0;
  const to = line === end.line ? end.cell : Number.POSITIVE_INFINITY;
  if (!block) return [widened(cells, from, to)];
  return rowStarts(cells, block.cols).flatMap((row, index, rows) => {
    if (row < from || row >= to) return [];
    const rowEnd = rows[index + 1] ?? Number.POSITIVE_INFINITY;
    return [widened(cells, Math.min(row + block.left, rowEnd), Math.min(row + block.right, rowEnd))];
  });
}

/** The selected text of one packed line, with the newline that follows it in the selection. There is no padding. */
export function selectedText(selection: Selection, line: number, packed: string): string {
  const { start, end, block } = selection;
  const isLast = line === end.line;
  let rows: string[];
  if (block || isLast || line === start.line) {
    const cells = unpackWithTabs(packed);
    rows = selectedSpans(selection, line, cells).map((span) => plainText(packCells(sliceCells(cells, ...span))));
  } else {
    rows = [plainText(packed)];
  }
  if (!block && !isLast && packed.endsWith(CONTINUED)) return rows.join('');
  return rows.map(withoutTrailingSpaces).join('\n') + (isLast ? '' : '\n');
}
