import { abbreviateHome } from '../../../base/paths.ts';
import { gather } from '../../../base/scheduling/gather.ts';
import { trySetAside } from './replace.ts';
import { type RestoreSources, restore } from './restore.ts';
import { isWhole } from './snapshots.ts';
import { readState, type SavedState, type Unreadable } from './state-file.ts';

/** Moves them out of the way, and tells the person. */
export function setAsideStates({ notifier }: RestoreSources, files: Unreadable[], outcome: string): void {
  const lines = files.map(
    ({ path, reason }) => `The saved state ${reason}, and is kept as ${abbreviateHome(trySetAside(path))}.`,
  );
  if (files.length > 0) notifier.announce('A saved state could not be used', `${lines.join(' ')} ${outcome}`);
}

interface Found {
  id: string;
  saved: SavedState;
}

/** What the last server on this socket left, unless it was closed on purpose. It can come back until a window opens. */
export class PendingRestore {
  private found: Found | undefined;
  private hasLooked = false;
  private steps: Generator<void> | undefined;

  constructor(private readonly core: RestoreSources) {}

  get saved(): SavedState | undefined {
    return this.look()?.saved;
  }

  /** Some terminals are still blank. */
  get isUnderWay(): boolean {
    return this.steps !== undefined;
  }

  /** For a person who attaches to a server that has no window yet. They see the first panes while the others load. */
  restore(): void {
    const { core } = this;
    const found = core.settings.values['app.restoreOnStart'] ? this.look() : undefined;
    if (!found) return;
    this.dismiss();
    this.steps = restore(core, found.id, found.saved).steps;
    // A state with blank terminals must not be saved, or a crash would leave it as the latest.
    core.saver.pause();
    void this.fill(this.steps);
  }

  private async fill(steps: Generator<void>): Promise<void> {
    try {
      await gather(steps, () => {});
    } catch (error) {
      this.core.log.error('restore', error);
    }
    this.finish();
  }

  /** Loads at once the terminals that still wait. */
  finish(): void {
    const { core, steps } = this;
    if (!steps) return;
    this.steps = undefined;
    try {
      Array.from(steps);
    } finally {
      core.saver.thaw();
      core.settle();
    }
  }

  /** The first window has opened. */
  skip(): void {
    const { notifier, settings } = this.core;
    const found = settings.values['app.restoreOnStart'] ? this.look() : undefined;
    this.dismiss();
    if (found)
      notifier.announce('Your earlier work is in a snapshot', `To open it: programa snapshot restore ${found.id}`);
  }

  dismiss(): void {
    this.hasLooked = true;
    this.found = undefined;
  }

  private look(): Found | undefined {
    if (this.hasLooked) return this.found;
    this.hasLooked = true;
    const { snapshots } = this.core.saver;
    const faults: Unreadable[] = [];
    for (const id of snapshots.ids().filter(isWhole)) {
      const { saved, unreadable } = readState(snapshots.folderOf(id));
      faults.push(...unreadable);
      if (saved && saved.ending !== 'closed') this.found = { id, saved };
      if (saved) break;
    }
    const outcome = this.found ? 'The last good one is used.' : 'See programa snapshot list.';
    setAsideStates(this.core, faults, outcome);
    return this.found;
  }
}
