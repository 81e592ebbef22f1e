import type {
  PaneShape,
  SurfaceShape,
  TreeSurfaceShape,
  WindowShape,
  WorkspaceShape,
} from '../../../protocol/methods/shapes.ts';
import { branchOf, portsOf, pullRequestOf } from '../../model/reports.ts';
import {
  firstIn,
  focusedSurface,
  type InPane,
  type InWorkspace,
  type Spot,
  selectedSurface,
  selectedWorkspace,
  surfacesOf,
  surfaceTitle,
  type Window,
  workspaceTitle,
} from '../../model/state.ts';
import type { Core } from '../core.ts';
import { pairOf } from './ids.ts';

/* The model's objects, in the shapes of the public API. */

export function describeWindow({ state, find, clients }: Core, window: Window): WindowShape {
  return {
    id: window.id,
    ref: window.ref,
    index: state.windows.indexOf(window),
    name: window.name,
    key: find.currentWindow === window,
    visible: clients.of(window).length > 0,
    workspace_count: window.workspaces.length,
    ...pairOf('selected_workspace', selectedWorkspace(window)),
  };
}

export function describeWorkspace(
  { state, terminals, fields }: Core,
  { window, workspace }: InWorkspace,
): WorkspaceShape {
  return fields.workspace.complete(workspace, {
    id: workspace.id,
    ref: workspace.ref,
    index: window.workspaces.indexOf(workspace),
    number: workspace.number,
    title: workspaceTitle(workspace),
    description: workspace.description,
    selected: window.selectedId === workspace.id,
    pinned: workspace.pinned,
    current_directory: terminals.directoryOf(focusedSurface(workspace)),
    custom_color: workspace.color,
    listening_ports: portsOf(surfacesOf(workspace)),
    branch: firstIn(workspace, branchOf)?.branch ?? null,
    pull_request: firstIn(workspace, pullRequestOf),
    unread_count: state.notifications.filter(({ workspaceId, isRead }) => !isRead && workspaceId === workspace.id)
      .length,
    parent_workspace_id: workspace.parentId,
    folded: workspace.folded,
    worktree_parent_workspace_id: workspace.worktreePath ? workspace.parentId : null,
  });
}

export function describePane({ workspace, pane }: InPane): PaneShape {
  return {
    id: pane.id,
    ref: pane.ref,
    index: workspace.panes.indexOf(pane),
    focused: workspace.focusedPaneId === pane.id,
    surface_ids: pane.surfaces.map(({ id }) => id),
    surface_refs: pane.surfaces.map(({ ref }) => ref),
    ...pairOf('selected_surface', selectedSurface(pane)),
    surface_count: pane.surfaces.length,
  };
}

export function describeSurface({ fields }: Core, { workspace, pane, surface }: Spot): SurfaceShape {
  return fields.surface.complete(surface, {
    id: surface.id,
    ref: surface.ref,
    index: surfacesOf(workspace).indexOf(surface),
    type: surface.type,
    title: surfaceTitle(surface),
    color: surface.color,
    pinned: surface.pinned,
    focused: focusedSurface(workspace) === surface,
    ...pairOf('pane', pane),
    index_in_pane: pane.surfaces.indexOf(surface),
    selected_in_pane: pane.selectedId === surface.id,
  });
}

export function describeTreeSurface(core: Core, spot: Spot): TreeSurfaceShape {
  const { terminals, fields } = core;
  const { pty, shell } = terminals.get(spot.surface.id) ?? {};
  return fields.treeSurface.complete(spot, {
    ...describeSurface(core, spot),
    selected: spot.pane.selectedId === spot.surface.id,
    tty: pty?.tty ?? null,
    pid: pty?.pid ?? null,
    current_directory: terminals.directoryOf(spot.surface),
    branch: branchOf(spot.surface)?.branch ?? null,
    pull_request: pullRequestOf(spot.surface),
    shell_state: shell?.state ?? 'unknown',
  });
}
