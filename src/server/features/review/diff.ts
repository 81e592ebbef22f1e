import { ProgramaError } from '../../../protocol/errors.ts';
import type { DiffFile, ReviewMode } from '../../../protocol/review.ts';
import { Git } from '../../host/git/run.ts';
import { type Base, type Comparison, committedSince, findBases } from './base.ts';
import { ChangeReader } from './changes.ts';
import { idOf } from './parse.ts';

export interface Diff {
  id: string;
  files: DiffFile[];
  mode: ReviewMode;
  /** The one that was found, which may not be the one asked for. */
  baseBranch: string;
  /** Where the work begins. Null before the first commit. */
  baseCommit: string | null;
  /** From there to the files as they were read, submodules' files apart. */
  patch: string;
  /** When the turn began or the last review ended, in those modes. Unix seconds. */
  since?: number;
  /** What a limit has left out. */
  omission: string | null;
  generatedAt: number;
}

export const withId = (files: DiffFile[]): Pick<Diff, 'id' | 'files'> => ({
  id: idOf(files.map(({ id }) => id).join()),
  files,
});

/** From HEAD, or from where the branch began, to the files as they are on disk. */
export async function readDiff(root: string, chosen: Comparison, agentStart?: string | null): Promise<Diff> {
  const git = await Git.open(root);
  const bases = await findBases(git, chosen.baseBranch, agentStart);
  const { head, branch, agent, isOnDefault } = bases;
  const fork = branch instanceof ProgramaError ? undefined : branch;
  const read = async (mode: ReviewMode, { commit, name }: Base): Promise<Diff> => {
    const reader = new ChangeReader({ isAsked: chosen.mode === 'branch' });
    const files = await reader.read(git, commit);
    const { omission, patch = '' } = reader;
    const generatedAt = Math.floor(Date.now() / 1000);
    return { ...withId(files), mode, baseBranch: name, baseCommit: commit, patch, omission, generatedAt };
  };

  if (chosen.mode === 'branch') {
    const hasNothingToShow = !chosen.baseBranch && (!fork || fork.commit === head);
    const base = (hasNothingToShow && agent) || branch;
    if (base instanceof ProgramaError) throw base;
    return read('branch', base);
  }
  const committed =
    chosen.mode === 'uncommitted'
      ? undefined
      : committedSince(chosen.baseBranch ? { ...bases, agent: undefined } : bases);
  if (committed && (agent || chosen.baseBranch || !isOnDefault)) return read('branch', committed);
  // A person's own unpushed commits on the default branch are shown only if there is nothing else to see.
  const uncommitted = await read('uncommitted', { commit: head, name: fork?.name ?? 'HEAD' });
  return committed && uncommitted.files.length === 0 ? read('branch', committed) : uncommitted;
}
