import { type Cells, sliceCells, wrapCells } from '../../../vt/cells.ts';

/** Blanks, rules and borders. */
const NO_TEXT = /^[\s\u2500-\u259f]$/;
const textEnd = ({ glyphs }: Cells): number => glyphs.findLastIndex((glyph) => !NO_TEXT.test(glyph)) + 1;
const isBlank = ({ glyphs }: Cells): boolean => glyphs.every((glyph) => glyph === ' ');

/** The end of a screen in another size, since its program is not told of ours. Text is wrapped, and rules are cut. */
export function refitted(screen: readonly Cells[], width: number, height: number): Cells[] {
  const rows: Cells[] = [];
  for (let y = screen.findLastIndex((row) => row && !isBlank(row)); y >= 0 && rows.length < height; y--) {
    const row = screen[y] as Cells;
    const end = textEnd(row);
    // A screen that is mostly empty keeps what little it has in view.
    if (screen.length > height && isBlank(row) && isBlank(screen[y + 1] ?? row)) continue;
    rows.unshift(...(end > width ? wrapCells(sliceCells(row, 0, end), width) : [row]));
  }
  return rows.slice(-height);
}
