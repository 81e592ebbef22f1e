import { isDeepStrictEqual } from 'node:util';
import type { ReactElement } from 'react';
import type { Rect } from '../../../base/geometry.ts';
import { familyOf } from '../../core/actions/move-workspace.ts';
import { rowKey } from '../../core/actions/workspace-menu.ts';
import type { App } from '../../core/app.ts';
import { needsInput } from '../../core/components/agent-look.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import { statusTime } from '../../core/components/row-status.ts';
import { fixedAt, type RegionPlan } from '../../core/regions/plan.ts';
import type { Theme } from '../../core/theme.ts';
import { buttonsAt } from './buttons.ts';
import { type Hidden, LandingLine, SidebarBackground, SidebarEdge, SidebarFooter, SidebarHeader } from './frame.tsx';
import { layOut, type PlacedRow, type SidebarLayout } from './layout.ts';
import { type RowLook, rowLines, SidebarRow, type SidebarRowProps } from './row.tsx';
import type { SidebarState } from './state.ts';

/* Each row is a region of its own, so a change draws one row, and scrolling only moves them. */

const hiddenOf = (rows: PlacedRow[]): Hidden => ({
  count: rows.length,
  unread: rows.some(({ workspace }) => workspace.unread),
  asking: rows.filter(({ workspace }) => needsInput(workspace.agent)).length,
});

/** By a row's region: the props that it was last compared with, what they look like, and its element. */
const planned = new WeakMap<object, { props: SidebarRowProps; theme: Theme; lines: string; element: ReactElement }>();

/** The same element for as long as the row looks the same, whatever has changed that it has no room for. */
function rowElement(app: App, props: SidebarRowProps): ReactElement {
  const { theme } = app;
  const region = app.regions.get(rowKey(props.workspace.id));
  if (!region) return <SidebarRow {...props} />;
  const before = planned.get(region);
  if (before?.theme === theme && isDeepStrictEqual(before.props, props)) return before.element;
  const lines = JSON.stringify([rowLines(app, props, false, theme), props.selection, props.lit, props.density]);
  const element = before?.lines === lines ? before.element : <SidebarRow {...props} />;
  planned.set(region, { props, theme, lines, element });
  return element;
}

function rowPlan(
  app: App,
  sidebar: SidebarState,
  row: PlacedRow,
  rect: Rect,
  { numberWidth, density }: SidebarLayout,
): RegionPlan {
  const { workspace, nested } = row;
  const { chrome, state } = app;
  const { id } = workspace;
  const statusChangedAt = statusTime(workspace);
  const landing = chrome.drag?.landing;
  const isSelected = id === state.selectedWorkspaceId;
  const look: RowLook = {
    width: rect.width,
    numberWidth,
    density,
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
    content: rowElement(app, { sidebar, workspace, nested, elapsed, label: state.statusLine?.labels[id], ...look }),
    urgentKey: JSON.stringify([look, rect.height, workspace.depth, workspace.folded]),
    ...fixedAt(rect),
  };
}

/** The line of the list where a drag would put a row, and how deep. */
function landingLine(
  { chrome, state }: App,
  { rows, gap }: SidebarLayout,
): { line: number; depth: number } | undefined {
  const landing = chrome.drag?.landing;
  if (landing?.kind === 'newWorkspace') return { line: rows.at(-1)?.bottom ?? 0, depth: 0 };
  if (landing?.kind !== 'before' && landing?.kind !== 'after') return undefined;
  const ids = familyOf(state.workspaces, landing.row.id).map(({ id }) => id);
  const family = rows.filter(({ workspace }) => ids.includes(workspace.id));
  // With no blank line to draw in, it marks the line that the row would take.
  const line = landing.kind === 'before' ? (family[0]?.top ?? 0) - gap : (family.at(-1)?.bottom ?? 0) - 1 + gap;
  return { line, depth: landing.row.depth };
}

/** Bottom first: the header and the footer cover the rows that are partly scrolled away. */
export function sidebarPlans(app: App, sidebar: SidebarState): RegionPlan[] {
  const { keyboard } = app;
  if (!sidebar.rect) return [];
  const layout = layOut(app, sidebar);
  const { width, height, margin, headerHeight, footerHeight, listHeight, rows, gap } = layout;
  const at = (y: number, lines: number): Rect => ({ x: 0, y, width, height: lines });
  const { followedId } = sidebar;
  const followed = rows.find(({ workspace }) => workspace.id === followedId) as PlacedRow;
  const scroll = sidebar.scrollFor(followed, (rows.at(-1) as PlacedRow).bottom, listHeight);
  const shift = headerHeight - scroll;
  const above = hiddenOf(rows.filter(({ top }) => top < scroll));
  const below = hiddenOf(rows.filter(({ top }) => top >= scroll + listHeight));
  const part = { sidebar, width };
  const header = {
    ...part,
    name: app.windowLabel,
    buttons: buttonsAt(app, 'header'),
    hidden: margin ? above : undefined,
  };
  const footer = { ...part, buttons: buttonsAt(app, 'footer'), hidden: margin ? below : undefined };

  const plans: RegionPlan[] = [
    { key: 'sidebar', content: <SidebarBackground {...part} height={height} />, ...fixedAt(at(0, height)) },
    ...rows
      .filter(({ top, bottom }) => bottom + gap > scroll && top < scroll + listHeight)
      .map((row) => rowPlan(app, sidebar, row, at(row.top + shift, row.bottom - row.top + gap), layout)),
    { key: 'sidebar-header', content: <SidebarHeader {...header} />, ...fixedAt(at(0, headerHeight)) },
    {
      key: 'sidebar-footer',
      content: <SidebarFooter {...footer} status={layout.status} helpKeys={keyboard.hintFor('help.keys')} />,
      ...fixedAt(at(height - footerHeight, footerHeight)),
    },
    {
      key: 'sidebar-edge',
      content: <SidebarEdge sidebar={sidebar} height={height} lit={sidebar.hasKeys || sidebar.isResizing} />,
      ...fixedAt({ x: width, y: 0, width: 1, height }),
    },
  ];
  const landing = landingLine(app, layout);
  if (landing && landing.line >= scroll - margin && landing.line < scroll + listHeight + margin) {
    const rect = { ...at(landing.line + shift, 1), width: gap ? width : layout.numberWidth + 3 + landing.depth };
    const content = <LandingLine width={rect.width} indent={gap ? 1 + 2 * landing.depth : landing.depth} />;
    plans.push({ key: 'sidebar-landing', content, clickThrough: true, ...fixedAt(rect) });
  }
  return plans;
}
