import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { WORKSPACE_ACTIONS } from '../../../protocol/methods/workspace.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { checkPreviewable, labelActions, parseAction, required } from '../../model/actions.ts';
import { areaOf, equalized } from '../../model/arrange.ts';
import type { Target } from '../../model/find.ts';
import { moveWorkspace } from '../../model/insert.ts';
import { hasSplit } from '../../model/layout.ts';
import {
  isFoldedAway,
  numberInOrder,
  placeAmongSiblings,
  placeWorkspace,
  regroup,
  siblingsOf,
} from '../../model/nesting.ts';
import { markSeen } from '../../model/notifications.ts';
import { indexFor, requireExactlyOne } from '../../model/order.ts';
import { removeWorkspace } from '../../model/remove.ts';
import type { InWorkspace, Window, Workspace } from '../../model/state.ts';
import { isTerminal, selectedWorkspace, surfacesOf, workspaceTitle } from '../../model/state.ts';
import { describeWorkspace } from '../results/describe.ts';
import { allIds, pairOf, windowIds, workspaceIds } from '../results/ids.ts';
import type { FocusContext, Handler, Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { openWorkspace, typeFirstCommand } from '../surfaces/open.ts';

const runWorkspaceAction: Handler<'workspace.action'> = ({ core, state, find }, params) => {
  const action = parseAction(params.action, WORKSPACE_ACTIONS);
  checkPreviewable(action, params);
  const at = find.workspace(params);
  const { window, workspace } = at;
  const { workspaces } = window;
  const index = workspaces.indexOf(workspace);
  const siblings = siblingsOf(at);
  const place = siblings.indexOf(workspace);

  const describe = (description: string | null): { description: string | null } => {
    workspace.description = description;
    return { description };
  };
  const move = (to: number): { index: number } => ({ index: placeAmongSiblings(at, to) });
  let closing: Workspace[] = [];
  const close = (others: Workspace[]): { closed: number } => {
    closing = others.filter((other) => other !== workspace && !other.pinned);
    return { closed: closing.length };
  };

  const actions = {
    ...labelActions(siblings, workspace, params, workspaceTitle),
    set_description: () => describe(required(params.description?.trim() || undefined, 'description')),
    clear_description: () => describe(null),
    move_up: () => move(place - 1),
    move_down: () => move(place + 1),
    move_top: () => move(0),
    close_others: () => close(workspaces),
    close_above: () => close(workspaces.slice(0, index)),
    close_below: () => close(workspaces.slice(index)),
  };
  const result = { ...workspaceIds(at), action, ...actions[action]() };
  if (params.dry_run) return previewEnding(core, closing.flatMap(surfacesOf), result);
  for (const other of closing) removeWorkspace(state, { window, workspace: other });
  if (action === 'pin' || action === 'unpin') regroup(window);
  if (/^(pin|unpin|move_)/.test(action)) numberInOrder(window);
  if (action === 'mark_read') markSeen(state, workspace);
  return result;
};

/** The reply waits this long for a command to be typed, so that what the caller sends next comes after it. */
const TYPING_WAIT_MS = 5000;

/** Refuses to close a pinned workspace, or to close a window along with its last one unasked. */
export function checkClosable({ window, workspace }: InWorkspace, cascade: boolean): void {
  if (workspace.pinned) throw new ProgramaError('protected', `${workspace.ref} is pinned: unpin it first`);
  if (window.workspaces.length === 1 && !cascade) {
    throw new ProgramaError('invalid_state', `${workspace.ref} is the last in its window: pass cascade to close both`);
  }
}

function select({ focus }: FocusContext, at: InWorkspace): ReturnType<typeof workspaceIds> {
  focus.workspace(at);
  return workspaceIds(at);
}

function selectNeighbour(step: 1 | -1): (context: FocusContext, target: Target) => ReturnType<typeof select> {
  return (context, target) => {
    const window = context.find.window(target);
    const selected = selectedWorkspace(window, context.find.viewOf(window));
    const workspaces = window.workspaces.filter(
      (workspace) => workspace === selected || !isFoldedAway({ window, workspace }),
    );
    const index = (workspaces.indexOf(selected) + step) % workspaces.length;
    return select(context, { window, workspace: workspaces.at(index) as Workspace });
  };
}

export const workspaceHandlers = {
  'workspace.list': ({ core, find }, target) => {
    core.hooks.emit('reportsRead');
    const window = find.window(target);
    const { items, nextOffset } = pageOf(window.workspaces, target);
    const workspaces = items.map((workspace) => describeWorkspace(core, { window, workspace }));
    return { ...windowIds(window), workspaces, nextOffset };
  },

  'workspace.current': ({ core, find }, target) => {
    const window = find.window(target);
    const at = { window, workspace: selectedWorkspace(window, find.viewOf(window)) };
    return { ...workspaceIds(at), workspace: describeWorkspace(core, at) };
  },

  'workspace.create': ({ core }, params) => {
    const { spot, warning } = openWorkspace(core, params);
    const result = { ...allIds(spot), warning };
    if (!params.typed_command || !isTerminal(spot.surface)) return result;
    core.settle();
    const typed = typeFirstCommand(core, spot.surface, params.typed_command);
    return Promise.race([typed, delay(TYPING_WAIT_MS)]).then(() => result);
  },

  'workspace.select': (context, target) => select(context, context.find.workspace(target)),
  'workspace.next': selectNeighbour(1),
  'workspace.previous': selectNeighbour(-1),

  'workspace.last': (context, target) => {
    const { previousId } = context.find.viewOf(context.find.window(target));
    if (!previousId) throw new ProgramaError('not_found', 'no workspace was selected before this one');
    return select(context, context.find.workspace({ workspace_id: previousId }));
  },

  'workspace.close': ({ core, state, find }, params) => {
    const at = find.workspace(params);
    checkClosable(at, params.cascade);
    if (params.dry_run) return previewEnding(core, surfacesOf(at.workspace), workspaceIds(at));
    removeWorkspace(state, at);
    return workspaceIds(at);
  },

  'workspace.rename': ({ find }, params) => {
    const at = find.workspace(params);
    at.workspace.customTitle = params.title;
    return { ...workspaceIds(at), title: params.title };
  },

  'workspace.reorder': ({ find }, params) => {
    const { index, before_workspace_id, after_workspace_id } = params;
    requireExactlyOne({ index, before_workspace_id, after_workspace_id });
    const at = find.workspace(params);
    const { window, workspace } = at;
    const anchor = (workspace_id: string | undefined): Workspace | undefined =>
      workspace_id ? find.workspace({ workspace_id, window_id: window.ref }).workspace : undefined;
    const position = { index, before: anchor(before_workspace_id), after: anchor(after_workspace_id) };
    const placed = placeWorkspace(at, indexFor(window.workspaces, workspace, position));
    numberInOrder(window);
    return { ...workspaceIds(at), index: placed };
  },

  'workspace.move_to_window': ({ state, find }, { workspace_id, window_id }) => {
    const from = find.workspace({ workspace_id });
    const window: Window = find.window({ window_id });
    moveWorkspace(state, from, window);
    return workspaceIds({ window, workspace: from.workspace });
  },

  'workspace.equalize_splits': ({ find }, params) => {
    const at = find.workspace(params);
    const { workspace } = at;
    workspace.layout = equalized(workspace.layout, areaOf(at), params.orientation);
    return { ...pairOf('workspace', workspace), equalized: hasSplit(workspace.layout, params.orientation) };
  },

  'workspace.action': runWorkspaceAction,
} satisfies Handlers;
