import { createHash } from 'node:crypto';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { DiffFile, ReviewMode } from '../../../protocol/review.ts';
import { Git } from '../../host/git/run.ts';
import { type Base, type Comparison, committedSince, findBases } from './base.ts';
import { ChangeReader } from './changes.ts';

export interface Diff {
  id: string;
  files: DiffFile[];
  mode: ReviewMode;
  /** The one that was found, which may not be the one asked for. */
  baseBranch: string;
  /** What a limit has left out. */
  omission: string | null;
  generatedAt: number;
}

/**
 * From HEAD, or from where the branch began, to the files as they are on disk. With no mode chosen, it is the branch
 * if the agent has committed, or if only commits are there to see.
 */
export async function readDiff(root: string, chosen: Comparison, agentStart?: string | null): Promise<Diff> {
  const git = await Git.open(root);
  const bases = await findBases(git, chosen.baseBranch, agentStart);
  const { head, branch, agent } = bases;
  const fork = branch instanceof ProgramaError ? undefined : branch;
  const read = async (mode: ReviewMode, { commit, name }: Base): Promise<Diff> => {
    const reader = new ChangeReader({ isAsked: chosen.mode === 'branch' });
    const files = await reader.read(git, commit);
    const hash = createHash('sha1');
    await inBatches(files, (file) => hash.update(JSON.stringify(file)));
    const generatedAt = Math.floor(Date.now() / 1000);
    return { id: hash.digest('hex'), files, mode, baseBranch: name, omission: reader.omission, generatedAt };
  };

  if (chosen.mode === 'branch') {
    const hasNothingToShow = !chosen.baseBranch && (!fork || fork.commit === head);
    const base = (hasNothingToShow && agent) || branch;
    if (base instanceof ProgramaError) throw base;
    return read('branch', base);
  }
  const committed = chosen.mode
    ? undefined
    : committedSince(chosen.baseBranch ? { ...bases, agent: undefined } : bases);
  if (committed && agent) return read('branch', committed);
  const uncommitted = await read('uncommitted', { commit: head, name: fork?.name ?? 'HEAD' });
  return committed && uncommitted.files.length === 0 ? read('branch', committed) : uncommitted;
}
