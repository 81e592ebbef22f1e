import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { areaOf, equalized } from '../../model/arrange.ts';
import type { Target } from '../../model/find.ts';
import { moveWorkspace } from '../../model/insert.ts';
import { hasSplit } from '../../model/layout.ts';
import { isFoldedAway, placeWorkspace } from '../../model/nesting.ts';
import { indexFor, requireExactlyOne } from '../../model/order.ts';
import { removeWorkspace } from '../../model/remove.ts';
import {
  type InWorkspace,
  isTerminal,
  selectedWorkspace,
  surfacesOf,
  type Window,
  type Workspace,
} from '../../model/state.ts';
import { describeWorkspace } from '../results/describe.ts';
import { allIds, pairOf, windowIds, workspaceIds } from '../results/ids.ts';
import type { FocusContext, Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { openWorkspace, typeFirstCommand } from '../surfaces/open.ts';
import { runWorkspaceAction } from './action.ts';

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
    const selected = selectedWorkspace(window);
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
    const at = { window, workspace: selectedWorkspace(window) };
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
    const { previousId } = context.find.window(target);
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
    return {
      ...workspaceIds(at),
      index: placeWorkspace(at, indexFor(window.workspaces, workspace, position)),
    };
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
