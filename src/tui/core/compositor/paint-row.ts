import { WIDE_TAIL } from '../../../vt/cells.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import { PLAIN, type Style, sameStyle } from '../../../vt/style.ts';
import { hasAgreedWidth } from '../../../vt/width.ts';
import { type Pen, showsOnlyBackground } from './pen.ts';

/** A row of the host: exactly as many cells as it is wide. */
export interface HostRow {
  glyphs: string[];
  styles: Style[];
}

export const blankHostRow = (width: number): HostRow => ({
  glyphs: new Array<string>(width).fill(' '),
  styles: new Array<Style>(width).fill(PLAIN),
});

/** From this many on, erasing blanks takes fewer bytes than writing them. */
const MIN_ERASED_RUN = 10;
/** Up to this many unchanged cells are cheaper to write again than to jump over. */
const MAX_REWRITTEN_GAP = 3;
/** Stands for a cell that the host may have drawn over. It equals no glyph. */
const UNKNOWN = '\0';

function looksAlike(glyph: string, a: Style, b: Style): boolean {
  return (
    a === b || (glyph === ' ' && a.bg === b.bg && showsOnlyBackground(a) && showsOnlyBackground(b)) || sameStyle(a, b)
  );
}

/** Writes what turns `shown` into `wanted`, and updates `shown`. */
export function paintRow(
  pen: Pen,
  y: number,
  wanted: HostRow,
  shown: HostRow,
  tiles?: { noteBlanked(x: number, y: number): void },
): void {
  const { glyphs, styles } = wanted;
  const width = glyphs.length;
  const differs = (x: number): boolean =>
    glyphs[x] !== shown.glyphs[x] || !looksAlike(glyphs[x] as string, styles[x] as Style, shown.styles[x] as Style);

  for (let x = 0; x < width; ) {
    const glyph = glyphs[x] as string;
    const style = styles[x] as Style;
    if (glyph === shown.glyphs[x] && (style === shown.styles[x] || !differs(x))) {
      const isNextToPen = pen.x === x && pen.y === y && glyph !== WIDE_TAIL;
      if (!isNextToPen || !changeFollows(x, width, differs)) {
        x++;
        continue;
      }
    }
    // Half of a wide character can only be mended by writing all of it.
    if (glyph === WIDE_TAIL) {
      shown.glyphs[--x] = UNKNOWN;
      continue;
    }

    pen.moveTo(x, y);
    const end = glyph === ' ' ? writeBlanks(pen, wanted, x) : writeGlyph(pen, wanted, x, shown);
    if (tiles && isTile(glyph)) tiles.noteBlanked(x, y);
    // Writing over the left half of a wide character leaves the right half in a state that terminals disagree on.
    if (end < width && shown.glyphs[end] === WIDE_TAIL) shown.glyphs[end] = UNKNOWN;
    for (; x < end; x++) {
      shown.glyphs[x] = glyphs[x] as string;
      shown.styles[x] = styles[x] as Style;
    }
    if (pen.x >= width) pen.x = -1;
  }
}

function changeFollows(x: number, width: number, differs: (x: number) => boolean): boolean {
  for (let next = x + 1; next <= x + MAX_REWRITTEN_GAP && next < width; next++) if (differs(next)) return true;
  return false;
}

/** Writes one space, or erases a long run of them. Returns the column after. */
function writeBlanks(pen: Pen, { glyphs, styles }: HostRow, x: number): number {
  const style = styles[x] as Style;
  let end = x + 1;
  // Not every terminal erases with the current background.
  if (style.bg === 0 && showsOnlyBackground(style)) {
    while (glyphs[end] === ' ' && looksAlike(' ', style, styles[end] as Style)) end++;
  }
  pen.useForBlanks(style);
  if (end - x >= MIN_ERASED_RUN) {
    pen.output += end === glyphs.length ? '\x1b[K' : `\x1b[${end - x}X`;
    return end;
  }
  pen.output += ' ';
  pen.x++;
  return x + 1;
}

/** Returns the column after. */
function writeGlyph(pen: Pen, { glyphs, styles }: HostRow, x: number, shown: HostRow): number {
  const glyph = glyphs[x] as string;
  const end = glyphs[x + 1] === WIDE_TAIL ? x + 2 : x + 1;
  if (isTile(glyph)) {
    pen.useForBlanks(PLAIN);
    pen.output += ' '.repeat(end - x);
    pen.x = end;
    return end;
  }
  pen.use(styles[x] as Style);
  if (glyph.length === 1 && hasAgreedWidth(glyph.charCodeAt(0))) {
    pen.output += glyph;
    pen.x = end;
    return end;
  }
  // The host may draw it narrower or wider than we do. So clear its cells first, write again those that it could spill
  // into, and place the cursor afresh: whatever happens, the borders stay in their columns.
  pen.output += end - x === 2 ? `  \x1b[${x + 1}G${glyph}` : glyph;
  pen.x = -1;
  shown.glyphs.fill(UNKNOWN, end, x + 2 * [...glyph].length);
  return end;
}
