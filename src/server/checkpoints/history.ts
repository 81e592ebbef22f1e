import { ProgramaError } from '../../protocol/errors.ts';
import type { WorkTree } from '../git/work-tree.ts';
import { applyRevert } from './apply.ts';
import { type Changes, planRevert } from './plan.ts';
import { forgetScans, type Scan, scan } from './scan.ts';
import {
  type Checkpoint,
  deleteCheckpoints,
  listCheckpoints,
  type Owner,
  readCheckpoint,
  writeCheckpoint,
} from './store.ts';

const KEPT_PER_PANE = 20;
const OTHERS_KEPT_MS = 7 * 24 * 3600 * 1000;

export interface Reverted extends Changes {
  /** The files from just before. There is none if nothing was to change. */
  undo?: Checkpoint;
}

/** The checkpoints of one pane in one work tree. */
export class CheckpointHistory {
  constructor(
    private readonly tree: WorkTree,
    private readonly owner: Owner,
  ) {}

  /** Newest first. */
  async list(): Promise<Checkpoint[]> {
    return (await listCheckpoints(this.tree)).filter((checkpoint) => this.owns(checkpoint));
  }

  /** `signal` aborts once the agent is at work, and what is read after that may hold its edits. */
  async saveTurn(signal: AbortSignal): Promise<Checkpoint> {
    const snapshot = await scan(this.tree, { store: true });
    if (signal.aborted) throw new ProgramaError('timeout', 'the agent went on before the files were saved');
    return this.save(snapshot, 'turn');
  }

  async revert(checkpoint: Checkpoint, dryRun: boolean): Promise<Reverted> {
    const { tree } = this;
    const target = await readCheckpoint(tree, checkpoint);
    const now = await scan(tree, { store: !dryRun, also: target.files.keys() }).catch((error: unknown) => {
      if (!(error instanceof ProgramaError)) throw error;
      throw new ProgramaError(error.code, `nothing was changed, as the files cannot be saved first: ${error.message}`);
    });
    const plan = await planRevert(tree, now, target);
    if (dryRun || plan.restored.length + plan.deleted.length === 0) return plan;
    const undo = await this.save(now, checkpoint.kind === 'before_revert' ? 'before_undo' : 'before_revert');
    return { ...(await applyRevert(tree, now, target, plan)), undo };
  }

  private owns({ surfaceId, isOfThisTree }: Checkpoint): boolean {
    return isOfThisTree && surfaceId === this.owner.surfaceId;
  }

  private async save(snapshot: Scan, kind: Checkpoint['kind']): Promise<Checkpoint> {
    const { tree, owner } = this;
    const all = await listCheckpoints(tree);
    const own = all.filter((checkpoint) => this.owns(checkpoint));
    // In order even if the clock is set back.
    const time = Math.max(Date.now(), (own[0]?.time ?? 0) + 1);
    const saved = await writeCheckpoint(tree, snapshot, { ...owner, time, kind }).catch((error: unknown) => {
      // `git gc` may have dropped contents that we took to be stored.
      forgetScans(tree.root);
      throw error;
    });
    const lastTurn = [saved, ...own].find((checkpoint) => checkpoint.kind === 'turn');
    const surplus = own.slice(KEPT_PER_PANE - 1).filter((checkpoint) => checkpoint !== lastTurn);
    const expired = all.filter(
      (other) => other.workspaceId !== owner.workspaceId && !this.owns(other) && other.time < time - OTHERS_KEPT_MS,
    );
    // A ref that is locked now goes with the next checkpoint.
    await deleteCheckpoints(tree, [...surplus, ...expired]).catch(() => {});
    return saved;
  }
}
