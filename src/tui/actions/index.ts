import type { Action } from './action.ts';
import { copyActions } from './copy.ts';
import { paneActions } from './panes.ts';
import { sessionActions } from './session.ts';
import { tabActions } from './tabs.ts';
import { workspaceActions } from './workspaces.ts';

export const actions: Action[] = [
  ...paneActions,
  ...tabActions,
  ...workspaceActions,
  ...copyActions,
  ...sessionActions,
];

export function actionForKey(name: string): Action | undefined {
  return actions.find(({ keys }) => keys.includes(name));
}

export function actionById(id: string): Action {
  const action = actions.find((candidate) => candidate.id === id);
  if (!action) throw new Error(`There is no action ${id}`);
  return action;
}
