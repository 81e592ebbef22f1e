import { effectiveOption } from '../../protocol/tmux/options.ts';
import type { Variable } from '../../protocol/tmux/snapshot.ts';
import type { InPane, NamedView, Spot, State, TmuxData, TmuxGlobals, Window } from './state.ts';
import { isTerminal, selectedSurface } from './state.ts';

/* What tmux commands have stored. Each part is made on first use. */

export function tmuxGlobals(state: State): TmuxGlobals {
  state.tmux ??= { options: { server: {}, session: {}, window: {}, settings: {} }, environment: [], unset: [] };
  return state.tmux;
}

export function tmuxData(owner: { tmux?: TmuxData }): TmuxData {
  owner.tmux ??= {};
  return owner.tmux;
}

/** The value of a tmux option that is in force there. */
export function tmuxOption(state: State, name: string, { window, workspace, surface }: Partial<Spot> = {}): string {
  const own = { session: window?.tmux?.options, window: workspace?.tmux?.options, pane: surface?.tmux?.options };
  return effectiveOption(name, tmuxGlobals(state).options, own) ?? '';
}

/** When the view's workspace has gone, it goes back to the one before. */
export function namedViewOf(window: Window, id: string | undefined): NamedView | undefined {
  const view = window.tmux?.views?.find((each) => each.id === id);
  const exists = (wanted: string | null): wanted is string => window.workspaces.some((each) => each.id === wanted);
  if (!view || exists(view.selectedId)) return view;
  return Object.assign(view, {
    selectedId: exists(view.previousId) ? view.previousId : window.selectedId,
    previousId: null,
  });
}

export const SYNCHRONIZE = 'synchronize-panes';

/** As in tmux, a pane can opt out or in, and only panes that are in view take part. */
export function isSynchronized(state: State, at: InPane): boolean {
  const { workspace, pane } = at;
  if (workspace.zoomed || workspace.panes.length < 2) return false;
  return tmuxOption(state, SYNCHRONIZE, { ...at, surface: selectedSurface(pane) }) === 'on';
}

/** Whether a tab stays. It does unless its program has ended and nobody has asked to keep it. */
export function staysOpen(state: State, spot: Spot): boolean {
  const { surface } = spot;
  if (!isTerminal(surface) || surface.exitCode === null || surface.launch.remainOnExit) return true;
  const remain = tmuxOption(state, 'remain-on-exit', spot);
  return remain === 'on' || (remain === 'failed' && surface.exitCode !== 0);
}

/** What the server inherited, with what `set-environment -g` has changed. */
export function globalEnvironment(state: State, inherited: Record<string, string>): Variable[] {
  const { environment, unset } = tmuxGlobals(state);
  const changed = new Set([...unset, ...environment.map(({ name }) => name)]);
  const kept = Object.entries(inherited).filter(([name]) => !changed.has(name));
  return [...kept.map(([name, value]) => ({ name, value })), ...environment];
}
