import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { RELEASE } from '../../../protocol/release.ts';
import type { PasteBuffer } from '../buffers/buffers.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { BuffersFile } from './buffers-file.ts';
import type { Journal } from './journal.ts';
import type { Snapshots } from './snapshots.ts';
import { type Ending, statePath, stateText, writeBackup, writeState } from './state-file.ts';
import { type Extent, type ReadTerminal, TerminalFile } from './terminal-file.ts';

/** Forcing a file to the disk is slow and wears it, so changes that open or close no terminal wait this long. */
const BACKUP_INTERVAL_MS = 10_000;

/** The files of the running server. */
export class StateFolder {
  readonly path: string;

  private readonly terminals = new Map<string, TerminalFile>();
  private buffers: BuffersFile;
  private readonly backups = pLimit(1);
  private readonly removals = new Set<Promise<void>>();
  private written: { content: string; ending: Ending } | undefined;
  /** The state's text, until it is in the backup too. */
  private notBackedUp: string | undefined;
  private backupDueAt = 0;
  private backupTimer: NodeJS.Timeout | undefined;
  private surfaceIds = '';

  constructor(
    snapshots: Snapshots,
    readonly id: string,
    private readonly createdAt = Date.now(),
  ) {
    this.path = snapshots.folderOf(id);
    this.buffers = new BuffersFile(this.path);
  }

  /** Takes on the files of an earlier server. `read` is what their terminal was loaded from. */
  inherit(surfaceId: string, read?: ReadTerminal): void {
    this.terminals.set(surfaceId, new TerminalFile(this.path, surfaceId, read));
  }

  fileOf({ surface }: Terminal): TerminalFile | undefined {
    return this.terminals.get(surface.id);
  }

  /** Has what someone deleted written again at its next save, changed or not. Returns the ids of such terminals. */
  forgetDeleted(): string[] {
    const names = new Set(attempt(() => readdirSync(this.path)));
    const isGone = ({ path, size, isBusy }: Journal): boolean => size > 0 && !isBusy && !names.has(basename(path));
    if (!names.has(basename(statePath(this.path)))) this.written = undefined;
    if (isGone(this.buffers.journal)) this.buffers = new BuffersFile(this.path);
    return [...this.terminals].flatMap(([id, { journal }]) => (isGone(journal) ? [id] : []));
  }

  saveState(content: string, ending: Ending): void {
    if (content === this.written?.content && ending === this.written.ending) return;
    const text = stateText({ release: RELEASE, createdAt: this.createdAt, savedAt: Date.now(), ending }, content);
    writeState(this.path, text);
    this.written = { content, ending };
    this.notBackedUp = text;
  }

  /** If it is too soon for that, `onDue` is called when it no longer is. */
  async backUp(onDue: () => void): Promise<void> {
    const wait = this.backupDueAt - performance.now();
    clearTimeout(this.backupTimer);
    if (this.notBackedUp && wait > 0) this.backupTimer = setTimeout(onDue, wait);
    else await this.backUpNow();
  }

  saveTerminal(terminal: Terminal, extent: Extent): Promise<void> {
    const { id } = terminal.surface;
    if (!this.terminals.has(id)) this.inherit(id);
    return (this.terminals.get(id) as TerminalFile).save(terminal, extent);
  }

  saveBuffers(buffers: readonly PasteBuffer[]): Promise<void> {
    return this.buffers.save(buffers);
  }

  /** Deletes the files of all other terminals. */
  keepOnly(surfaceIds: string[]): void {
    if (surfaceIds.join() === this.surfaceIds) return;
    this.surfaceIds = surfaceIds.join();
    this.backupDueAt = 0;
    const kept = new Set(surfaceIds);
    for (const [id, file] of this.terminals) {
      if (kept.has(id)) continue;
      this.terminals.delete(id);
      const removal = file.remove().catch(() => {});
      this.removals.add(removal);
      void removal.then(() => this.removals.delete(removal));
    }
  }

  /** Settles once the files of terminals that have closed are gone. */
  async removed(): Promise<void> {
    await Promise.all(this.removals);
  }

  /** Backs the state up, and waits for every write that has begun. */
  async finish(): Promise<void> {
    const journals = [this.buffers, ...this.terminals.values()].map(({ journal }) => journal.idle());
    await Promise.all([...journals, this.removed()]);
    await this.backUpNow();
  }

  private backUpNow(): Promise<void> {
    return this.backups(async () => {
      const text = this.notBackedUp;
      if (!text) return;
      this.backupDueAt = performance.now() + BACKUP_INTERVAL_MS;
      await writeBackup(this.path, text);
      if (this.notBackedUp === text) this.notBackedUp = undefined;
    });
  }
}
