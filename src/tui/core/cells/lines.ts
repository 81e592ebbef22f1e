import stringWidth from 'string-width';
import { type Cells, emptyCells, pushCell, sliceCells, WIDE_TAIL } from '../../../vt/cells.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { PLAIN, type Style } from '../../../vt/style.ts';
import { graphemesOf } from '../ink/to-cells.ts';

/* Making, joining and wrapping lines of cells. */

/** In text that is yet to be wrapped, the glyph that ends a line. */
export const BREAK = '\n';
const NOT_PRINTABLE_ASCII = /[^\x20-\x7e]/g;
/** The segmenter's time grows with the square of a text's length, so it is given words. */
const PIECES = /[\x20-\x7e]+(?![^\x20-\x7e])|[^ ]{1,256}| /gu;

/** A character that could steer a terminal is spelt out. */
function visible(character: string): string {
  if (safeText(character) === character) return character;
  const code = character.charCodeAt(0);
  return code < 0x80
    ? `^${String.fromCharCode(code ^ 0x40)}`
    : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Measuring is slow, and a text has few different characters. Clusters are not kept: there is no end to those. */
const widths = new Map<string, number>();

function widthOfGlyph(glyph: string): number {
  const width = widths.get(glyph) ?? stringWidth(glyph);
  if (glyph.length === 1) widths.set(glyph, width);
  return width;
}

export function addText(cells: Cells, text: string, style: Style): Cells {
  for (const piece of text.replace(NOT_PRINTABLE_ASCII, visible).match(PIECES) ?? []) {
    for (const glyph of graphemesOf(piece)) {
      const width = widthOfGlyph(glyph);
      if (width > 0) pushCell(cells, glyph, style, width > 1);
    }
  }
  return cells;
}

export const cellsOf = (text: string, style = PLAIN): Cells => addText(emptyCells(), text, style);
export const lengthOf = (cells: Cells): number => cells.glyphs.length;

export function blanks(count: number, style = PLAIN): Cells {
  const length = Math.max(0, count);
  return { glyphs: new Array(length).fill(' '), styles: new Array(length).fill(style), fill: PLAIN };
}

export function joined(...parts: Cells[]): Cells {
  const glyphs = ([] as string[]).concat(...parts.map((part) => part.glyphs));
  return { glyphs, styles: ([] as Style[]).concat(...parts.map((part) => part.styles)), fill: PLAIN };
}

export const padded = (cells: Cells, width: number, style = PLAIN): Cells =>
  joined(cells, blanks(width - lengthOf(cells), style));

/** At most this wide. It loses its start, since the end of a path says the most. */
export function keepingEnd(cells: Cells, width: number, ellipsis: Cells): Cells {
  if (lengthOf(cells) <= width) return cells;
  const from = lengthOf(cells) - width + lengthOf(ellipsis);
  return joined(ellipsis, sliceCells(cells, from + Number(cells.glyphs[from] === WIDE_TAIL)));
}

/** The cells in a range get another style, but for those of an image. */
export function restyled(cells: Cells, change: (style: Style) => Style, from = 0, to = lengthOf(cells)): Cells {
  const isChanged = (x: number): boolean => x >= from && x < to && !isTile(cells.glyphs[x] as string);
  return { ...cells, styles: cells.styles.map((style, x) => (isChanged(x) ? change(style) : style)) };
}

/** Where the row that begins at `start` ends: at a break, else between words, else where it is full. */
function endOfRow({ glyphs }: Cells, start: number, width: number): number {
  const full = start + width;
  let between = 0;
  for (let x = start; x <= full; x++) {
    if (x === glyphs.length || glyphs[x] === BREAK) return x;
    // Chinese and Japanese have no spaces, and may break after any character.
    if (x > start && (glyphs[x] === ' ' || glyphs[x - 1] === WIDE_TAIL)) between = x;
  }
  return between || (glyphs[full] === WIDE_TAIL ? full + (width > 1 ? -1 : 1) : full);
}

/** At least one row. */
export function wrapWords(cells: Cells, width: number): Cells[] {
  const rows: Cells[] = [];
  let start = 0;
  do {
    const end = endOfRow(cells, start, Math.max(1, width));
    rows.push(sliceCells(cells, start, end));
    start = cells.glyphs[end] === ' ' || cells.glyphs[end] === BREAK ? end + 1 : end;
  } while (start < lengthOf(cells));
  return rows;
}
