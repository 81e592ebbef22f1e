import { CONTINUED, packCells, unpackWithTabs } from '../packed.ts';
import { COLOR_MODE, PLAIN, type Style } from '../style.ts';
import { PLACEHOLDER, tileCode, tileStyle } from './tiles.ts';

/** A placement that shows wherever a program prints its placeholders. */
export interface VirtualPlacement {
  key: number;
  cols: number;
  rows: number;
}

/** The combining marks that stand for 0 to 296 in kitty's protocol, as ranges of code points. */
const MARKS = `305 30d-30e 310 312 33d-33f 346 34a-34c 350-352 357 35b 363-36f 483-487 592-595 597-599 59c-5a1 5a8-5a9
  5ab-5ac 5af 5c4 610-617 657-65b 65d-65e 6d6-6dc 6df-6e2 6e4 6e7-6e8 6eb-6ec 730 732-733 735-736 73a 73d 73f-741 743 745
  747 749-74a 7eb-7f1 7f3 816-819 81b-823 825-827 829-82d 951 953-954 f82-f83 f86-f87 135d-135f 17dd 193a 1a17 1a75-1a7c
  1b6b 1b6d-1b73 1cd0-1cd2 1cda-1cdb 1ce0 1dc0-1dc1 1dc3-1dc9 1dcb-1dcc 1dd1-1de6 1dfe 20d0-20d1 20d4-20d7 20db-20dc 20e1
  20e7 20e9 20f0 2cef-2cf1 2de0-2dff a66f a67c-a67d a6f0-a6f1 a8e0-a8f1 aab0 aab2-aab3 aab7-aab8 aabe-aabf aac1
  fe20-fe26 10a0f 10a38 1d185-1d189 1d1aa-1d1ad 1d242-1d244`;

let numbers: Map<string, number> | undefined;

function numbersOfMarks(): Map<string, number> {
  const marks = MARKS.split(/\s+/).flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map((hex) => Number.parseInt(hex, 16));
    return Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index));
  });
  return new Map(marks.map((mark, number) => [mark, number]));
}

interface Placeholder {
  color: number;
  row: number;
  column: number;
  /** The top byte of the image's id. Its colour is the rest. */
  high: number;
}

/** What a placeholder leaves out follows from the one on its left. */
function readPlaceholder(glyph: string, { fg: color }: Style, left: Placeholder | undefined): Placeholder {
  numbers ??= numbersOfMarks();
  const [, row, column, high] = Array.from(glyph, (mark) => numbers?.get(mark));
  const follows =
    left?.color === color && (row ?? left.row) === left.row && (column ?? left.column + 1) === left.column + 1;
  if (follows) return { ...left, column: left.column + 1, high: high ?? left.high };
  return { color, row: row ?? 0, column: column ?? 0, high: high ?? 0 };
}

/**
 * A packed line with tiles for its placeholders. The screen itself keeps them, since a program may send or change the
 * image after it has printed them.
 */
export function withTiles(packed: string, placementOf: (imageId: number) => VirtualPlacement | undefined): string {
  if (!packed.includes(PLACEHOLDER)) return packed;
  const cells = unpackWithTabs(packed);
  const { glyphs, styles } = cells;
  let left: Placeholder | undefined;
  glyphs.forEach((glyph, x) => {
    left = glyph.startsWith(PLACEHOLDER) ? readPlaceholder(glyph, styles[x] as Style, left) : undefined;
    if (!left) return;
    const { color, row, column, high } = left;
    const placement = placementOf(high * 0x1000000 + (color & ~COLOR_MODE));
    const isInside = placement && row < placement.rows && column < placement.cols;
    glyphs[x] = isInside ? String.fromCodePoint(tileCode(column, row)) : ' ';
    styles[x] = isInside ? tileStyle(placement.key) : { ...PLAIN, bg: (styles[x] as Style).bg };
  });
  return packCells(cells) + (packed.endsWith(CONTINUED) ? CONTINUED : '');
}
