import type { Tokens } from 'marked';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { PLAIN } from '../../../vt/style.ts';
import { blanks, cellsOf, joined, lengthOf, padded, wrapWords } from '../../core/cells/lines.ts';
import { inlineCells } from './inline.ts';
import type { Look } from './look.ts';

const GAP = 3;
/** Text in a column narrower than this cannot be read. */
const MIN_COLUMN = 8;
const SHARE_BEFORE = { left: 0, center: 0.5, right: 1 };

/** The widest columns give way first. Undefined if they cannot all be read side by side. */
function fitColumns(natural: number[], width: number): number[] | undefined {
  const room = width - GAP * (natural.length - 1);
  for (let most = width; most >= MIN_COLUMN; most--) {
    const widths = natural.map((cells) => Math.min(cells, most));
    if (widths.reduce((sum, cells) => sum + cells, 0) <= room) return widths;
  }
  return undefined;
}

/** Each row as a few lines of "heading: value". */
function asRecords(head: Cells[], body: Cells[][], width: number, look: Look): Cells[] {
  const field = (cell: Cells, column: number): Cells[] =>
    wrapWords(joined(head[column] ?? emptyCells(), cellsOf(': ', look.muted), cell), width);
  const rule = cellsOf(look.theme.glyphs.dashedRule.repeat(width), look.faint);
  if (body.length === 0) return head.flatMap((cell) => wrapWords(cell, width));
  return body.flatMap((row) => [rule, ...row.flatMap(field)]).slice(1);
}

export function tableBlock(table: Tokens.Table, look: Look): (width: number) => Cells[] {
  const { glyphs } = look.theme;
  const head = table.header.map(({ tokens }) => inlineCells(tokens, look.strong, look));
  const body = table.rows.map((row) => row.map(({ tokens }) => inlineCells(tokens, PLAIN, look)));
  const natural = head.map((cell, column) =>
    body.reduce((most, row) => Math.max(most, lengthOf(row[column] ?? cell)), lengthOf(cell) || 1),
  );
  const divider = cellsOf(` ${glyphs.divider} `, look.faint);

  return (width) => {
    const widths = fitColumns(natural, width);
    if (!widths) return asRecords(head, body, width, look);
    const aligned = (line: Cells, cells: number, column: number): Cells => {
      const before = (cells - lengthOf(line)) * SHARE_BEFORE[table.align[column] ?? 'left'];
      return padded(joined(blanks(Math.floor(before)), line), cells);
    };
    const linesOf = (row: Cells[]): Cells[] => {
      const wrapped = widths.map((cells, column) => wrapWords(row[column] ?? emptyCells(), cells));
      return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, y) => {
        const parts = widths.map((cells, column) => aligned(wrapped[column]?.[y] ?? emptyCells(), cells, column));
        return joined(...parts.flatMap((part) => [divider, part]).slice(1));
      });
    };
    const rule = (line: string): Cells =>
      cellsOf(widths.map((cells) => line.repeat(cells)).join(line + glyphs.crossing + line), look.faint);
    const rows = body.map(linesOf);
    // Rows of several lines would run into each other.
    const between = rows.some(({ length }) => length > 1) ? [rule(glyphs.dashedRule)] : [];
    return [
      ...linesOf(head),
      rule(glyphs.rule),
      ...rows.flatMap((lines, index) => (index ? [...between, ...lines] : lines)),
    ];
  };
}
