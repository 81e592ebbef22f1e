import { ancestorsOf } from './nesting.ts';
import { markSeen } from './notifications.ts';
import { focusedSurface, type InWorkspace, type Spot, type State, sharedView, type Window } from './state.ts';

/** The power to change what a person is looking at. The dispatcher gives it to `focus` methods alone. */
export class Focus {
  constructor(
    private readonly state: State,
    private readonly viewOf = sharedView,
  ) {}

  window(window: Window): void {
    makeCurrent(this.state, window);
  }

  workspace(at: InWorkspace): void {
    const { window, workspace } = at;
    markSeen(this.state, workspace, focusedSurface(workspace));
    for (const ancestor of ancestorsOf(at)) ancestor.folded = false;
    const view = this.viewOf(window);
    if (view.selectedId === workspace.id) return;
    view.previousId = view.selectedId;
    view.selectedId = workspace.id;
  }

  /** Its workspace stays in the background, if it is there. */
  withinWorkspace({ workspace, pane, surface }: Spot): void {
    pane.selectedId = surface.id;
    if (workspace.focusedPaneId === pane.id) return;
    workspace.previousPaneId = workspace.focusedPaneId;
    workspace.focusedPaneId = pane.id;
    workspace.zoomed = false;
  }

  surface(spot: Spot): void {
    this.withinWorkspace(spot);
    this.workspace(spot);
  }
}

/** Also for a person's own typing, which makes their window the current one. */
export function makeCurrent(state: State, { id }: Window): void {
  if (state.recentWindowIds[0] !== id)
    state.recentWindowIds = [id, ...state.recentWindowIds.filter((other) => other !== id)];
}
