import { type App, type Feature, inGroup } from '../../core/app.ts';
import { hasRoomForSidebar, sidebarWidth } from '../../core/areas.ts';
import { enterSidebar } from './keys.tsx';
import { sidebarPlans } from './plans.tsx';
import { type Linked, SidebarState } from './state.ts';
import { barPlans } from './workspace-bar.tsx';

const RESIZE_CELLS = 4;

/** On a narrow screen, or with tmux's `status off`, it has no place of its own, and opens over the panes. */
function toggle(app: App, sidebar: SidebarState): void {
  const { session } = app;
  if (sidebar.hasKeys) sidebar.leave();
  else if (hasRoomForSidebar(session.host.size) && !app.state.tmux?.hidesStatus)
    session.setPreferences({ sidebarHidden: !session.preferences.sidebarHidden });
  else enterSidebar(app, sidebar);
}

function resize({ session }: App, cells: number): void {
  const { size } = session.host;
  const wanted = sidebarWidth(size, session.preferences) + cells;
  session.setPreferences({ sidebarWidth: sidebarWidth(size, { sidebarWidth: wanted }) });
}

/** The list of workspaces, and the one-line bar that stands in for it. */
export function sidebarFeature(app: App, linked: Linked): Feature {
  const sidebar = new SidebarState(app, linked);
  return {
    actions: inGroup('General', [
      { id: 'sidebar.toggle', title: 'Sidebar on or off', keys: ['b'], run: () => toggle(app, sidebar) },
      { id: 'sidebar.focus', title: 'Move into the sidebar', keys: ['B'], run: () => enterSidebar(app, sidebar) },
      { id: 'sidebar.widen', title: 'Widen the sidebar', run: () => resize(app, RESIZE_CELLS) },
      { id: 'sidebar.narrow', title: 'Narrow the sidebar', run: () => resize(app, -RESIZE_CELLS) },
    ]),
    regions: () => [...barPlans(app, sidebar), ...sidebarPlans(app, sidebar)],
  };
}
