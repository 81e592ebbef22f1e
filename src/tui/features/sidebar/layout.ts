import type { Rect } from '../../../base/geometry.ts';
import type { App } from '../../core/app.ts';
import type { Span } from '../../core/components/spans.ts';
import { hintLines } from './keys.tsx';
import { linesBelow } from './row.tsx';
import { DENSITIES, type Density, gapOf, type SidebarState } from './state.ts';
import { statusLines } from './status-line.ts';
import type { ListedRow } from './tree.ts';

/** A lower sidebar has no lines to spare for saying how many rows are out of sight. */
const MIN_HEIGHT_FOR_MARGINS = 10;
/** Rows grow again only with this many lines to spare, or each question that comes and goes would change them all. */
const SLACK_LINES = 3;

/** `top` and `bottom` count lines from the first row. `bottom` is the line after its last. */
export interface PlacedRow extends ListedRow {
  top: number;
  bottom: number;
}

export interface SidebarLayout {
  density: Density;
  /** Without the edge. */
  width: number;
  height: number;
  /** The digits of the highest number. */
  numberWidth: number;
  /** The lines between rows. */
  gap: number;
  /** The lines above and below the list, which count the rows that are out of sight. */
  margin: number;
  headerHeight: number;
  footerHeight: number;
  listHeight: number;
  /** The lines of tmux's status line, which are part of the footer. */
  status: Span[][];
  rows: PlacedRow[];
}

function layOutAs(app: App, sidebar: SidebarState, listed: ListedRow[], density: Density): SidebarLayout {
  const { width: outerWidth, height } = sidebar.rectFor(density) as Rect;
  const numberWidth = String(Math.max(...app.state.workspaces.map(({ number }) => number))).length;
  const shape = { density, numberWidth, width: Math.max(1, outerWidth - 1) };
  const gap = gapOf(density);
  const { theme } = app;
  let bottom = -gap;
  const rows = listed.map((row) => {
    const top = bottom + gap;
    bottom = top + 1 + linesBelow(app, row.workspace, shape, theme).length;
    return { ...row, top, bottom };
  });
  const header = height >= 4 ? 1 : 0;
  const status = sidebar.hasKeys ? [] : statusLines(app, shape.width, height);
  const footer = height < 2 ? 0 : sidebar.hasKeys ? hintLines(shape.width).length : 1 + status.length;
  const room = height - header - footer;
  const justFits = density === 'line' && bottom <= room && bottom > room - 2;
  const margin = height >= MIN_HEIGHT_FOR_MARGINS && !justFits ? 1 : 0;
  const heights = { height, headerHeight: header + margin, footerHeight: footer + margin };
  return { ...shape, ...heights, gap, margin, status, listHeight: Math.max(1, room - 2 * margin), rows };
}

/** The roomiest layout in which every row fits, or else a line for each. */
export function layOut(app: App, sidebar: SidebarState): SidebarLayout {
  const compact = app.state.settings['sidebarAppearance.compact'];
  const { rows, fit } = sidebar;
  const { height } = sidebar.rect as Rect;
  const now = fit?.count === rows.length && fit.height === height ? fit.density : 'full';
  const roomier = compact === 'auto' && rows.length < height ? DENSITIES.slice(0, -1) : [];
  let layout: SidebarLayout | undefined;
  for (const density of roomier) {
    const tried = layOutAs(app, sidebar, rows, density);
    const slack = DENSITIES.indexOf(density) < DENSITIES.indexOf(now) ? SLACK_LINES : 0;
    if (rows.length > 1 && (tried.rows.at(-1) as PlacedRow).bottom + slack > tried.listHeight) continue;
    layout = tried;
    break;
  }
  layout ??= layOutAs(app, sidebar, rows, compact === 'never' ? 'full' : 'line');
  sidebar.fit = { density: layout.density, count: rows.length, height };
  return layout;
}
