import stringWidth from 'string-width';
import { type Cells, emptyCells, pushCell } from '../../../vt/cells.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { applySgr, PLAIN, type Style } from '../../../vt/style.ts';

const SGR = /\x1b\[([\d;:]*)m/;
/** ASCII, box drawing, blocks and common marks: each is one cell, with no need to look for clusters. */
const SIMPLE = /^[\x20-\x7e\u2500-\u259f·×•…‹›←↑→↓●❯]*$/;

const segmenter = new Intl.Segmenter();

export const graphemesOf = (text: string): string[] =>
  SIMPLE.test(text) ? text.split('') : Array.from(segmenter.segment(text), ({ segment }) => segment);

/** What a theme changes in all that Ink draws. */
export interface Finish {
  /** Ink cuts text with `…`, whatever the locale. */
  glyphs: { ellipsis: string };
  restyle(style: Style): Style;
}

const AS_DRAWN: Finish = { glyphs: { ellipsis: '…' }, restyle: (style) => style };

/** One line of Ink's output as cells, by the width rule that Ink laid it out with. Only colours get through. */
export function lineToCells(line: string, { glyphs, restyle }: Finish = AS_DRAWN): Cells {
  const cells = { ...emptyCells(), fill: restyle(PLAIN) };
  let style = PLAIN;
  line.split(SGR).forEach((part, index) => {
    if (index % 2 === 1) {
      style = applySgr(style, part);
      return;
    }
    const shown = restyle(style);
    for (const glyph of graphemesOf(safeText(part).replaceAll('…', glyphs.ellipsis))) {
      const width = SIMPLE.test(glyph) ? 1 : stringWidth(glyph);
      if (width > 0) pushCell(cells, glyph, shown, width > 1);
      for (let extra = 2; extra < width; extra++) pushCell(cells, ' ', shown, false);
    }
  });
  return cells;
}
