import { homedir } from 'node:os';
import type { ClientState, LayoutView, TabView, WorkspaceView } from '../../protocol/client-events.ts';
import { areaOf, arrange, type PanePlace, placePanes } from '../model/arrange.ts';
import {
  focusedSurface,
  type InWorkspace,
  type Surface,
  selectedWorkspace,
  surfacesOf,
  surfaceTitle,
  type Window,
  type Workspace,
  workspaceTitle,
} from '../model/state.ts';
import type { Server } from '../server.ts';

/* The model, as an attached client needs it. */

function withTilde(path: string): string {
  const home = homedir();
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

function tabView(surface: Surface): TabView {
  const { id, color, pinned, unread, exitCode } = surface;
  return { id, title: surfaceTitle(surface), color, pinned, unread, exitCode };
}

function workspaceView(workspace: Workspace): WorkspaceView {
  const { id, number, description, color, pinned } = workspace;
  const surfaces = surfacesOf(workspace);
  return {
    id,
    number,
    title: workspaceTitle(workspace),
    description,
    color,
    pinned,
    unread: workspace.unread || surfaces.some(({ unread }) => unread),
    directory: withTilde(focusedSurface(workspace).directory),
    tabCount: surfaces.length,
  };
}

function layoutView(at: InWorkspace): LayoutView {
  const { panes, layout, focusedPaneId, zoomed } = at.workspace;
  const places = placePanes(at);
  return {
    panes: panes.map(({ id, surfaces, selectedId }, index) => {
      return { id, ...(places[index] as PanePlace), tabs: surfaces.map(tabView), selectedTabId: selectedId };
    }),
    dividers: arrange(layout, areaOf(at)).dividers,
    focusedPaneId,
    zoomed,
  };
}

export function clientState({ state, settings }: Server, window: Window): ClientState {
  return {
    window: { id: window.id, name: window.name },
    windows: state.windows.map(({ id, name }) => ({ id, name })),
    workspaces: window.workspaces.map(workspaceView),
    selectedWorkspaceId: window.selectedId,
    layout: layoutView({ window, workspace: selectedWorkspace(window) }),
    settings: settings.values,
    settingsWarnings: settings.warnings,
  };
}
