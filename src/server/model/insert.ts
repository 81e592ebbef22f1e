import { axisOf, type Direction, type Rect } from '../../base/geometry.ts';
import { hasCode, ProgramaError } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import { areaOf, arrange, gapOf, hasRoomToSplit, lengthOf, MIN_PANE_TEXT, TAB_ROW } from './arrange.ts';
import { lowestFree, newId, newPane } from './create.ts';
import { paneIdsOf, withSplit } from './layout.ts';
import { familyOf, numberInOrder, placeNew, placeWorkspace } from './nesting.ts';
import { indexFor, type Position, placeAt } from './order.ts';
import { removeSurface, removeWorkspace } from './remove.ts';
import type { InPane, InWorkspace, Spot, State, Surface, Window, Workspace } from './state.ts';
import { byId, selectedWorkspace } from './state.ts';

/* Putting things into the tree. They always arrive in the background. */

export function insertWorkspace(
  window: Window,
  workspace: Workspace,
  placement: Settings['app.newWorkspacePlacement'],
): void {
  const { workspaces } = window;
  const indexes = { top: 0, end: workspaces.length, afterCurrent: workspaces.indexOf(selectedWorkspace(window)) + 1 };
  const taken = workspaces.map(({ number }) => number);
  workspaces.push(workspace);
  if (placement === 'byNumber') {
    placeNew({ window, workspace });
  } else {
    workspace.number = lowestFree(taken, placement === 'end' ? Math.max(...taken) : window.firstNumber);
    placeWorkspace({ window, workspace }, indexes[placement]);
    if (placement !== 'end') numberInOrder(window);
  }
}

/** Those nested under it go along. */
export function moveWorkspace(state: State, from: InWorkspace, window: Window): void {
  if (window === from.window) return;
  const family = familyOf(from);
  // Children first, so that none is left without its parent on the way.
  for (const workspace of family.toReversed()) removeWorkspace(state, { window: from.window, workspace });
  from.workspace.parentId = null;
  for (const workspace of family) insertWorkspace(window, workspace, 'end');
}

export function moveSurface(state: State, from: Spot, to: InPane, position: Position<Surface> = {}): Spot {
  const { surface } = from;
  const index = indexFor(to.pane.surfaces, surface, position);
  if (from.pane !== to.pane) removeSurface(state, from);
  placeAt(to.pane.surfaces, surface, index);
  return { ...to, surface };
}

export interface SplitPlan {
  at: InPane;
  /** The pane or split that is divided. Default: that pane. */
  nodeId?: string;
  direction: Direction;
  share: number;
}

const DIRECTIONS = { l: 'left', r: 'right', u: 'up', d: 'down' } as const;

/** Checks that a pane can be split, before anything is made. `size` is the new pane's, in cells or as "30%". */
export function planSplit(
  at: InPane,
  { direction: word, size = '50%' }: { direction: string; size?: number | string },
  maxPanes: number,
): SplitPlan {
  const refuse = (why: string): ProgramaError => new ProgramaError('limit_reached', why, { max_panes: maxPanes });
  if (at.workspace.panes.length >= maxPanes) throw refuse(`a workspace holds at most ${maxPanes} panes (panes.max)`);

  const direction = DIRECTIONS[word[0] as keyof typeof DIRECTIONS];
  const axis = axisOf(direction);
  const frame = arrange(at.workspace.layout, areaOf(at)).frames.get(at.pane.id) as Rect;
  const room = lengthOf(frame, axis) - gapOf(axis);
  const amount = Number.parseInt(String(size), 10);
  const length = String(size).endsWith('%')
    ? Math.floor((room * amount) / 100)
    : amount + (axis === 'vertical' ? TAB_ROW : 0);
  if (!hasRoomToSplit(frame, axis, length)) {
    throw refuse(`no space for new pane: each needs ${MIN_PANE_TEXT}`);
  }
  // An even split stays even when the window grows.
  return { at, direction, share: size === '50%' ? 0.5 : length / room };
}

export function insertSplit(
  state: State,
  { at, nodeId = at.pane.id, direction, share }: SplitPlan,
  surface: Surface,
): Spot {
  const { window, workspace } = at;
  const pane = newPane(state, surface);
  const panes = [...workspace.panes, pane];
  workspace.layout = withSplit(workspace.layout, nodeId, { splitId: newId(), paneId: pane.id, direction, share });
  workspace.panes = paneIdsOf(workspace.layout).map((id) => byId(panes, id));
  return { window, workspace, pane, surface };
}

/** Splits `at` for a surface of another workspace. Undefined if there is no room. */
export function moveToOwnPane(state: State, from: Spot, at: InPane, maxPanes: number): Spot | undefined {
  for (const direction of ['right', 'down']) {
    try {
      const plan = planSplit(at, { direction }, maxPanes);
      removeSurface(state, from);
      return insertSplit(state, plan, from.surface);
    } catch (error) {
      if (!hasCode(error, 'limit_reached')) throw error;
    }
  }
  return undefined;
}
