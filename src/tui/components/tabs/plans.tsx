import type { PaneView } from '../../../protocol/client-events.ts';
import { PINNED_TAB, splitObstacle } from '../../actions/obstacles.ts';
import { needsTwoPanes } from '../../actions/panes.ts';
import type { App } from '../../ui/app.ts';
import { selectedTab } from '../../ui/bodies.ts';
import { fixedAt, type RegionPlan } from '../../ui/regions.tsx';
import { TabRow } from './tab-row.tsx';

export function tabRowPlans(app: App, pane: PaneView): RegionPlan[] {
  const { session, state, chrome } = app;
  const rect = session.onHost({ ...pane.frame, height: pane.content.y - pane.frame.y });
  if (rect.width === 0 || rect.height === 0) return [];
  const landing = chrome.drag?.landing;
  const look = {
    width: rect.width,
    focused: pane.id === state.layout.focusedPaneId,
    zoomed: state.layout.zoomed,
    synchronized: pane.synchronized,
    minimal: state.settings['app.minimalMode'],
    flashing: chrome.flashing?.paneId === pane.id,
    obstacles: {
      'pane.splitRight': splitObstacle(app, pane, 'horizontal'),
      'pane.splitDown': splitObstacle(app, pane, 'vertical'),
      'pane.zoom': needsTwoPanes(app),
      'tab.close': selectedTab(pane).pinned ? PINNED_TAB : undefined,
    },
    landingIndex: landing?.kind === 'tabs' && landing.paneId === pane.id ? landing.index : undefined,
  };
  const essence = JSON.stringify([look, pane.selectedTabId, pane.tabs.map(({ id }) => id)]);
  return [{ key: `tabs-${pane.id}`, content: <TabRow pane={pane} {...look} />, essence, ...fixedAt(rect) }];
}
