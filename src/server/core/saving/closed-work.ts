import { RELEASE } from '../../../protocol/release.ts';
import { modelOf, tabsAlone } from '../../model/put-back.ts';
import type { InWorkspace, Spot, State } from '../../model/state.ts';
import { allSpots, allWorkspaces, isTerminal, surfacesOf } from '../../model/state.ts';
import type { Hub } from '../hub.ts';
import type { Terminals } from '../terminals/terminals.ts';
import type { SnapshotKind, Snapshots } from './snapshots.ts';
import { type Content, stateText, writeState } from './state-file.ts';
import { TerminalFile } from './terminal-file.ts';

/** Tells what has left the model, and keeps it in snapshots. */
export class ClosedWork {
  /** As they were when the model last settled. */
  private workspaces: InWorkspace[] = [];
  private spots: Spot[] = [];

  constructor(
    private readonly core: Hub & { terminals: Terminals },
    private readonly snapshots: Snapshots,
  ) {}

  /** Models of the workspaces that were closed since the last call, and of the terminals that were closed singly. */
  take(): Record<'closed' | 'tab', State> {
    const { state, find } = this.core;
    const { workspaces, spots } = this;
    this.workspaces = allWorkspaces(state);
    this.spots = allSpots(state);
    const open = new Set(this.workspaces.map(({ workspace }) => workspace));
    // One that lost its panes one by one, or had them moved away, was not closed as a whole.
    const closed = workspaces.filter(({ workspace }) => {
      const surfaces = open.has(workspace) ? [] : surfacesOf(workspace);
      return surfaces.length > 0 && !surfaces.some(({ id }) => find.spotOf(id));
    });
    const withWorkspace = new Set(closed.flatMap(({ workspace }) => surfacesOf(workspace)));
    const tabs = spots.filter(
      ({ surface }) => isTerminal(surface) && !find.spotOf(surface.id) && !withWorkspace.has(surface),
    );
    return { closed: modelOf(state, closed), tab: modelOf(state, tabsAlone(tabs)) };
  }

  /** Call it before the terminals end. */
  async keep(kind: SnapshotKind, state: State, withText: boolean): Promise<void> {
    const { terminals } = this.core;
    const folder = this.snapshots.folderOf(this.snapshots.create(kind));
    const now = Date.now();
    const header = { release: RELEASE, createdAt: now, savedAt: now, ending: 'closed' as const };
    writeState(folder, stateText(header, JSON.stringify({ state } satisfies Content)));
    const closing = withText ? allSpots(state).flatMap(({ surface }) => terminals.get(surface.id) ?? []) : [];
    await Promise.all(closing.map((terminal) => new TerminalFile(folder, terminal.surface.id).save(terminal, 'text')));
  }
}
