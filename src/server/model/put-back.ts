import { lowestFree } from './create.ts';
import { paneIdsOf } from './layout.ts';
import { freeName } from './merge.ts';
import { regroup } from './nesting.ts';
import { placeAt } from './order.ts';
import type { InWorkspace, Pane, Spot, State, Workspace } from './state.ts';
import { allSpots, emptyState, focusedPane } from './state.ts';

/* Models for the disk, which hold things that have left the live one. */

/** A surface with all that its removal can take away or change. */
export interface Departure {
  /** Copies, each of which is emptied of its children. */
  spot: Spot;
  indexes: { window: number; workspace: number; pane: number; surface: number };
  nestedIds: string[];
}

/** Call it before the surface is removed. */
export function departureOf(state: State, { window, workspace, pane, surface }: Spot): Departure {
  const spot = {
    window: { ...window, workspaces: [] },
    workspace: { ...workspace, panes: [] },
    pane: { ...pane, surfaces: [] },
    surface,
  };
  const indexes = {
    window: state.windows.indexOf(window),
    workspace: window.workspaces.indexOf(workspace),
    pane: workspace.panes.indexOf(pane),
    surface: pane.surfaces.indexOf(surface),
  };
  const nestedIds = window.workspaces.filter(({ parentId }) => parentId === workspace.id).map(({ id }) => id);
  return { spot: structuredClone(spot), indexes, nestedIds };
}

function onlyPane(pane: Pane): Partial<Workspace> {
  const { id } = pane;
  return { panes: [pane], layout: { kind: 'pane', id }, focusedPaneId: id, previousPaneId: null, zoomed: false };
}

function putBack(state: State, { spot, indexes, nestedIds }: Departure): void {
  const { window, workspace, pane, surface } = spot;
  const spots = allSpots(state);
  const samePane = spots.find((each) => each.pane.id === pane.id)?.pane;
  if (samePane) {
    placeAt(samePane.surfaces, surface, indexes.surface);
    if (pane.selectedId === surface.id) samePane.selectedId = surface.id;
    return;
  }
  Object.assign(pane, { surfaces: [surface], selectedId: surface.id });

  const sameWorkspace = spots.find((each) => each.workspace.id === workspace.id)?.workspace;
  if (sameWorkspace) {
    const { layout, focusedPaneId, previousPaneId, zoomed } = workspace;
    const others = paneIdsOf(layout).filter((id) => id !== pane.id);
    // Where the panes have been rearranged since, it becomes a tab.
    if (others.join() !== paneIdsOf(sameWorkspace.layout).join())
      placeAt(focusedPane(sameWorkspace).surfaces, surface, Number.POSITIVE_INFINITY);
    else
      Object.assign(sameWorkspace, { layout, focusedPaneId, previousPaneId, zoomed }).panes.splice(
        indexes.pane,
        0,
        pane,
      );
    return;
  }
  Object.assign(workspace, onlyPane(pane));

  const sameWindow = state.windows.find(({ id }) => id === window.id);
  const siblings = (sameWindow ?? window).workspaces;
  if (!siblings.some(({ id }) => id === workspace.parentId)) workspace.parentId = null;
  for (const other of siblings) {
    if (nestedIds.includes(other.id) && other.parentId === workspace.parentId) other.parentId = workspace.id;
  }
  const numbers = siblings.map(({ number }) => number);
  if (numbers.includes(workspace.number)) workspace.number = lowestFree(numbers);
  const blocks = spots.map((each) => each.workspace.portBlock);
  if (blocks.includes(workspace.portBlock)) workspace.portBlock = lowestFree(blocks);
  siblings.splice(indexes.workspace, 0, workspace);
  if (sameWindow) {
    if (window.selectedId === workspace.id) sameWindow.selectedId = workspace.id;
    if (sameWindow.previousId === sameWindow.selectedId) sameWindow.previousId = null;
    regroup(sameWindow);
    return;
  }
  state.windows.splice(
    indexes.window,
    0,
    Object.assign(window, { name: freeName(state, window.name), selectedId: workspace.id, previousId: null }),
  );
  state.recentWindowIds.push(window.id);
}

/** A copy of the model, as if these surfaces had stayed. They are given in the order that they left. */
export function withDeparted(state: State, departures: Departure[]): State {
  const copy = structuredClone(state);
  for (const departure of structuredClone(departures).reverse()) putBack(copy, departure);
  return copy;
}

/** A model of these workspaces alone. */
export function modelOf({ lastRefs }: State, places: InWorkspace[]): State {
  const ids = new Set<string | null>(places.map(({ workspace }) => workspace.id));
  const windows = [...new Set(places.map(({ window }) => window))].map((window) => {
    const workspaces = places
      .filter((place) => place.window === window)
      .map(({ workspace }) => ({ ...workspace, parentId: ids.has(workspace.parentId) ? workspace.parentId : null }));
    const selected = workspaces.find(({ id }) => id === window.selectedId) ?? workspaces[0];
    return { ...window, workspaces, selectedId: selected?.id as string, previousId: null };
  });
  return { ...emptyState(), lastRefs, windows, recentWindowIds: windows.map(({ id }) => id) };
}

/** A copy of each of their workspaces, with one pane that holds just these tabs. */
export function tabsAlone(spots: Spot[]): InWorkspace[] {
  const firsts = spots.filter((spot) => spot === spots.find(({ workspace }) => workspace === spot.workspace));
  return firsts.map(({ window, workspace, pane, surface }) => {
    const surfaces = spots.filter((other) => other.workspace === workspace).map((other) => other.surface);
    return { window, workspace: { ...workspace, ...onlyPane({ ...pane, surfaces, selectedId: surface.id }) } };
  });
}
