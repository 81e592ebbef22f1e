import type { PaneView } from '../../protocol/client-events.ts';
import { NoticeBox } from '../components/notice-box.tsx';
import { prefixHintPlans } from '../components/prefix-hint.tsx';
import { Sidebar } from '../components/sidebar.tsx';
import { TabRow } from '../components/tab-row.tsx';
import { WorkspaceBar } from '../components/workspace-bar.tsx';
import { historyBadgePlan } from '../copy/badge.tsx';
import type { App } from './app.ts';
import { placeWithin } from './popups.ts';
import { fixedAt, type RegionPlan } from './regions.tsx';

const NOTICE_WIDTH = 56;

/* Which regions there are, where, and with what data. */

function tabRowPlan({ session, state, notices }: App, pane: PaneView): RegionPlan[] {
  const rect = session.onHost({ ...pane.frame, height: pane.content.y - pane.frame.y });
  if (rect.width === 0 || rect.height === 0) return [];
  const { layout } = state;
  const content = (
    <TabRow
      paneId={pane.id}
      tabs={pane.tabs}
      selectedTabId={pane.selectedTabId}
      focused={pane.id === layout.focusedPaneId}
      zoomed={layout.zoomed}
      flashing={notices.flashingPaneId === pane.id}
    />
  );
  return [{ key: `tabs-${pane.id}`, content, ...fixedAt(rect) }];
}

/** The regions that share the screen with the panes. */
export function chromePlans(app: App): RegionPlan[] {
  const { session, state, keyboard } = app;
  const { sidebar, bar } = session.areas;
  const list = {
    windowName: state.window.name,
    workspaces: state.workspaces,
    selectedId: state.selectedWorkspaceId,
    prefix: keyboard.prefix,
  };
  return [
    ...session.visiblePanes.flatMap((pane) => tabRowPlan(app, pane)),
    ...session.visiblePanes.flatMap((pane) => historyBadgePlan(app, pane)),
    ...(sidebar
      ? [{ key: 'sidebar', content: <Sidebar {...list} height={sidebar.height} />, ...fixedAt(sidebar) }]
      : []),
    ...(bar ? [{ key: 'bar', content: <WorkspaceBar {...list} />, ...fixedAt(bar) }] : []),
  ];
}

/** The regions that float over them, bottom first. */
export function floatingPlans(app: App): RegionPlan[] {
  const { session, popups, notices } = app;
  const screen = session.host.size;
  const plans = [...prefixHintPlans(app), ...popups.plans(screen)];
  if (notices.current) {
    plans.push({
      key: 'notice',
      content: <NoticeBox {...notices.current} />,
      width: Math.min(NOTICE_WIDTH, screen.width),
      place: (size) => placeWithin(screen, size, { x: screen.width - size.width - 1, y: 1 }),
    });
  }
  return plans;
}
