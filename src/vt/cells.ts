import { isTile } from './images/tiles.ts';
import { PLAIN, type Style } from './style.ts';

/** The glyph of the cell that a wide character's right half covers. */
export const WIDE_TAIL = '';

/** A run of cells: a row of a screen, or a whole line before wrapping. */
export interface Cells {
  glyphs: string[];
  styles: Style[];
  /** The style of the blank cells from the last glyph to the edge. */
  fill: Style;
}

export const emptyCells = (): Cells => ({ glyphs: [], styles: [], fill: PLAIN });

export function pushCell(cells: Cells, glyph: string, style: Style, wide: boolean): void {
  cells.glyphs.push(glyph);
  cells.styles.push(style);
  if (!wide) return;
  cells.glyphs.push(WIDE_TAIL);
  cells.styles.push(style);
}

export function sliceCells({ glyphs, styles, fill }: Cells, start: number, end = glyphs.length): Cells {
  return {
    glyphs: glyphs.slice(start, end),
    styles: styles.slice(start, end),
    fill: end < glyphs.length ? PLAIN : fill,
  };
}

/**
 * Covers a row from `left` up to `right` with cells that start at `x`, and with their fill past their end.
 * A wide character that an edge cuts in two, in either of them, becomes a space.
 */
export function coverCells(row: Omit<Cells, 'fill'>, cells: Cells, x: number, left: number, right: number): void {
  if (left >= right) return;
  const { glyphs, styles } = row;
  const end = Math.max(left, Math.min(right, x + cells.glyphs.length));
  if (glyphs[left] === WIDE_TAIL) glyphs[left - 1] = ' ';
  if (glyphs[right] === WIDE_TAIL) glyphs[right] = ' ';
  for (let at = left; at < end; at++) {
    glyphs[at] = cells.glyphs[at - x] as string;
    styles[at] = cells.styles[at - x] as Style;
  }
  glyphs.fill(' ', end, right);
  styles.fill(cells.fill, end, right);
  if (glyphs[left] === WIDE_TAIL) glyphs[left] = ' ';
  if (cells.glyphs[right - x] === WIDE_TAIL) glyphs[right - 1] = ' ';
}

/** The index of the first cell of each row, once the line is wrapped. A wide character is never cut, nor an image. */
export function rowStarts({ glyphs }: Cells, cols: number): number[] {
  const starts = [0];
  for (let start = cols; start < glyphs.length; start += cols) {
    if (isTile(glyphs[start] as string) && glyphs.slice(start - 1).every(isTile)) break;
    if (glyphs[start] === WIDE_TAIL && cols > 1) start--;
    starts.push(start);
  }
  return starts;
}

/** What lies beyond the edge of an image is left out. */
export function wrapCells(line: Cells, cols: number): Cells[] {
  if (line.glyphs.length <= cols) return [line];
  return rowStarts(line, cols).map((start, index, starts) =>
    sliceCells(line, start, starts[index + 1] ?? start + cols),
  );
}
