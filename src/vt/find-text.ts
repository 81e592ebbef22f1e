import { type Cells, WIDE_TAIL } from './cells.ts';
import type { Span } from './selection.ts';

/** The source of a regular expression that matches just this text. */
export const literalSource = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Finds the text as it is, with smart case: case counts only if it has a capital. */
export function matcherFor(pattern: string): RegExp {
  return new RegExp(literalSource(pattern), /\p{Lu}/u.test(pattern) ? 'gu' : 'giu');
}

/** The cells of each match in a line. A match that takes part of a cluster covers its whole cell. */
export function matchesIn({ glyphs }: Cells, pattern: string): Span[] {
  if (pattern === '') return [];
  const matches = [...glyphs.join('').matchAll(matcherFor(pattern))];
  if (matches.length === 0) return [];
  const cellOfUnit = glyphs.flatMap((glyph, cell) => new Array<number>(glyph.length).fill(cell));
  return matches.map(({ index, 0: text }) => {
    const last = cellOfUnit[index + text.length - 1] as number;
    return [cellOfUnit[index] as number, last + (glyphs[last + 1] === WIDE_TAIL ? 2 : 1)];
  });
}
