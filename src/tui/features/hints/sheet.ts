import type { Point, Rect } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { type Cells, coverCells, sliceCells } from '../../../vt/cells.ts';
import { BOLD, INVERSE, type Style } from '../../../vt/style.ts';
import { styleOf } from '../../core/cells/styles.ts';
import type { Theme } from '../../core/theme.ts';
import type { HistoryViews } from '../copy/history-views.ts';
import { rowEnd } from '../copy/rows.ts';
import type { Viewport } from '../copy/viewport.ts';
import { type Target, targetsIn } from './targets.ts';

/** Of a line that is far longer than the view, only this many cells before and after the view are looked at. */
const MARGIN_CELLS = 2048;

export interface Hint extends Target {
  surfaceId: string;
  /** Its cells in each row that it is in. */
  places: { y: number; from: number; to: number }[];
  label: string;
}

/** What a terminal showed when the hints were asked for. It holds still while they are up. */
export interface Sheet {
  rect: Rect;
  rows: Cells[];
  hints: Hint[];
}

function readView({ text, rows }: Viewport, surfaceId: string): Omit<Sheet, 'rect'> {
  const hints = [...new Set(rows.map(({ line }) => line))].flatMap((line) => {
    const own = rows.flatMap((row, y) => (row.line === line ? [{ y, start: row.cell, end: rowEnd(text, row) }] : []));
    const offset = Math.max(0, (own[0]?.start ?? 0) - MARGIN_CELLS);
    const cells = sliceCells(text.cells(line), offset, (own.at(-1)?.start ?? 0) + text.cols + MARGIN_CELLS);
    return targetsIn(cells).map((target) => {
      const places = own.map(({ y, start, end = start + text.cols }) => ({
        y,
        from: Math.max(offset + target.span[0], start) - start,
        to: Math.min(offset + target.span[1], end) - start,
      }));
      return { ...target, surfaceId, label: '', places: places.filter(({ from, to }) => from < to) };
    });
  });
  return {
    rows: rows.map((row) => sliceCells(text.cells(row.line), row.cell, rowEnd(text, row))),
    hints: hints.filter(({ places }) => places.length > 0),
  };
}

/** Read through a view of history, which knows the rows that are one line, and may be scrolled back. */
export async function sheetOf(history: HistoryViews, pane: PaneView): Promise<Sheet> {
  const sheet: Sheet = { rect: history.app.session.onHost(pane.content), rows: [], hints: [] };
  const wasOpen = history.of(pane);
  await history.use(pane, (view) => view.change((port) => Object.assign(sheet, readView(port, view.surfaceId))));
  if (!wasOpen) history.of(pane)?.close();
  return sheet;
}

export function hintAt({ rect, hints }: Sheet, { x, y }: Point): Hint | undefined {
  return hints.find(({ places }) =>
    places.some((at) => at.y === y - rect.y && at.from <= x - rect.x && x - rect.x < at.to),
  );
}

/** The rows with the labels that begin with what was typed. All else recedes. */
export function drawSheet({ rect, rows, hints }: Sheet, typed: string, theme: Theme): Cells[] {
  const targetStyle = theme.restyle({ ...styleOf(theme.accent), underline: 1 });
  const labelStyle = theme.restyle(styleOf(theme.warning, undefined, BOLD | INVERSE));
  const drawn = rows.map(({ glyphs, styles, fill }) => ({
    glyphs: [...glyphs],
    styles: styles.map(theme.recede),
    fill: theme.recede(fill),
  }));
  for (const { label, places } of hints.filter((hint) => hint.label.startsWith(typed))) {
    for (const { y, from, to } of places) drawn[y]?.styles.fill(targetStyle, from, to);
    const glyphs = [...label.slice(typed.length)];
    const { y, from } = places[0] as Hint['places'][number];
    const x = Math.max(0, Math.min(from, rect.width - glyphs.length));
    const cells = { glyphs, styles: glyphs.map((): Style => labelStyle), fill: labelStyle };
    coverCells(drawn[y] as Cells, cells, x, x, x + glyphs.length);
  }
  return drawn;
}
