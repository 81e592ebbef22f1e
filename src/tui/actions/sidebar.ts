import { hasRoomForSidebar, sidebarWidth } from '../areas.ts';
import type { App } from '../ui/app.ts';
import type { Action } from './action.ts';

const RESIZE_CELLS = 4;

/** On a narrow screen it has no place of its own, and opens over the panes. */
function toggle({ session, chrome }: App): void {
  if (chrome.sidebar.hasKeys) chrome.sidebar.leave();
  else if (hasRoomForSidebar(session.host.size))
    session.setPreferences({ sidebarHidden: !session.preferences.sidebarHidden });
  else chrome.sidebar.enter();
}

function resize({ session }: App, cells: number): void {
  const { size } = session.host;
  const wanted = sidebarWidth(size, session.preferences) + cells;
  session.setPreferences({ sidebarWidth: sidebarWidth(size, { sidebarWidth: wanted }) });
}

export const sidebarActions: Action[] = [
  { id: 'sidebar.toggle', title: 'Sidebar on or off', group: 'General', keys: ['b'], run: toggle },
  {
    id: 'sidebar.focus',
    title: 'Move into the sidebar',
    group: 'General',
    keys: ['B'],
    run: ({ chrome }) => chrome.sidebar.enter(),
  },
  {
    id: 'sidebar.widen',
    title: 'Widen the sidebar',
    group: 'General',
    keys: [],
    run: (app) => resize(app, RESIZE_CELLS),
  },
  {
    id: 'sidebar.narrow',
    title: 'Narrow the sidebar',
    group: 'General',
    keys: [],
    run: (app) => resize(app, -RESIZE_CELLS),
  },
];
