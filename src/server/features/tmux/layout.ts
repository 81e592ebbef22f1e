import { type Axis, clamp, type Rect, type Size } from '../../../base/geometry.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { LayoutName } from '../../../protocol/layout-names.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import { type Cell, numberOf } from '../../../protocol/tmux/snapshot.ts';
import type { Core } from '../../core/core.ts';
import {
  areaOf,
  arrange,
  gapOf,
  lengthOf,
  minPaneLength,
  type PanePlace,
  placePanes,
  TAB_ROW,
  withDividerMoved,
} from '../../model/arrange.ts';
import { newId } from '../../model/create.ts';
import type { SplitPlan } from '../../model/insert.ts';
import { type Layout, paneCountAlong, paneIdsOf, type Split, splitAtBorder, withSplit } from '../../model/layout.ts';
import { presetLayout } from '../../model/presets.ts';
import { byId, type InPane, type InWorkspace, selectedSurface } from '../../model/state.ts';
import { tmuxOption } from '../../model/tmux.ts';

/** To tmux, the tab row of a pane that lies below another is the line between them. */
const cellOfFrame = (frame: Rect): Rect =>
  frame.y === 0 ? frame : { ...frame, y: frame.y + TAB_ROW, height: frame.height - TAB_ROW };

export function cellsOf(at: InWorkspace): Cell {
  const { layout, panes } = at.workspace;
  const { frames } = arrange(layout, areaOf(at));
  const convert = (node: Layout): Cell => {
    const rect = cellOfFrame(frames.get(node.id) as Rect);
    if (node.kind === 'pane') return { ...rect, pane: numberOf(selectedSurface(byId(panes, node.id))) };
    const { axis } = node;
    const cells = [convert(node.first), convert(node.second)];
    return {
      ...rect,
      axis,
      cells: cells.flatMap((cell) => ('axis' in cell && cell.axis === axis ? cell.cells : cell)),
    };
  };
  return convert(layout);
}

/* Sizes by tmux's arithmetic, as ratios in our tree. */

const BOUNDLESS: Size = { width: 100_000, height: 100_000 };

/** `30%` of the whole, or a number of cells. */
const cellsIn = (size: string, whole: number): number =>
  size.endsWith('%') ? Math.floor((whole * Number.parseInt(size, 10)) / 100) : Number(size);

/**
 * Our least pane is larger than tmux's, and scripts fill a detached 80x24 session that a person then sees at full
 * size. So while nobody looks, panes may exceed the area as long as tmux would have had room for them.
 */
function fits(core: Core, at: InWorkspace, layout: Layout): boolean {
  const isSeen = core.clients.of(at.window).length > 0;
  return (['horizontal', 'vertical'] as const).every((axis) => {
    const count = paneCountAlong(layout, axis);
    const needed = isSeen ? count * (minPaneLength(axis) + gapOf(axis)) - gapOf(axis) : 2 * count - 1;
    return count === 1 || needed <= lengthOf(areaOf(at), axis);
  });
}

export function planTmuxSplit(
  core: Core,
  at: InPane,
  { axis, before, full, size }: ParsedParamsOf<'tmux.split'>,
  panesFreed = 0,
): SplitPlan {
  const { layout, panes } = at.workspace;
  const nodeId = full ? layout.id : at.pane.id;
  const frame = arrange(layout, areaOf(at)).frames.get(nodeId) as Rect;
  const length = lengthOf(cellOfFrame(frame), axis);
  const room = lengthOf(frame, axis) - gapOf(axis);
  const tabRow = axis === 'vertical' ? TAB_ROW : 0;
  const half = Math.floor((length + 1) / 2) - 1 + tabRow;
  const asked = size === undefined ? (before ? room - half : half) : cellsIn(size, length) + tabRow;
  const direction = axis === 'horizontal' ? (before ? 'left' : 'right') : before ? 'up' : 'down';
  const share = clamp(asked, 1, room - 1) / room;

  const max = core.settings.values['panes.max'];
  if (panes.length - panesFreed >= max)
    throw new ProgramaError('limit_reached', `no space for new pane: a workspace holds at most ${max} (panes.max)`);
  if (!fits(core, at, withSplit(layout, nodeId, { splitId: 'split', paneId: 'pane', direction, share })))
    throw new ProgramaError('limit_reached', 'no space for new pane');
  return { at, nodeId, direction, share };
}

/** The row or column of cells that a pane's divider on this axis belongs to. */
function lineAround(node: Layout, paneId: string, axis: Axis, enclosing?: Split): Split | undefined {
  if (node.kind === 'pane') return enclosing;
  const child = paneIdsOf(node.first).includes(paneId) ? node.first : node.second;
  if (node.axis !== axis) return lineAround(child, paneId, axis);
  return lineAround(child, paneId, axis, enclosing ?? node) ?? enclosing ?? node;
}

export function resizedLayout(at: InPane, { axis, by, to }: ParsedParamsOf<'tmux.resize_pane'>): Layout {
  const { workspace, pane } = at;
  const line = lineAround(workspace.layout, pane.id, axis);
  if (!line) return workspace.layout;
  const after = splitAtBorder(line, pane.id, axis === 'horizontal' ? 'right' : 'down');
  const split = after ?? (splitAtBorder(line, pane.id, axis === 'horizontal' ? 'left' : 'up') as Split);
  const { content } = placePanes(at)[workspace.panes.indexOf(pane)] as PanePlace;
  const change = to === undefined ? by : (to - lengthOf(content, axis)) * (after ? 1 : -1);
  return withDividerMoved(workspace.layout, areaOf(at), split.id, change);
}

/**
 * Our presets make frames even, and tmux's make cells even. A top cell includes its tab row, so the preset is made one
 * row taller, and then gives that row back.
 */
function evenInCells(layout: Layout, name: LayoutName, area: Size): Layout | undefined {
  const taller = { ...area, height: area.height + TAB_ROW };
  const preset = presetLayout(layout, name, taller, newId);
  if (!preset) return undefined;
  const { frames } = arrange(preset, taller);
  const heightOf = ({ id }: Layout): number => (frames.get(id) as Rect).height - TAB_ROW;
  const shortened = (node: Layout): Layout => {
    if (node.kind === 'pane') return node;
    const first = shortened(node.first);
    if (node.axis === 'horizontal') return { ...node, first, second: shortened(node.second) };
    return { ...node, first, ratio: heightOf(first) / heightOf(node) };
  };
  return shortened(preset);
}

/** Undefined if there is no room for it. */
export function namedLayout(core: Core, at: InWorkspace, name: LayoutName): Layout | undefined {
  const area = areaOf(at);
  const preset = (size: Size): Layout | undefined => evenInCells(at.workspace.layout, name, size);
  const layout = preset(area) ?? (preset(BOUNDLESS) as Layout);
  if (!fits(core, at, layout)) return undefined;
  if (layout.kind === 'pane' || !name.startsWith('main-')) return layout;

  const { axis } = layout;
  const shared = lengthOf(area, axis) - 1;
  const option = (which: string): number => {
    const size = tmuxOption(core.state, `${which}-pane-${axis === 'horizontal' ? 'width' : 'height'}`, at);
    return cellsIn(size, shared) || 0;
  };
  const main = Math.max(option('main'), option('other') ? shared - option('other') : 0);
  // Where tmux would leave the others a single cell, our own share is of more use.
  if (main < 1 || main + 1 >= shared) return layout;
  return { ...layout, ratio: main / (lengthOf(area, axis) - gapOf(axis)) };
}

const paneCountOf = (cell: Cell): number =>
  'pane' in cell ? 1 : cell.cells.reduce((sum, inner) => sum + paneCountOf(inner), 0);

/** The panes take the cells in order, at the proportions of those. Cells that are left over go. */
export function layoutOfCells(core: Core, at: InWorkspace, root: Cell): Layout {
  const waiting = paneIdsOf(at.workspace.layout);
  const count = paneCountOf(root);
  if (waiting.length > count)
    throw new ProgramaError('invalid_params', `have ${waiting.length} panes but need ${count}`);

  const convert = (cell: Cell, isAtTop: boolean): Layout | undefined => {
    if ('cells' in cell) return line(cell.cells, cell.axis, isAtTop);
    const id = waiting.shift();
    return id === undefined ? undefined : { kind: 'pane', id };
  };
  const line = ([head, ...rest]: Cell[], axis: Axis, isAtTop: boolean): Layout | undefined => {
    if (!head) return undefined;
    const first = convert(head, isAtTop);
    const second = line(rest, axis, isAtTop && axis === 'horizontal');
    if (!first || !second) return first;
    const firstLength = lengthOf(head, axis) + (axis === 'vertical' && !isAtTop ? TAB_ROW : 0);
    const restLength = rest.reduce((sum, cell) => sum + lengthOf(cell, axis) + 1, -gapOf(axis));
    return { kind: 'split', id: newId(), axis, ratio: firstLength / (firstLength + restLength), first, second };
  };
  const layout = convert(root, true) as Layout;
  if (!fits(core, at, layout)) throw new ProgramaError('limit_reached', 'no space for the layout');
  return layout;
}
