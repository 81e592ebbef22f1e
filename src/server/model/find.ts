import { ProgramaError } from '../../protocol/errors.ts';
import type { ObjectKind } from '../../protocol/handles.ts';
import {
  focusedPane,
  type Identity,
  type InPane,
  type InWorkspace,
  isTerminal,
  type Pane,
  type Spot,
  type State,
  type Surface,
  selectedSurface,
  selectedWorkspace,
  sharedView,
  type TerminalSurface,
  type ViewOf,
  type Window,
  type Workspace,
} from './state.ts';

export interface Target {
  window_id?: string;
  workspace_id?: string;
  pane_id?: string;
  surface_id?: string;
}

function matcher(handle: string): (item: Identity) => boolean {
  const id = handle.toUpperCase();
  const ref = handle.toLowerCase().replace(/^tab:/, 'surface:');
  return (item) => item.id === id || item.ref === ref;
}

function found<Item>(item: Item | undefined, kind: ObjectKind, handle: string): Item {
  if (item) return item;
  throw new ProgramaError('not_found', `no such ${kind}: ${handle}`, { [`${kind}_id`]: handle });
}

/** For a method that only a terminal can answer. */
export function asTerminal(surface: Surface): TerminalSurface {
  if (isTerminal(surface)) return surface;
  throw new ProgramaError('invalid_params', `${surface.ref} is a ${surface.type} pane, not a terminal`);
}

type PaneTest = (pane: Pane, workspace: Workspace) => boolean;

function isInTree({ windows }: State, { window, workspace, pane }: InPane): boolean {
  return windows.includes(window) && window.workspaces.includes(workspace) && workspace.panes.includes(pane);
}

/** The one place where a request's ids become objects. What is not named is what has focus. */
export class Finder {
  constructor(
    private readonly state: State,
    readonly viewOf = sharedView,
    /** Where each handle was last found. A hint, checked before use. */
    private readonly hints = new Map<string, InPane>(),
  ) {}

  /** The same, for a caller with a selection of its own. */
  through(viewOf: ViewOf): Finder {
    return new Finder(this.state, viewOf, this.hints);
  }

  /** Lets go of objects that may have closed. */
  forget(): void {
    this.hints.clear();
  }

  get currentWindow(): Window | undefined {
    return this.state.windows.find(({ id }) => id === this.state.recentWindowIds[0]);
  }

  window(target: Target): Window {
    return this.surface(target).window;
  }

  workspace(target: Target): InWorkspace {
    return this.surface(target);
  }

  pane(target: Target): InPane {
    return this.surface(target);
  }

  surface(target: Target): Spot {
    const { window_id, workspace_id, pane_id, surface_id } = target;
    const namedWindow = window_id === undefined ? undefined : this.namedWindow(window_id);
    const inWorkspace = workspace_id === undefined ? undefined : this.namedWorkspace(workspace_id);
    const inPane = pane_id === undefined ? undefined : this.namedPane(pane_id);
    const spot = surface_id === undefined ? undefined : found(this.spotOf(surface_id), 'surface', surface_id);

    const window = (spot ?? inPane ?? inWorkspace)?.window ?? namedWindow ?? this.currentWindow;
    if (!window) throw new ProgramaError('not_found', 'there is no window');
    const workspace = (spot ?? inPane ?? inWorkspace)?.workspace ?? selectedWorkspace(window, this.viewOf(window));
    const pane = (spot ?? inPane)?.pane ?? focusedPane(workspace);

    const outside =
      (inPane && inPane.pane !== pane && pane_id) ||
      (inWorkspace && inWorkspace.workspace !== workspace && workspace_id) ||
      (namedWindow && namedWindow !== window && window_id);
    if (outside) throw new ProgramaError('not_found', `${surface_id ?? pane_id ?? workspace_id} is not in ${outside}`);
    return { window, workspace, pane, surface: spot?.surface ?? selectedSurface(pane) };
  }

  terminal(target: Target): Spot<TerminalSurface> {
    const spot = this.surface(target);
    return { ...spot, surface: asTerminal(spot.surface) };
  }

  /** Undefined if there is no such surface. */
  spotOf(handle: string): Spot | undefined {
    const matches = matcher(handle);
    const at = this.locate(handle, (pane) => pane.surfaces.some(matches));
    return at && { ...at, surface: at.pane.surfaces.find(matches) as Surface };
  }

  /** A script may ask for the same thing a thousand times a second, among hundreds of workspaces. */
  private locate(handle: string, matches: PaneTest): InPane | undefined {
    const key = handle.toLowerCase();
    const hint = this.hints.get(key);
    if (hint && isInTree(this.state, hint) && matches(hint.pane, hint.workspace)) return hint;
    const at = this.firstPane(matches);
    if (at) this.hints.set(key, at);
    return at;
  }

  private firstPane(matches: PaneTest): InPane | undefined {
    for (const window of this.state.windows) {
      for (const workspace of window.workspaces) {
        for (const pane of workspace.panes) if (matches(pane, workspace)) return { window, workspace, pane };
      }
    }
    return undefined;
  }

  private namedWindow(handle: string): Window {
    const { windows } = this.state;
    return found(windows.find(matcher(handle)) ?? windows.find(({ name }) => name === handle), 'window', handle);
  }

  private namedWorkspace(handle: string): InWorkspace {
    const matches = matcher(handle);
    const at = this.locate(handle, (_, workspace) => matches(workspace));
    return found(at, 'workspace', handle);
  }

  private namedPane(handle: string): InPane {
    return found(this.locate(handle, matcher(handle)), 'pane', handle);
  }
}
