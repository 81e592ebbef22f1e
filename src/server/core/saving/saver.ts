import { errnoOf, messageOf } from '../../../protocol/errors.ts';
import { type Departure, departureOf, withDeparted } from '../../model/put-back.ts';
import { allSpots, type Spot, type State } from '../../model/state.ts';
import type { PasteBuffers } from '../buffers/buffers.ts';
import type { ClientSources, Clients } from '../clients/clients.ts';
import type { Notifier } from '../notifications/notifier.ts';
import type { ExitCause } from '../terminals/device.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { ClosedWork } from './closed-work.ts';
import type { Step } from './output-log.ts';
import { type SnapshotKind, Snapshots } from './snapshots.ts';
import type { Content, Ending } from './state-file.ts';
import { StateFolder } from './state-folder.ts';
import type { Extent } from './terminal-file.ts';

const INTERVAL_MS = 500;
/** After a rest, a change is saved as soon as the burst that it began has had time to end. */
const BURST_MS = 50;
/** Output that is in a log is safe already. These bound the logs of all terminals, and so the time to replay them. */
const LOG_MS = 10_000;
const LOG_BYTES = 16 * 1024 * 1024;
const RETRY_MS = 3000;
/** A shutdown ends the programs one by one, and the server perhaps last. */
const GRACE_MS = 10_000;

export type SaverSources = ClientSources & { clients: Clients; notifier: Notifier; buffers: PasteBuffers };

interface Departed extends Departure {
  /** It seems to have been killed, and not to have finished. */
  wasKilled: boolean;
}

/** Decides what is saved, and when: output at once, other changes within half a second, and nothing while idle. */
export class Saver {
  readonly snapshots: Snapshots;
  /** Made with the first window. */
  folder: StateFolder | undefined;

  private readonly stores = new Map<string, { save(): unknown; load(saved: unknown): void }>();
  private readonly changed = new Set<Terminal>();
  private departed: Departed[] = [];
  private readonly closedWork: ClosedWork;
  /** Those whose output since their last save is in their log. */
  private readonly logged = new Set<Terminal>();
  private loggedBytes = 0;
  private logTimer: NodeJS.Timeout | undefined;
  private keepsText = true;
  private timer: NodeJS.Timeout | undefined;
  private savedAt = Number.NEGATIVE_INFINITY;
  private hasWarned = false;
  private isFrozen = false;
  /** The last that had a window. */
  private content: string | undefined;

  constructor(private readonly core: SaverSources) {
    this.snapshots = new Snapshots(core.socketPath);
    this.closedWork = new ClosedWork(core, this.snapshots);
    core.terminals.addPart((terminal) => {
      const note = (): void => this.noteTerminal(terminal);
      // Replaying the log brings back the screen, but not what the shell has told.
      terminal.shell.on('prompt', note).on('commandStarted', note).on('commandFinished', note);
      terminal.hooks
        .on('input', note)
        .on('resumed', note)
        .on('step', (step) => this.noteStep(terminal, step))
        .on('leaving', (spot, cause) => this.noteExit(spot, terminal, cause))
        // Its memory is not to be held until the next save.
        .on('disposed', () => this.logged.delete(terminal));
    });
  }

  /** Saves plain JSON beside the model, under a key that must never change. */
  keep<Saved>(key: string, store: { save(): Saved; load(saved: Saved): void }): void {
    this.stores.set(key, store);
  }

  loadKept(content: Content): void {
    for (const [key, store] of this.stores) if (content[key] !== undefined) store.load(content[key]);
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

  /** For output, call it before that is parsed. */
  private noteStep(terminal: Terminal, step: Step): void {
    if (!this.folder?.fileOf(terminal)?.log.add(step)) {
      this.noteTerminal(terminal);
      return;
    }
    this.logged.add(terminal);
    this.logTimer ??= setTimeout(() => this.emptyLogs(), LOG_MS);
    this.loggedBytes += step instanceof Uint8Array ? step.length : 0;
    if (this.loggedBytes > LOG_BYTES) this.emptyLogs();
  }

  /** It may have the id of one that has only just closed, whose journal must then be begun anew. */
  noteRestored(terminal: Terminal): void {
    this.departed = this.departed.filter(({ spot }) => spot.surface.id !== terminal.surface.id);
    const file = this.folder?.fileOf(terminal);
    if (file) file.journal.size = 0;
    this.noteTerminal(terminal);
  }

  /** A terminal whose program has ended unasked stays in the saved state for a while. */
  private noteExit(spot: Spot, terminal: Terminal, cause: ExitCause): void {
    if (cause === 'asked') return;
    const departed = { ...departureOf(this.core.state, spot), wasKilled: cause === 'killed' };
    this.departed.push(departed);
    this.saveLast([terminal]);
    setTimeout(() => {
      this.departed = this.departed.filter((other) => other !== departed);
      this.noteChange();
    }, GRACE_MS);
  }

  /** Makes snapshots of what was closed. It comes before the terminals end. */
  reconcile(): void {
    const { state, terminals } = this.core;
    this.followSettings();
    const models = this.closedWork.take();
    if (state.windows.length === 0) {
      this.saveLast([...terminals.all()]);
      if (models.closed.windows.length === 0) return;
      // Whoever closed the last window has shown that this is no shutdown.
      this.departed = [];
      this.content = this.contentOf(models.closed);
      return;
    }
    for (const kind of ['tab', 'closed'] as const) {
      if (models[kind].windows.length === 0) continue;
      this.closedWork.keep(kind, models[kind], this.keepsText).then(
        () => this.prune(kind),
        (error: unknown) => this.noteFailure(error),
      );
    }
  }

  /** When text is no longer to be kept, that from before goes too. */
  followSettings(): void {
    const { settings, terminals, notifier } = this.core;
    if (this.keepsText === settings.values['terminal.saveScrollback']) return;
    this.keepsText = !this.keepsText;
    for (const terminal of terminals.all()) this.noteTerminal(terminal);
    if (this.keepsText) return;
    this.folder?.keepOnly([...terminals.all()].map(({ surface }) => surface.id));
    const [failure] = this.snapshots.eraseText(this.folder?.id);
    if (failure) notifier.announce('Some scrollback could not be deleted', messageOf(failure));
  }

  /** Writes the model and new terminals before it returns, so that an opening is on disk before anyone is told. */
  saveModel(): void {
    if (this.isFrozen) return;
    try {
      this.writeModel(null);
      const unsaved = [...this.core.terminals.all()].filter((each) => !this.folder?.fileOf(each)?.journal.size);
      this.saveNow(unsaved, this.extent);
    } catch (error) {
      this.noteFailure(error);
    }
  }

  /** It never fails: a fault is announced, and tried again. */
  async saveChanges(): Promise<void> {
    const { terminals, buffers, state } = this.core;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.savedAt = performance.now();
    if (this.isFrozen || state.windows.length === 0) return;
    // A save that began before the failure proves nothing about it.
    const followsFailure = this.hasWarned;
    try {
      this.noteDeletedFiles();
      this.writeModel(null);
      const folder = this.ownFolder();
      const writes = [folder.backUp(() => this.noteChange()), folder.saveBuffers(this.keepsText ? buffers.all() : [])];
      const outcomes = writes.map(failureOf);
      for (const terminal of [...this.changed]) {
        if (this.isFrozen) return;
        // A slow disk gets fewer saves, never a backlog.
        if (folder.fileOf(terminal)?.journal.isBusy) continue;
        this.changed.delete(terminal);
        if (terminals.get(terminal.surface.id) !== terminal) continue;
        outcomes.push(failureOf(folder.saveTerminal(terminal, this.extent)));
        this.logged.delete(terminal);
        await new Promise(setImmediate);
      }
      if (this.changed.size > 0) this.noteChange();
      const failure = (await Promise.all(outcomes)).find(Boolean);
      if (failure) throw failure;
      if (!followsFailure) return;
      if (this.hasWarned) this.core.log.info('saving', 'it works again');
      this.hasWarned = false;
    } catch (error) {
      this.noteFailure(error);
    }
  }

  /** Saves nothing until `thaw`. */
  pause(): void {
    this.isFrozen = true;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Saves all, and then nothing more until `thaw`. It fails if anything could not be written. */
  async freeze(ending: Ending, withText = this.keepsText, mayRetry = true): Promise<void> {
    this.pause();
    if (!this.folder && this.core.state.windows.length === 0) return;
    this.noteDeletedFiles();
    // Begun first, since the terminals may be about to end.
    const extent = withText && !this.keepsText ? 'text' : this.extent;
    const writes = [...this.core.terminals.all()].map((terminal) => this.ownFolder().saveTerminal(terminal, extent));
    writes.push(this.ownFolder().saveBuffers(withText ? this.core.buffers.all() : []));
    writes.push((async () => this.writeModel(ending))(), this.ownFolder().finish());
    const failure = (await Promise.allSettled(writes)).find(({ status }) => status === 'rejected');
    if (!failure) return;
    const { reason } = failure as PromiseRejectedResult;
    // A file that was deleted under an earlier write shows only now, and is made again.
    if (!mayRetry || errnoOf(reason) !== 'ENOENT') throw reason;
    await this.freeze(ending, withText, false);
  }

  thaw(): void {
    this.isFrozen = false;
    for (const terminal of this.core.terminals.all()) this.noteTerminal(terminal);
  }

  private get extent(): Extent {
    return this.keepsText ? 'live' : 'modes';
  }

  private emptyLogs(): void {
    clearTimeout(this.logTimer);
    this.logTimer = undefined;
    this.loggedBytes = 0;
    for (const terminal of this.logged) this.noteTerminal(terminal);
    this.logged.clear();
  }

  private ownFolder(): StateFolder {
    if (!this.folder) {
      this.folder = new StateFolder(this.snapshots, this.snapshots.create('whole'));
      void this.prune('whole').then(() => this.snapshots.pruneOtherSockets().catch(() => {}));
    }
    return this.folder;
  }

  private prune(kind: SnapshotKind): Promise<void> {
    return this.snapshots.prune(kind, this.folder?.id).catch((error: unknown) => this.core.log.error('saving', error));
  }

  private contentOf(state: State): string {
    const { preferences, host } = this.core.clients;
    const content: Content = { state, preferences, host, sshAgent: this.core.sshAgent.target };
    for (const [key, store] of this.stores) content[key] = store.save();
    if (!this.keepsText) content.withoutText = true;
    return JSON.stringify(content);
  }

  private writeModel(ending: Ending): void {
    const { state: live } = this.core;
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
      const terminal = this.core.terminals.get(id);
      if (terminal) this.changed.add(terminal);
    }
  }

  /** For terminals that are about to end. */
  private saveLast(terminals: Terminal[]): void {
    this.saveNow(terminals, this.keepsText ? 'text' : 'modes');
  }

  private saveNow(terminals: Terminal[], extent: Extent): void {
    for (const terminal of terminals) {
      this.folder?.saveTerminal(terminal, extent).catch((error: unknown) => this.noteFailure(error));
    }
  }

  private noteFailure(error: unknown): void {
    const { log, notifier, terminals } = this.core;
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
