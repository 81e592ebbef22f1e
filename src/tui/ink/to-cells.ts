import stringWidth from 'string-width';
import { type Cells, emptyCells, pushCell } from '../../vt/cells.ts';
import { safeText } from '../../vt/safe-text.ts';
import { applySgr, PLAIN } from '../../vt/style.ts';

const SGR = /\x1b\[([\d;:]*)m/;
/** ASCII, box drawing and blocks: each is one cell, with no need to look for clusters. */
const SIMPLE = /^[\x20-\x7e\u2500-\u259f]*$/;

const segmenter = new Intl.Segmenter();

export const graphemesOf = (text: string): string[] =>
  SIMPLE.test(text) ? text.split('') : Array.from(segmenter.segment(text), ({ segment }) => segment);

/** One line of Ink's output as cells, by the width rule that Ink laid it out with. Only colours get through. */
export function lineToCells(line: string): Cells {
  const cells = emptyCells();
  let style = PLAIN;
  line.split(SGR).forEach((part, index) => {
    if (index % 2 === 1) {
      style = applySgr(style, part);
      return;
    }
    for (const glyph of graphemesOf(safeText(part))) {
      const width = SIMPLE.test(glyph) ? 1 : stringWidth(glyph);
      if (width > 0) pushCell(cells, glyph, style, width > 1);
      for (let extra = 2; extra < width; extra++) pushCell(cells, ' ', style, false);
    }
  });
  return cells;
}
