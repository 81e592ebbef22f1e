import { type InPane, type Spot, type State, selectedSurface } from '../../model/state.ts';
import { tmuxOption } from '../../model/tmux.ts';
import type { Core } from '../core.ts';
import type { Terminal } from '../terminals/terminal.ts';

export const SYNCHRONIZE = 'synchronize-panes';

/** As in tmux, a pane can opt out or in, and only panes that are in view take part. */
export function isSynchronized(state: State, at: InPane): boolean {
  const { workspace, pane } = at;
  if (workspace.zoomed || workspace.panes.length < 2) return false;
  return tmuxOption(state, SYNCHRONIZE, { ...at, surface: selectedSurface(pane) }) === 'on';
}

/** The other terminals that get what is typed in this one. */
export function synchronizedWith({ state, terminals }: Core, spot: Spot): Terminal[] {
  if (spot.pane.selectedId !== spot.surface.id || !isSynchronized(state, spot)) return [];
  return spot.workspace.panes
    .filter((pane) => pane !== spot.pane && isSynchronized(state, { ...spot, pane }))
    .flatMap((pane) => terminals.get(selectedSurface(pane).id) ?? [])
    .filter(({ pty }) => pty);
}
