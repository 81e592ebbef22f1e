import { isDeepStrictEqual } from 'node:util';
import { type Axis, clamp, type Rect, type Size } from '../../base/geometry.ts';
import { type DividerView, isNarrow } from '../../protocol/client-events.ts';
import { type Layout, paneCountAlong, type Split, withNode } from './layout.ts';
import type { InWorkspace, Window, Workspace } from './state.ts';

const MIN_COLUMNS = 10;
const MIN_ROWS = 3;
export const TAB_ROW = 1;
/** What each pane needs, for a refusal. */
export const MIN_PANE_TEXT = `${MIN_COLUMNS} columns and ${MIN_ROWS} rows`;

/** Panes side by side have a column between them. Stacked ones need nothing: the lower one's tab row divides them. */
export const gapOf = (axis: Axis): number => (axis === 'horizontal' ? 1 : 0);
export const lengthOf = (size: Size, axis: Axis): number => (axis === 'horizontal' ? size.width : size.height);
export const minPaneLength = (axis: Axis): number => (axis === 'horizontal' ? MIN_COLUMNS : MIN_ROWS + TAB_ROW);

/** Whether a pane can be split so that one part has this length. Default: half. */
export function hasRoomToSplit(frame: Size, axis: Axis, length?: number): boolean {
  const room = lengthOf(frame, axis) - gapOf(axis);
  const part = length ?? Math.floor(room / 2);
  return Math.min(part, room - part) >= minPaneLength(axis) && frame.height >= minPaneLength('vertical');
}

export interface Arrangement {
  /** Of every pane and split. */
  frames: Map<string, Rect>;
  dividers: DividerView[];
}

/** The room that a subtree needs when each of its panes has this length. */
function spanOf(node: Layout, axis: Axis, paneLength: number): number {
  return paneCountAlong(node, axis) * (paneLength + gapOf(axis)) - gapOf(axis);
}

const minLength = (node: Layout, axis: Axis): number => spanOf(node, axis, minPaneLength(axis));

/** The nearest length to `wanted` for the first child that leaves both children their least size. */
function fitFirst({ first, second, axis }: Split, room: number, wanted: number): number {
  return clamp(Math.round(wanted), minLength(first, axis), room - minLength(second, axis));
}

/** Places every pane. An area too small for them is exceeded, and clients clip. */
export function arrange(layout: Layout, area: Size): Arrangement {
  const arrangement: Arrangement = { frames: new Map(), dividers: [] };
  const place = (node: Layout, frame: Rect): void => {
    arrangement.frames.set(node.id, frame);
    if (node.kind === 'pane') return;
    const { axis } = node;
    const room = lengthOf(frame, axis) - gapOf(axis);
    const length = fitFirst(node, room, room * node.ratio);
    const part = (offset: number, extent: number): Rect =>
      axis === 'horizontal'
        ? { ...frame, x: frame.x + offset, width: extent }
        : { ...frame, y: frame.y + offset, height: extent };
    arrangement.dividers.push({ splitId: node.id, axis, rect: part(length, 1) });
    place(node.first, part(0, length));
    place(node.second, part(length + gapOf(axis), room - length));
  };
  const width = Math.max(area.width, minLength(layout, 'horizontal'));
  const height = Math.max(area.height, layout.kind === 'pane' ? MIN_ROWS : minLength(layout, 'vertical'));
  place(layout, { x: 0, y: 0, width, height });
  return arrangement;
}

export const areaOf = ({ window, workspace }: InWorkspace): Size =>
  workspace.area ?? { width: window.cols, height: window.rows };

/** Sets the size of the workspaces to come, and leaves those that it has as they are. */
export function setNewWorkspaceArea(window: Window, { width, height }: Size): void {
  if (window.cols === width && window.rows === height) return;
  for (const workspace of window.workspaces) workspace.area = areaOf({ window, workspace });
  Object.assign(window, { cols: width, rows: height });
}

/** A narrow area leaves the tiling alone, so that only the pane in view is resized. True if anything changed. */
export function fitWorkspace(workspace: Workspace, area: Size): boolean {
  const sizes = isNarrow(area) ? [workspace.area, area] : [area, undefined];
  if (isDeepStrictEqual(sizes, [workspace.area, workspace.narrowArea])) return false;
  [workspace.area, workspace.narrowArea] = sizes;
  return true;
}

export interface PanePlace {
  frame: Rect;
  content: Rect;
}

/**
 * Where each pane of a workspace is, in the order of its panes, with zoom and tab rows taken into account.
 * The focused pane fills `narrowArea`, unless that is null.
 */
export function placePanes(at: InWorkspace, narrowArea = at.workspace.narrowArea ?? null): PanePlace[] {
  const { layout, panes, focusedPaneId } = at.workspace;
  const zoomed = at.workspace.zoomed || narrowArea !== null;
  const area = narrowArea ?? areaOf(at);
  const { frames } = arrange(layout, areaOf(at));
  const whole = {
    x: 0,
    y: 0,
    width: Math.max(area.width, MIN_COLUMNS),
    height: Math.max(area.height, MIN_ROWS + TAB_ROW),
  };
  return panes.map((pane) => {
    const frame = zoomed && pane.id === focusedPaneId ? whole : (frames.get(pane.id) as Rect);
    const top = panes.length === 1 && pane.surfaces.length === 1 ? 0 : TAB_ROW;
    return { frame, content: { ...frame, y: frame.y + top, height: Math.max(MIN_ROWS, frame.height - top) } };
  });
}

/** Moves one divider, right or down if `by` is positive. The others stay where they are, as far as they can. */
export function withDividerMoved(layout: Layout, area: Size, splitId: string, by: number): Layout {
  const { frames } = arrange(layout, area);
  return withNode(layout, splitId, (split) => {
    if (split.kind === 'pane') return split;
    const { axis } = split;
    const lengthNow = (node: Layout): number => lengthOf(frames.get(node.id) as Rect, axis);

    const divided = (node: Split, length: number, wantedFirst: number, edges: [Edge, Edge]): Split => {
      const room = length - gapOf(axis);
      const first = fitFirst(node, room, wantedFirst);
      return {
        ...node,
        ratio: first / room,
        first: stretched(node.first, first, edges[0]),
        second: stretched(node.second, room - first, edges[1]),
      };
    };
    const stretched = (node: Layout, length: number, edge: Edge): Layout => {
      if (node.kind === 'pane') return node;
      if (node.axis !== axis) {
        return { ...node, first: stretched(node.first, length, edge), second: stretched(node.second, length, edge) };
      }
      const growth = edge === 'start' ? length - lengthNow(node) : 0;
      return divided(node, length, lengthNow(node.first) + growth, [edge, edge]);
    };
    return divided(split, lengthNow(split), lengthNow(split.first) + by, ['end', 'start']);
  });
}

/** The edge of a subtree that moves when it is stretched. */
type Edge = 'start' | 'end';

/** Gives panes even sizes along one axis, or both. */
export function equalized(layout: Layout, area: Size, only?: Axis): Layout {
  const even = (node: Layout, size: Size): Layout => {
    if (node.kind === 'pane') return node;
    const { axis } = node;
    const room = lengthOf(size, axis) - gapOf(axis);
    const paneLength = (lengthOf(size, axis) + gapOf(axis)) / paneCountAlong(node, axis) - gapOf(axis);
    const ratio = only && only !== axis ? node.ratio : spanOf(node.first, axis, paneLength) / room;
    const part = (length: number): Size =>
      axis === 'horizontal' ? { ...size, width: length } : { ...size, height: length };
    const length = Math.round(room * ratio);
    return { ...node, ratio, first: even(node.first, part(length)), second: even(node.second, part(room - length)) };
  };
  return even(layout, arrange(layout, area).frames.get(layout.id) as Rect);
}
