import { arrangeActions } from './core/actions/arrange.ts';
import { generalActions } from './core/actions/general.ts';
import { paneActions } from './core/actions/panes.ts';
import { sessionActions } from './core/actions/session.ts';
import { tabActions } from './core/actions/tabs.ts';
import { workspaceActions } from './core/actions/workspaces.ts';
import { type Action, type App, actionsOf, type Feature } from './core/app.ts';
import { agents } from './features/agents/index.ts';
import { choosers } from './features/choosers/index.tsx';
import { copyFeature } from './features/copy/index.ts';
import { help } from './features/help/index.tsx';
import { hintsFeature } from './features/hints/index.ts';
import { inboxFeature } from './features/inbox/index.ts';
import { dropTasks, landingFeature, landTasks } from './features/landing/index.tsx';
import { markdown } from './features/markdown/index.tsx';
import { notificationsFeature } from './features/notifications/index.ts';
import { paletteFeature } from './features/palette/index.ts';
import { ports } from './features/ports/index.tsx';
import { resume } from './features/resume/index.ts';
import { review } from './features/review/index.ts';
import { sidebarFeature } from './features/sidebar/index.ts';
import { startFeature } from './features/start/index.ts';
import { storage } from './features/storage/index.tsx';
import { tmuxFeature } from './features/tmux/index.ts';
import { usage } from './features/usage/index.tsx';
import { worktrees } from './features/worktrees/index.ts';
/**
 * Every feature, each handed what it needs. Within a group, the palette, the help and the manual list actions in this
 * order. Regions stack in it too, so the sidebar is last: it may lie over the others.
 */
export function startFeatures(app: App): Feature[] {
  const copy = copyFeature(app);
  const tmux = tmuxFeature(app, { copy });
  return [
    { actions: [...paneActions, ...arrangeActions, ...tabActions, ...workspaceActions] },
    worktrees,
    storage,
    choosers,
    startFeature(app),
    landingFeature(app),
    agents,
    inboxFeature(app, { review: review.openWorkspaceReview, land: landTasks, drop: dropTasks }),
    ports,
    notificationsFeature(app),
    usage,
    resume,
    review,
    markdown,
    // Before copy, whose views its labels lie over.
    hintsFeature(app, copy),
    // Before copy, so that a person's own bindings come before copy mode's keys.
    tmux,
    copy,
    paletteFeature({ tmux }),
    help,
    { actions: [...sessionActions, ...generalActions] },
    sidebarFeature(app, { agents, review }),
  ];
}

/** For the manual and for `import-tmux`, which have no client. A feature does not use the core until it is called. */
export const allActions = (): Action[] => actionsOf(startFeatures({} as App));
