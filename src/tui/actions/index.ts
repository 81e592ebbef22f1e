import type { Action } from './action.ts';
import { agentActions } from './agents.ts';
import { arrangeActions } from './arrange.ts';
import { chooserActions } from './choosers.tsx';
import { copyActions } from './copy.ts';
import { generalActions } from './general.ts';
import { notificationActions } from './notifications.ts';
import { paneActions } from './panes.ts';
import { portActions } from './ports.ts';
import { resumeActions } from './resume.ts';
import { reviewActions } from './review.ts';
import { searchActions } from './search.ts';
import { sessionActions } from './session.ts';
import { sidebarActions } from './sidebar.ts';
import { tabActions } from './tabs.ts';
import { usageActions } from './usage.ts';
import { workspaceActions } from './workspaces.ts';
import { worktreeActions } from './worktrees.ts';

/** Keys, menus, the palette, the help and the manual all come from this table. */
export const actions: Action[] = [
  ...paneActions,
  ...arrangeActions,
  ...tabActions,
  ...workspaceActions,
  ...worktreeActions,
  ...chooserActions,
  ...agentActions,
  ...portActions,
  ...notificationActions,
  ...usageActions,
  ...resumeActions,
  ...reviewActions,
  ...copyActions,
  ...searchActions,
  ...sessionActions,
  ...generalActions,
  ...sidebarActions,
];
