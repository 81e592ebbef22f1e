import type { App } from '../../ui/app.ts';
import { fixedAt, type RegionPlan } from '../../ui/regions.tsx';
import { askingCount } from '../agents/asking.ts';
import { WorkspaceBar } from './workspace-bar.tsx';

export function barPlans({ session, state, windowLabel, chrome, keyboard }: App): RegionPlan[] {
  const { bar } = session.areas;
  if (!bar) return [];
  const entries = chrome.sidebar.rows.map(
    ({ workspace: { id, number, title, color, unread, unreadCount, agent } }) => ({
      id,
      number,
      title,
      color,
      unread,
      unreadCount,
      agent: agent && { provider: agent.provider, state: agent.state, stale: agent.stale },
    }),
  );
  const landing = chrome.drag?.landing;
  const look = {
    width: bar.width,
    windowName: windowLabel,
    selectedId: state.selectedWorkspaceId,
    litId: landing?.kind === 'workspace' ? landing.id : chrome.flashingOutOfSight,
    hostFocused: chrome.hostFocused,
    helpKeys: keyboard.hintFor('help.keys'),
  };
  const content = (
    <WorkspaceBar
      {...look}
      entries={entries}
      asking={askingCount(state)}
      portCount={state.ports.count}
      unreadCount={state.notifications.unreadCount}
    />
  );
  return [{ key: 'bar', content, essence: JSON.stringify([look, entries.map(({ id }) => id)]), ...fixedAt(bar) }];
}
