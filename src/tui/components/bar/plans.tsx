import type { App } from '../../ui/app.ts';
import { fixedAt, type RegionPlan } from '../../ui/regions.tsx';
import { WorkspaceBar } from './workspace-bar.tsx';

export function barPlans({ session, state, chrome, keyboard }: App): RegionPlan[] {
  const { bar } = session.areas;
  if (!bar) return [];
  const entries = chrome.sidebar.rows.map(({ workspace: { id, number, title, color, unread, unreadCount } }) => ({
    id,
    number,
    title,
    color,
    unread,
    unreadCount,
  }));
  const landing = chrome.drag?.landing;
  const look = {
    width: bar.width,
    windowName: state.window.name,
    selectedId: state.selectedWorkspaceId,
    litId: landing?.kind === 'workspace' ? landing.id : chrome.flashingOutOfSight,
    hostFocused: chrome.hostFocused,
    helpKeys: keyboard.hintFor('help.keys'),
  };
  const content = <WorkspaceBar {...look} entries={entries} unreadCount={state.notifications.unreadCount} />;
  return [{ key: 'bar', content, essence: JSON.stringify([look, entries.map(({ id }) => id)]), ...fixedAt(bar) }];
}
