import { type Cells, WIDE_TAIL } from '../cells.ts';
import type { Style } from '../style.ts';
import { attrsOf } from './attrs.ts';
import { CELL_WORDS, COMBINED, type ExtendedAttrs, HAS_EXTENDED, type Line, NARROW, WIDE } from './internals.ts';

/** Blank cells of the last background asked for, and views of them by their number. Copying is far quicker than a loop. */
let blanks = new Uint32Array(0);
let blankRuns: Uint32Array[] = [];

/** Blanks a row from column `from` to its end. */
export function blankRow({ _data: data, length }: Line, from: number, bg: number): void {
  const isShort = blanks.length < length * CELL_WORDS;
  if (isShort) [blanks, blankRuns] = [new Uint32Array(length * CELL_WORDS), new Array(length + 1)];
  if (isShort || blanks[2] !== bg) {
    for (let at = 0; at < blanks.length; at += CELL_WORDS) {
      blanks[at] = NARROW;
      blanks[at + 2] = bg;
    }
  }
  const count = length - from;
  if (count <= 0) return;
  blankRuns[count] ??= blanks.subarray(0, count * CELL_WORDS);
  data.set(blankRuns[count], from * CELL_WORDS);
}

/** Replaces a row's contents. The cells must fit. */
export function writeRow(line: Line, { glyphs, styles, fill }: Cells, template: ExtendedAttrs): void {
  blankRow(line, 0, fill.bg);
  let style = fill;
  let attrs = attrsOf(style, template);
  glyphs.forEach((glyph, x) => {
    if (styles[x] !== style) {
      style = styles[x] as Style;
      attrs = attrsOf(style, template);
    }
    const codePoint = glyph.codePointAt(0) ?? 0;
    const isCluster = glyph.length > (codePoint > 0xffff ? 2 : 1);
    const width = glyph === WIDE_TAIL ? 0 : glyphs[x + 1] === WIDE_TAIL ? WIDE : NARROW;
    if (isCluster) line._combined[x] = glyph;
    if (attrs.bg & HAS_EXTENDED) line._extendedAttrs[x] = attrs.extended;
    line._data[x * CELL_WORDS] = width | (isCluster ? COMBINED : codePoint);
    line._data[x * CELL_WORDS + 1] = attrs.fg;
    line._data[x * CELL_WORDS + 2] = attrs.bg;
  });
}
