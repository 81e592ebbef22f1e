import type { Rect } from '../../../base/geometry.ts';
import { familyOf } from '../../core/actions/move-workspace.ts';
import { rowKey } from '../../core/actions/workspace-menu.ts';
import type { App } from '../../core/app.ts';
import { needsInput } from '../../core/components/agent-look.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import { detailLines, statusTime } from '../../core/components/workspace-details.ts';
import { fixedAt, type RegionPlan } from '../../core/regions/plan.ts';
import { buttonsAt } from './buttons.ts';
import { type Hidden, LandingLine, SidebarBackground, SidebarEdge, SidebarFooter, SidebarHeader } from './frame.tsx';
import { SIDEBAR_KEYS_HEIGHT } from './keys.tsx';
import { type RowLook, SidebarRow } from './row.tsx';
import type { SidebarState } from './state.ts';
import type { ListedRow } from './tree.ts';

/* Each row is a region of its own, so a change draws one row, and scrolling only moves them. */

/** A lower sidebar has no lines to spare for saying how many rows are out of sight. */
const MIN_HEIGHT_FOR_MARGINS = 10;

/** `top` and `bottom` count lines from the first row. The blank line under it is at `bottom`. */
interface PlacedRow extends ListedRow {
  top: number;
  bottom: number;
}

function placeRows(app: App, sidebar: SidebarState): PlacedRow[] {
  let top = 0;
  return sidebar.rows.map((row) => {
    const bottom = top + 1 + detailLines(app, row.workspace, app.theme, 0).length;
    const placed = { ...row, top, bottom };
    top = bottom + 1;
    return placed;
  });
}

const hiddenOf = (rows: PlacedRow[]): Hidden => ({
  count: rows.length,
  unread: rows.some(({ workspace }) => workspace.unread),
  asking: rows.filter(({ workspace }) => needsInput(workspace.agent)).length,
});

function rowPlan(app: App, sidebar: SidebarState, row: PlacedRow, rect: Rect, numberWidth: number): RegionPlan {
  const { workspace, nested } = row;
  const { chrome, state } = app;
  const { id } = workspace;
  const statusChangedAt = statusTime(workspace);
  const landing = chrome.drag?.landing;
  const isSelected = id === state.selectedWorkspaceId;
  const look: RowLook = {
    width: rect.width,
    numberWidth,
    selection: isSelected ? (chrome.hostFocused ? 'active' : 'inactive') : undefined,
    hasCursor: sidebar.hasKeys && sidebar.followedId === id,
    lit:
      (landing?.kind === 'workspace' && landing.id === id) ||
      (landing?.kind === 'under' && landing.row.id === id) ||
      chrome.flashingOutOfSight === id,
  };
  const elapsed = statusChangedAt === null ? '' : elapsedSince(statusChangedAt);
  if (elapsed) chrome.redrawInAMinute();
  return {
    key: rowKey(id),
    content: <SidebarRow sidebar={sidebar} workspace={workspace} nested={nested} elapsed={elapsed} {...look} />,
    urgentKey: JSON.stringify([look, rect.height, workspace.depth, workspace.folded]),
    ...fixedAt(rect),
  };
}

/** The line of the list where a drag would put a row, and how deep. */
function landingLine({ chrome, state }: App, rows: PlacedRow[]): { line: number; depth: number } | undefined {
  const landing = chrome.drag?.landing;
  if (landing?.kind === 'newWorkspace') return { line: rows.at(-1)?.bottom ?? 0, depth: 0 };
  if (landing?.kind !== 'before' && landing?.kind !== 'after') return undefined;
  const ids = familyOf(state.workspaces, landing.row.id).map(({ id }) => id);
  const family = rows.filter(({ workspace }) => ids.includes(workspace.id));
  const line = landing.kind === 'before' ? (family[0]?.top ?? 0) - 1 : (family.at(-1)?.bottom ?? 0);
  return { line, depth: landing.row.depth };
}

/** Bottom first: the header and the footer cover the rows that are partly scrolled away. */
export function sidebarPlans(app: App, sidebar: SidebarState): RegionPlan[] {
  const { state, keyboard } = app;
  if (!sidebar.rect) return [];
  const { height } = sidebar.rect;
  const width = Math.max(1, sidebar.rect.width - 1);
  const at = (y: number, lines: number): Rect => ({ x: 0, y, width, height: lines });
  const margin = height >= MIN_HEIGHT_FOR_MARGINS ? 1 : 0;
  const headerHeight = height >= 4 ? 1 + margin : 0;
  const footerHeight = height >= 2 ? margin + (sidebar.hasKeys ? SIDEBAR_KEYS_HEIGHT : 1) : 0;
  const listHeight = Math.max(1, height - headerHeight - footerHeight);

  const rows = placeRows(app, sidebar);
  const { followedId } = sidebar;
  const followed = rows.find(({ workspace }) => workspace.id === followedId) as PlacedRow;
  const scroll = sidebar.scrollFor(followed, (rows.at(-1) as PlacedRow).bottom, listHeight);
  const shift = headerHeight - scroll;
  const numberWidth = String(Math.max(...state.workspaces.map(({ number }) => number))).length;
  const above = hiddenOf(rows.filter(({ top }) => top < scroll));
  const below = hiddenOf(rows.filter(({ top }) => top >= scroll + listHeight));
  const part = { sidebar, width };
  const header = { ...part, name: app.windowLabel, buttons: buttonsAt(app, 'header'), hidden: above };
  const footer = { ...part, buttons: buttonsAt(app, 'footer'), hidden: margin ? below : undefined };

  const plans: RegionPlan[] = [
    { key: 'sidebar', content: <SidebarBackground {...part} height={height} />, ...fixedAt(at(0, height)) },
    ...rows
      .filter(({ top, bottom }) => bottom >= scroll && top < scroll + listHeight)
      .map((row) => rowPlan(app, sidebar, row, at(row.top + shift, row.bottom - row.top + 1), numberWidth)),
    { key: 'sidebar-header', content: <SidebarHeader {...header} />, ...fixedAt(at(0, headerHeight)) },
    {
      key: 'sidebar-footer',
      content: <SidebarFooter {...footer} helpKeys={keyboard.hintFor('help.keys')} />,
      ...fixedAt(at(height - footerHeight, footerHeight)),
    },
    {
      key: 'sidebar-edge',
      content: <SidebarEdge sidebar={sidebar} height={height} lit={sidebar.hasKeys || sidebar.isResizing} />,
      ...fixedAt({ x: width, y: 0, width: 1, height }),
    },
  ];
  const landing = landingLine(app, rows);
  if (landing && landing.line >= scroll - margin && landing.line < scroll + listHeight + margin) {
    const content = <LandingLine width={width} indent={1 + 2 * landing.depth} />;
    plans.push({ key: 'sidebar-landing', content, clickThrough: true, ...fixedAt(at(landing.line + shift, 1)) });
  }
  return plans;
}
