import type { TabView } from '../../protocol/client-events.ts';
import { confirm } from '../components/confirm.tsx';
import type { App } from '../ui/app.ts';
import { type Action, neighbour } from './action.ts';

export async function newTab(app: App, pane_id: string): Promise<void> {
  const { surface_id } = await app.call('surface.create', { pane_id });
  await app.call('surface.focus', { surface_id });
}

export function closeTab(app: App, { id, title }: TabView): void {
  confirm(app, `Close the tab "${title}"?`, () => app.call('surface.close', { surface_id: id, cascade: true }));
}

function tabAt({ session }: App, step: number): TabView {
  return neighbour(session.focusedPane.tabs, session.focusedPane.selectedTabId, step);
}

const selectTab = (app: App, step: number): unknown => app.call('surface.focus', { surface_id: tabAt(app, step).id });

export const tabActions: Action[] = [
  {
    id: 'tab.new',
    title: 'New tab',
    group: 'Tabs',
    keys: ['t'],
    run: (app) => newTab(app, app.state.layout.focusedPaneId),
  },
  { id: 'tab.next', title: 'Next tab', group: 'Tabs', keys: ['Tab'], run: (app) => selectTab(app, 1) },
  { id: 'tab.previous', title: 'Previous tab', group: 'Tabs', keys: ['S-Tab'], run: (app) => selectTab(app, -1) },
  { id: 'tab.close', title: 'Close the tab', group: 'Tabs', keys: ['x'], run: (app) => closeTab(app, tabAt(app, 0)) },
];
