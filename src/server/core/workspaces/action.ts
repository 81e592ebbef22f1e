import { WORKSPACE_ACTIONS } from '../../../protocol/methods/workspace.ts';
import { checkPreviewable, labelActions, parseAction, required } from '../../model/actions.ts';
import { placeAmongSiblings, regroup, siblingsOf } from '../../model/nesting.ts';
import { markSeen } from '../../model/notifications.ts';
import { removeWorkspace } from '../../model/remove.ts';
import { surfacesOf, type Workspace, workspaceTitle } from '../../model/state.ts';
import { workspaceIds } from '../results/ids.ts';
import type { Handler } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';

export const runWorkspaceAction: Handler<'workspace.action'> = ({ core, state, find }, params) => {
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
  if (action === 'mark_read') markSeen(state, workspace);
  return result;
};
