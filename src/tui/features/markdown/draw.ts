import type { Point, Size } from '../../../base/geometry.ts';
import type { DocumentView } from '../../../protocol/client-events.ts';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { matchesIn } from '../../../vt/find-text.ts';
import { INVERSE } from '../../../vt/style.ts';
import { blanks, cellsOf, joined, keepingEnd, lengthOf, padded, restyled } from '../../core/cells/lines.ts';
import { finished } from '../../core/cells/styles.ts';
import { hasThumb } from '../../core/components/list.tsx';
import type { Look } from './look.ts';
import type { Page } from './page.ts';

/** Longer lines are hard to read. */
const MAX_TEXT_WIDTH = 110;
const MIN_NAME_WIDTH = 12;
const KEYS = [
  ['/', 'find'],
  ['y', 'copy'],
  ['q', 'close'],
];

/** Where the text goes in a pane: between margins, and above the footer. */
export function textArea({ width, height }: Size): Size & Point {
  const x = width >= 50 ? 2 : 1;
  const y = height >= 12 ? 1 : 0;
  return {
    x,
    y,
    width: Math.max(1, Math.min(MAX_TEXT_WIDTH, width - 2 * x)),
    height: height - 2 * y - (height > 2 ? 1 : 0),
  };
}

export interface Picture {
  page: Page;
  document: DocumentView;
  focused: boolean;
  pattern: string;
  selection?: [Point, Point];
}

function marked(row: Cells, y: number, { page, pattern, selection }: Picture, look: Look): Cells {
  let cells = row;
  for (const [from, to] of pattern ? matchesIn(row, pattern) : []) {
    cells = restyled(cells, (style) => ({ ...style, fg: look.warning.fg, bg: 0, flags: INVERSE }), from, to);
  }
  const range = selection && page.covered(y, selection);
  return range ? restyled(cells, (style) => ({ ...style, bg: look.selection.bg }), ...range) : cells;
}

function footer({ page, document, focused }: Picture, width: number, look: Look): Cells {
  const { problem, path } = document;
  if (problem) return cellsOf(`! ${problem}. This is its last text`, look.warning);
  const place = cellsOf(
    page.lastTop > 0 ? `${Math.floor((100 * page.top) / page.lastTop)}%`.padStart(6) : '',
    look.muted,
  );
  const keys = joined(
    ...KEYS.flatMap(([key, what]) => [cellsOf(`  ${key}`, look.accent), cellsOf(` ${what}`, look.muted)]),
  );
  const right =
    focused && width - lengthOf(keys) - lengthOf(place) >= (path ? MIN_NAME_WIDTH : 0) ? joined(keys, place) : place;
  const room = width - lengthOf(right);
  const name = keepingEnd(cellsOf(path ?? '', look.muted), room, cellsOf(look.theme.glyphs.ellipsis, look.muted));
  return joined(padded(name, room), right);
}

/** All the rows of a pane. The page has been fitted to its `textArea`. */
export function drawPane(picture: Picture, size: Size, look: Look): Cells[] {
  const { page, document } = picture;
  const area = textArea(size);
  const rows = Array.from({ length: size.height }, emptyCells);
  for (let slot = 0; slot < area.height; slot++) {
    const y = page.top + slot;
    const row = joined(blanks(area.x), marked(page.rows[y] ?? emptyCells(), y, picture, look));
    rows[area.y + slot] = hasThumb(slot, page.top, page.height, page.length)
      ? joined(padded(row, size.width - 1), cellsOf(look.theme.glyphs.scrollThumb, look.faint))
      : row;
  }
  if (document.text.trim() === '') rows[area.y] = joined(blanks(area.x), cellsOf('Nothing here yet', look.muted));
  if (size.height > 2) rows[size.height - 1] = joined(blanks(area.x), footer(picture, size.width - 2 * area.x, look));
  return rows.map((row) => finished(row, look.theme));
}
