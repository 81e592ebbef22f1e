import { inBatches } from '../../../base/scheduling/batches.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { isWithin } from '../../host/disk/files.ts';
import type { RawPath, WorkTree } from '../../host/git/work-tree.ts';
import { applyRevert } from './apply.ts';
import type { Checkpoint, Owner } from './format.ts';
import {
  deleteCheckpoints,
  keyOf,
  listCheckpoints,
  readCheckpoint,
  readManifest,
  writeCheckpoint,
  writeTree,
} from './format.ts';
import { type Changes, planRevert } from './plan.ts';
import { forgetScans, type Scan, type Snapshot, scan } from './scan.ts';
import { addSparseFiles } from './sparse.ts';
import type { Store } from './store.ts';

const KEPT_PER_PANE = 20;
const OTHERS_KEPT_MS = 7 * 24 * 3600 * 1000;

export interface Reverted extends Changes {
  /** What the checkpoint does not hold, and so stays whatever the turn did to it. */
  leftOut: RawPath[];
  /** The files from just before. There is none if nothing was to change. */
  undo?: Checkpoint;
}

/** A checkpoint and the present files, as two trees that git can compare. */
export interface SinceCheckpoint {
  store: WorkTree;
  checkpoint: Checkpoint;
  now: string;
  /** What one of the two does not hold. It is the same in both. */
  leftOut: RawPath[];
}

/** The checkpoints of one pane in one work tree. */
export class CheckpointHistory {
  constructor(
    private readonly store: Store,
    private readonly owner: Owner,
  ) {}

  /** Newest first. */
  async list(): Promise<Checkpoint[]> {
    return (await this.all()).filter((checkpoint) => this.owns(checkpoint));
  }

  async leftOutOfLastTurn(): Promise<RawPath[]> {
    const last = (await this.list()).find(({ kind }) => kind === 'turn');
    return (last && (await readManifest(this.store, last)).leftOut) ?? [];
  }

  /** `signal` aborts once the agent is at work, and what is read after that may hold its edits. */
  saveTurn(signal: AbortSignal): Promise<Checkpoint> {
    const attempt = async (): Promise<Checkpoint> => {
      const snapshot = await scan(this.store, { write: true });
      if (signal.aborted) throw new ProgramaError('timeout', 'the agent went on before the files were saved');
      return this.save(snapshot, 'turn');
    };
    // A file may have gone while it was being read, or contents that we remembered may have been collected.
    return attempt().catch((error: unknown) => (signal.aborted ? Promise.reject(error) : attempt()));
  }

  async revert(checkpoint: Checkpoint, dryRun: boolean): Promise<Reverted> {
    const { store } = this;
    const target = await readCheckpoint(store, checkpoint);
    const { leftOut } = target;
    const stuck = await addSparseFiles(store, target);
    const now = await scan(store, { write: !dryRun, also: target.files }).catch((error: unknown) => {
      if (!(error instanceof ProgramaError)) throw error;
      throw new ProgramaError(error.code, `nothing was changed, as the files cannot be saved first: ${error.message}`);
    });
    const plan = await planRevert(store.tree, now, target);
    plan.skipped = [...plan.skipped, ...stuck];
    if (dryRun || plan.restored.length + plan.deleted.length === 0) return { ...plan, leftOut };
    const undo = await this.save(now, checkpoint.kind === 'before_revert' ? 'before_undo' : 'before_revert');
    return { ...(await applyRevert(store, now, target, plan)), leftOut, undo };
  }

  async since(checkpoint: Checkpoint): Promise<SinceCheckpoint> {
    const { store } = this;
    const before = await readCheckpoint(store, checkpoint);
    const now = await scan(store, { write: true, also: before.files });
    const files: Snapshot['files'] = now.files;
    const unread = new Set(now.leftOut);
    await inBatches(
      [...files.keys()],
      (path) => !before.files.has(path) && isWithin(before.leftAlone, path) && files.delete(path),
    );
    await inBatches(before.files, ([path, file]) => isWithin(unread, path) && files.set(path, file));
    const leftOut = [...new Set([...before.leftOut, ...unread])];
    return { store: store.own, checkpoint, now: await writeTree(store, now), leftOut };
  }

  /** The store goes with the last checkpoint in it. */
  async deleteAll(): Promise<void> {
    const { store, owner } = this;
    const all = await this.all();
    const own = all.filter(({ surfaceId }) => surfaceId === owner.surfaceId);
    if (own.length < all.length) return this.delete(own);
    forgetScans(store.tree.root);
    await store.remove();
  }

  private async all(): Promise<Checkpoint[]> {
    return this.store.exists ? listCheckpoints(this.store.own) : [];
  }

  private owns({ surfaceId, treeKey }: Checkpoint): boolean {
    return treeKey === keyOf(this.store.tree.root) && surfaceId === this.owner.surfaceId;
  }

  private async delete(checkpoints: Checkpoint[]): Promise<void> {
    if (checkpoints.length === 0) return;
    await deleteCheckpoints(this.store.own, checkpoints);
    await this.store.tidy();
  }

  private async save(snapshot: Scan, kind: Checkpoint['kind']): Promise<Checkpoint> {
    const { store, owner } = this;
    const all = await this.all();
    const own = all.filter((checkpoint) => this.owns(checkpoint));
    // In order even if the clock is set back.
    const time = Math.max(Date.now(), (own[0]?.time ?? 0) + 1);
    const saved = await writeCheckpoint(store, snapshot, { ...owner, time, kind }).catch((error: unknown) => {
      // Contents that we took to be stored may have been collected.
      forgetScans(store.tree.root);
      throw error;
    });
    const lastTurn = [saved, ...own].find((checkpoint) => checkpoint.kind === 'turn');
    const surplus = own.slice(KEPT_PER_PANE - 1).filter((checkpoint) => checkpoint !== lastTurn);
    const expired = all.filter(
      (other) => other.workspaceId !== owner.workspaceId && !this.owns(other) && other.time < time - OTHERS_KEPT_MS,
    );
    // A ref that is locked now goes with the next checkpoint.
    await this.delete([...surplus, ...expired]).catch(() => {});
    return saved;
  }
}
