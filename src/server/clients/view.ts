import type { Rect } from '../../base/geometry.ts';
import type { ClientState, LayoutView, TabView } from '../../protocol/client-events.ts';
import { agentView, waitingAgents } from '../agents/view.ts';
import { areaOf, arrange, hasRoomToSplit, type PanePlace, placePanes } from '../model/arrange.ts';
import {
  exitCodeOf,
  type InWorkspace,
  type Surface,
  selectedWorkspace,
  surfaceTitle,
  type Window,
} from '../model/state.ts';
import { isSynchronized } from '../panes/synchronized.ts';
import type { Server } from '../server.ts';
import { rowViews } from '../sidebar/view.ts';
import { clientSettings } from './settings.ts';

/* The model, as an attached client needs it. */

function revisionOf({ documents, reviews }: Server, surface: Surface): number {
  if (surface.type === 'terminal') return 0;
  return (surface.type === 'review' ? reviews.of(surface) : documents.of(surface)).revision;
}

function tabView(server: Server, surface: Surface): TabView {
  const { state } = server;
  const { id, type, color, pinned } = surface;
  const unread = surface.unread || state.notifications.some(({ surfaceId, isRead }) => surfaceId === id && !isRead);
  return {
    id,
    type,
    revision: revisionOf(server, surface),
    title: surfaceTitle(surface),
    color,
    pinned,
    unread,
    progress: surface.reports.progress,
    exitCode: exitCodeOf(surface),
    agent: agentView(surface),
  };
}

function layoutView(server: Server, at: InWorkspace): LayoutView {
  const { panes, layout, focusedPaneId, zoomed } = at.workspace;
  const places = placePanes(at);
  const { frames, dividers } = arrange(layout, areaOf(at));
  return {
    panes: panes.map((pane, index) => {
      const { id, surfaces, selectedId } = pane;
      const synchronized = isSynchronized(server.state, { ...at, pane });
      const tabs = surfaces.map((surface) => tabView(server, surface));
      const frame = frames.get(id) as Rect;
      const hasRoom = { horizontal: hasRoomToSplit(frame, 'horizontal'), vertical: hasRoomToSplit(frame, 'vertical') };
      return { id, ...(places[index] as PanePlace), tabs, selectedTabId: selectedId, hasRoom, synchronized };
    }),
    dividers,
    focusedPaneId,
    zoomed,
  };
}

export function clientState(server: Server, window: Window): ClientState {
  const { state, ports, settings, storage } = server;
  const { notifications } = state;
  return {
    window: { id: window.id, name: window.name },
    windows: state.windows.map(({ id, name }) => ({ id, name })),
    workspaces: rowViews(state, window.workspaces),
    selectedWorkspaceId: window.selectedId,
    layout: layoutView(server, { window, workspace: selectedWorkspace(window) }),
    notifications: {
      count: notifications.length,
      unreadCount: notifications.filter(({ isRead }) => !isRead).length,
      latestId: notifications[0]?.id ?? null,
    },
    ports: ports.summary,
    waitingAgents: waitingAgents(state),
    storage: storage.view,
    settings: clientSettings(server, window),
    settingsWarnings: settings.warnings,
    bindingLines: settings.bindingLines,
  };
}
