import type { Rect } from '../../../base/geometry.ts';
import type { ClientState, LayoutView, TabView } from '../../../protocol/client-events.ts';
import { agentView, waitingAgents } from '../../features/agents/view.ts';
import { areaOf, arrange, hasRoomToSplit, type PanePlace, placePanes } from '../../model/arrange.ts';
import {
  exitCodeOf,
  type InWorkspace,
  type Surface,
  selectedWorkspace,
  surfaceTitle,
  type Window,
} from '../../model/state.ts';
import type { Core } from '../core.ts';
import { isSynchronized } from '../panes/synchronized.ts';
import { rowViews } from './rows.ts';
import { clientSettings } from './settings.ts';

/* The model, as an attached client needs it. */

function revisionOf({ documents, reviews }: Core, surface: Surface): number {
  if (surface.type === 'terminal') return 0;
  return (surface.type === 'review' ? reviews.of(surface) : documents.of(surface)).revision;
}

function tabView(core: Core, surface: Surface): TabView {
  const { state } = core;
  const { id, type, color, pinned } = surface;
  const unread = surface.unread || state.notifications.some(({ surfaceId, isRead }) => surfaceId === id && !isRead);
  return {
    id,
    type,
    revision: revisionOf(core, surface),
    title: surfaceTitle(surface),
    color,
    pinned,
    unread,
    progress: surface.reports.progress,
    exitCode: exitCodeOf(surface),
    agent: agentView(surface),
  };
}

function layoutView(core: Core, at: InWorkspace): LayoutView {
  const { panes, layout, focusedPaneId, zoomed } = at.workspace;
  const places = placePanes(at);
  const { frames, dividers } = arrange(layout, areaOf(at));
  return {
    panes: panes.map((pane, index) => {
      const { id, surfaces, selectedId } = pane;
      const synchronized = isSynchronized(core.state, { ...at, pane });
      const tabs = surfaces.map((surface) => tabView(core, surface));
      const frame = frames.get(id) as Rect;
      const hasRoom = { horizontal: hasRoomToSplit(frame, 'horizontal'), vertical: hasRoomToSplit(frame, 'vertical') };
      return { id, ...(places[index] as PanePlace), tabs, selectedTabId: selectedId, hasRoom, synchronized };
    }),
    dividers,
    focusedPaneId,
    zoomed,
  };
}

export function clientState(core: Core, window: Window): ClientState {
  const { state, ports, settings, storage } = core;
  const { notifications } = state;
  return {
    window: { id: window.id, name: window.name },
    windows: state.windows.map(({ id, name }) => ({ id, name })),
    workspaces: rowViews(state, window.workspaces),
    selectedWorkspaceId: window.selectedId,
    layout: layoutView(core, { window, workspace: selectedWorkspace(window) }),
    notifications: {
      count: notifications.length,
      unreadCount: notifications.filter(({ isRead }) => !isRead).length,
      latestId: notifications[0]?.id ?? null,
    },
    ports: ports.summary,
    waitingAgents: waitingAgents(state),
    storage: storage.view,
    settings: clientSettings(core, window),
    settingsWarnings: settings.warnings,
    bindingLines: settings.bindingLines,
  };
}
