import { commitOf, defaultBranches } from '../../host/git/branches.ts';
import { SHORT_ID_LENGTH } from '../../host/git/locate.ts';
import type { Git } from '../../host/git/run.ts';
import { recordedBase } from '../worktrees/repo.ts';

/* The branch that a task will land on. */

export const LOCAL = 'refs/heads/';

export const shortName = (ref: string): string =>
  ref.startsWith('refs/') ? ref.replace(/^refs\/(heads|remotes|tags)\//, '') : ref.slice(0, SHORT_ID_LENGTH);

export interface Base {
  /** A local branch's full name, unless there is none to land on. */
  ref: string;
  commit: string;
  /** The remote branch that the task was started from, which `ref` stands for. */
  remote?: string;
  /** The branch that the task was started from has gone, and `ref` is only a guess. */
  lost?: string;
}

export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return (await git.run('merge-base', ['--is-ancestor', '--end-of-options', older, newer])).exitCode === 0;
}

/** The recorded base, else the default branch. Undefined for a default branch itself, and where there is none. */
export async function findBase(git: Git, branch: string | null): Promise<Base | undefined> {
  const resolved = async (ref: string | undefined): Promise<Base | undefined> => {
    const commit = ref && ref !== LOCAL + branch && (await commitOf(git, ref));
    return ref && commit ? { ref, commit } : undefined;
  };
  const named = branch ? await recordedBase(git, branch) : undefined;
  const recorded = await resolved(named);
  if (recorded?.ref.startsWith(LOCAL)) return recorded;
  const prefix = git.remotes.map((name) => `refs/remotes/${name}/`).find((each) => recorded?.ref.startsWith(each));
  // A branch that was started from its own remote copy lands where any other would.
  if (recorded && prefix && recorded.ref !== prefix + branch) {
    const local = await resolved(LOCAL + recorded.ref.slice(prefix.length));
    return local ? { ...local, remote: recorded.ref } : recorded;
  }
  const defaults = await defaultBranches(git);
  const usual = defaults.includes(LOCAL + branch) ? undefined : await resolved(defaults[0]);
  if (!recorded && named?.startsWith(LOCAL)) return usual && { ...usual, lost: named };
  // Landing a fix of an old release must not bring that release's other commits along.
  return recorded && !prefix && !(usual && (await isAncestor(git, recorded.commit, usual.commit))) ? recorded : usual;
}
