import { withoutPane } from './layout.ts';
import { releaseChildren } from './nesting.ts';
import { removeFrom } from './order.ts';
import type { InPane, InWorkspace, Spot, State, Window } from './state.ts';

/* Taking things out of the tree. What is emptied goes too, and focus moves only if it was on what went. */

export function removeWindow(state: State, window: Window): void {
  removeFrom(state.windows, window);
  removeFrom(state.recentWindowIds, window.id);
}

export function removeWorkspace(state: State, { window, workspace }: InWorkspace): void {
  const successor = removeFrom(window.workspaces, workspace);
  releaseChildren({ window, workspace });
  if (!successor) removeWindow(state, window);
  else if (window.selectedId === workspace.id) window.selectedId = successor.id;
  if (window.previousId === workspace.id || window.previousId === window.selectedId) window.previousId = null;
}

function removePane(state: State, at: InPane): void {
  const { workspace, pane } = at;
  const layout = withoutPane(workspace.layout, pane.id);
  const successor = removeFrom(workspace.panes, pane);
  if (!layout || !successor) {
    removeWorkspace(state, at);
    return;
  }
  workspace.layout = layout;
  if (workspace.focusedPaneId === pane.id || workspace.panes.length === 1) workspace.zoomed = false;
  if (workspace.focusedPaneId === pane.id) workspace.focusedPaneId = successor.id;
  if (workspace.previousPaneId === pane.id || workspace.previousPaneId === workspace.focusedPaneId) {
    workspace.previousPaneId = null;
  }
}

export function removeSurface(state: State, spot: Spot): void {
  const { pane, surface } = spot;
  const successor = removeFrom(pane.surfaces, surface);
  if (!successor) removePane(state, spot);
  else if (pane.selectedId === surface.id) pane.selectedId = successor.id;
}
