import { type Spot, selectedSurface } from '../model/state.ts';
import type { Server } from '../server.ts';
import type { Terminal } from '../terminals/terminal.ts';

/** The other terminals that get what is typed in this one. As in tmux, only those that are in view. */
export function synchronizedWith({ terminals }: Server, { workspace, pane, surface }: Spot): Terminal[] {
  if (!workspace.synchronized || workspace.zoomed || pane.selectedId !== surface.id) return [];
  return workspace.panes
    .filter((other) => other !== pane)
    .flatMap((other) => terminals.get(selectedSurface(other).id) ?? [])
    .filter(({ pty }) => pty);
}
