import type { InPane, InWorkspace, Spot, State, Window } from './state.ts';

/** The power to change what a person is looking at. The dispatcher gives it to `focus` methods alone. */
export class Focus {
  constructor(private readonly state: State) {}

  window(window: Window): void {
    makeCurrent(this.state, window);
  }

  workspace({ window, workspace }: InWorkspace): void {
    workspace.unread = false;
    if (window.selectedId === workspace.id) return;
    window.previousId = window.selectedId;
    window.selectedId = workspace.id;
  }

  pane(at: InPane): void {
    const { workspace, pane } = at;
    this.workspace(at);
    if (workspace.focusedPaneId === pane.id) return;
    workspace.previousPaneId = workspace.focusedPaneId;
    workspace.focusedPaneId = pane.id;
    workspace.zoomed = false;
  }

  surface(spot: Spot): void {
    this.pane(spot);
    spot.pane.selectedId = spot.surface.id;
    spot.surface.unread = false;
  }
}

/** Also for a person's own typing, which makes their window the current one. */
export function makeCurrent(state: State, { id }: Window): void {
  if (state.recentWindowIds[0] !== id)
    state.recentWindowIds = [id, ...state.recentWindowIds.filter((other) => other !== id)];
}
