import { errnoOf, messageOf } from '../../protocol/errors.ts';
import { type Departure, departureOf, modelOf, withDeparted } from '../model/put-back.ts';
import { allSpots, allWorkspaces, type InWorkspace, type Spot, type State, surfacesOf } from '../model/state.ts';
import type { Server } from '../server.ts';
import type { ExitCause } from '../terminals/exit-cause.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { type SnapshotKind, Snapshots } from './snapshots.ts';
import type { Content, Ending } from './state-file.ts';
import { StateFolder } from './state-folder.ts';

const INTERVAL_MS = 500;
/** After a rest, a change is saved as soon as the burst that it began has had time to end. */
const BURST_MS = 50;
const RETRY_MS = 3000;
/** A shutdown ends the programs one by one, and the server perhaps last. */
const GRACE_MS = 10_000;

interface Departed extends Departure {
  /** It seems to have been killed, and not to have finished. */
  wasKilled: boolean;
}

/** Decides what is saved, and when: every change within half a second, and nothing while nothing happens. */
export class Saver {
  readonly snapshots: Snapshots;
  /** Made with the first window. */
  folder: StateFolder | undefined;

  private readonly changed = new Set<Terminal>();
  private departed: Departed[] = [];
  /** As they were when the model last settled. */
  private workspaces: InWorkspace[] = [];
  private timer: NodeJS.Timeout | undefined;
  private savedAt = Number.NEGATIVE_INFINITY;
  private hasWarned = false;
  private isFrozen = false;
  /** The last that had a window. */
  private content: string | undefined;

  constructor(private readonly server: Server) {
    this.snapshots = new Snapshots(server.socketPath);
  }

  /** Whether a program was killed in the last seconds, so that the server's end may be part of a shutdown. */
  get hasKilledProgram(): boolean {
    return this.departed.some(({ wasKilled }) => wasKilled);
  }

  noteChange(): void {
    if (this.timer || this.isFrozen) return;
    const wait = this.savedAt + (this.hasWarned ? RETRY_MS : INTERVAL_MS) - performance.now();
    this.timer = setTimeout(() => void this.saveChanges(), Math.max(BURST_MS, wait));
  }

  noteTerminal(terminal: Terminal): void {
    this.changed.add(terminal);
    this.noteChange();
  }

  /** A terminal whose program has ended unasked stays in the saved state for a while. */
  noteExit(spot: Spot, terminal: Terminal, cause: ExitCause): void {
    if (cause === 'asked') return;
    const departed = { ...departureOf(this.server.state, spot), wasKilled: cause === 'killed' };
    this.departed.push(departed);
    this.saveLast([terminal]);
    setTimeout(() => {
      this.departed = this.departed.filter((other) => other !== departed);
      this.noteChange();
    }, GRACE_MS);
  }

  /** Makes a snapshot of the workspaces that were closed. It comes before their terminals end. */
  matchModel(): void {
    const { state, terminals, find } = this.server;
    const before = this.workspaces;
    this.workspaces = allWorkspaces(state);
    const open = new Set(this.workspaces.map(({ workspace }) => workspace));
    // One that lost its panes one by one, or had them moved away, leaves nothing to keep.
    const closed = before.filter(({ workspace }) => {
      const surfaces = open.has(workspace) ? [] : surfacesOf(workspace);
      return surfaces.length > 0 && !surfaces.some(({ id }) => find.spotOf(id));
    });
    if (state.windows.length === 0) {
      this.saveLast([...terminals.all()]);
      if (closed.length === 0) return;
      // Whoever closed the last window has shown that this is no shutdown.
      this.departed = [];
      this.content = this.contentOf({ ...state, ...modelOf(state, closed) });
    } else if (closed.length > 0) {
      this.keepClosed(modelOf(state, closed));
    }
  }

  /** Writes the model before it returns, so that a terminal's opening is on disk before anyone is told of it. */
  saveModel(): void {
    if (this.isFrozen) return;
    try {
      this.writeModel(null);
    } catch (error) {
      this.noteFailure(error);
    }
  }

  /** It never fails: a fault is announced, and tried again. */
  async saveChanges(): Promise<void> {
    const { terminals, buffers, state } = this.server;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.savedAt = performance.now();
    if (this.isFrozen || state.windows.length === 0) return;
    try {
      this.noteDeletedFiles();
      this.writeModel(null);
      const folder = this.ownFolder();
      const writes = [folder.backUp(() => this.noteChange()), folder.saveBuffers(this.keepsText ? buffers.all() : [])];
      const outcomes = writes.map(failureOf);
      const due = folder.hasText === this.keepsText ? [...this.changed] : [...terminals.all()];
      folder.hasText = this.keepsText;
      for (const terminal of due) {
        if (this.isFrozen) return;
        // A slow disk gets fewer saves, never a backlog.
        if (folder.isBusyWith(terminal)) continue;
        this.changed.delete(terminal);
        if (terminals.get(terminal.surface.id) !== terminal) continue;
        outcomes.push(failureOf(folder.saveTerminal(terminal, this.keepsText)));
        await new Promise(setImmediate);
      }
      if (this.changed.size > 0) this.noteChange();
      const failure = (await Promise.all(outcomes)).find(Boolean);
      if (failure) throw failure;
      if (this.hasWarned) this.server.log.info('saving', 'it works again');
      this.hasWarned = false;
    } catch (error) {
      this.noteFailure(error);
    }
  }

  /** Saves all, and then nothing more until `thaw`. It fails if anything could not be written. */
  async freeze(ending: Ending, withText = this.keepsText): Promise<void> {
    this.isFrozen = true;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.folder && this.server.state.windows.length === 0) return;
    this.noteDeletedFiles();
    // Begun first, since the terminals may be about to end.
    const writes = [...this.server.terminals.all()].map((terminal) =>
      this.ownFolder().saveTerminal(terminal, withText),
    );
    writes.push(this.ownFolder().saveBuffers(withText ? this.server.buffers.all() : []));
    writes.push((async () => this.writeModel(ending))(), this.ownFolder().finish());
    const failure = (await Promise.allSettled(writes)).find(({ status }) => status === 'rejected');
    if (failure) throw (failure as PromiseRejectedResult).reason;
  }

  thaw(): void {
    this.isFrozen = false;
    for (const terminal of this.server.terminals.all()) this.noteTerminal(terminal);
  }

  private get keepsText(): boolean {
    return this.server.settings.values['terminal.saveScrollback'];
  }

  private ownFolder(): StateFolder {
    if (!this.folder) {
      this.folder = new StateFolder(this.snapshots, this.snapshots.create('whole'));
      void this.prune('whole').then(() => this.snapshots.pruneOtherSockets().catch(() => {}));
    }
    return this.folder;
  }

  private prune(kind: SnapshotKind): Promise<void> {
    return this.snapshots
      .prune(kind, this.folder?.id)
      .catch((error: unknown) => this.server.log.error('saving', error));
  }

  private contentOf(state: State): string {
    const { clients, checkpoints } = this.server;
    const { preferences, host, sshAgent } = clients;
    const content: Content = { state, preferences, host, sshAgent: sshAgent.target, checkpoints: checkpoints.save() };
    return JSON.stringify(content);
  }

  private writeModel(ending: Ending): void {
    const { state: live } = this.server;
    const state = this.departed.length > 0 ? withDeparted(live, this.departed) : live;
    const isWorthSaving = live.windows.length > 0 || this.hasKilledProgram;
    if (isWorthSaving) this.content = this.contentOf(state);
    if (!this.content) return;
    const folder = this.ownFolder();
    folder.saveState(this.content, ending);
    if (isWorthSaving) folder.keepOnly(allSpots(state).map(({ surface }) => surface.id));
  }

  private noteDeletedFiles(): void {
    for (const id of this.folder?.forgetDeleted() ?? []) {
      const terminal = this.server.terminals.get(id);
      if (terminal) this.changed.add(terminal);
    }
  }

  /** For terminals that are about to end. */
  private saveLast(terminals: Terminal[]): void {
    for (const terminal of terminals) {
      this.folder?.saveTerminal(terminal, this.keepsText).catch((error: unknown) => this.noteFailure(error));
    }
  }

  private keepClosed(state: State): void {
    const terminals = allSpots(state).flatMap(({ surface }) => this.server.terminals.get(surface.id) ?? []);
    this.saveLast(terminals);
    this.folder?.splitOff(JSON.stringify({ state } satisfies Content), terminals).then(
      () => this.prune('closed'),
      (error: unknown) => this.noteFailure(error),
    );
  }

  private noteFailure(error: unknown): void {
    const { log, notifier, terminals } = this.server;
    // Someone has deleted a file, which the next save makes again.
    const wasDeleted = errnoOf(error) === 'ENOENT' && this.folder !== undefined;
    const isNews = !this.hasWarned && !wasDeleted;
    this.hasWarned ||= isNews;
    for (const terminal of terminals.all()) this.noteTerminal(terminal);
    if (!isNews) return;
    log.error('saving', error);
    const cause = ['ENOSPC', 'EDQUOT'].includes(errnoOf(error) ?? '') ? 'The disk is full' : messageOf(error);
    notifier.announce('Your work is not being saved', `${cause}. Programs keep running, and saving is tried again.`);
  }
}

const failureOf = (write: Promise<void>): Promise<unknown> => write.then(undefined, (error: unknown) => error);
