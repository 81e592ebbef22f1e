import type { Git } from '../../host/git/run.ts';
import { gitOutput } from './repo.ts';

/*
 * What a branch was started from: a full ref such as `refs/heads/main`, or else a commit's id. It is in the branch's
 * section of git's configuration, so git renames and deletes it with the branch.
 */

const keyOf = (branch: string): string => `branch.${branch}.programaBase`;

export async function recordBase(git: Git, branch: string, base: string): Promise<void> {
  await gitOutput(git, 'config', ['--local', '--replace-all', keyOf(branch), base]);
}

/** Undefined for a branch that we did not make. The ref may have been deleted since. */
export async function recordedBase(git: Git, branch: string): Promise<string | undefined> {
  return (await git.run('config', ['--local', '--get', keyOf(branch)])).stdout || undefined;
}
