import { lstat } from 'node:fs/promises';
import { errnoOf, ProgramaError } from '../../protocol/errors.ts';
import { Git } from '../git/run.ts';
import { WorkQueue } from '../scheduling/work-queue.ts';
import { measure, removeFolder } from '../storage/disk.ts';
import { gitDirectoryOf, hasLooseCommits, protectionOf, readContents } from './inspect.ts';
import { dropRecord } from './records.ts';
import { gitOutput, type Repo, type Worktree } from './repo.ts';

/** Creating, opening and removing take turns, so that none acts on what another is halfway through. */
export const worktreeTurns = new WorkQueue(1);

export const isMissing = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => false,
    (error) => errnoOf(error) === 'ENOENT',
  );

/** Deletes a worktree with no further question, and returns the bytes freed. Its branch stays. */
export async function deleteWorktree(repo: Repo, path: string): Promise<number> {
  // Git would delete across mounts, so it is left only its own records to remove.
  const freed = (await isMissing(path)) ? 0 : await removeFolder(path);
  await gitOutput(await Git.open(repo.commonDirectory), 'worktree remove', ['--', path]);
  await dropRecord(path);
  return freed;
}

export async function checkRemovable(repo: Repo, worktree: Worktree, force: boolean): Promise<void> {
  const { path } = worktree;
  const refusal = (why: string): ProgramaError => new ProgramaError('invalid_state', `${path} ${why}`, { path });
  const protection = await protectionOf(repo, worktree);
  if (protection) throw refusal(protection);
  let unsaved: string | undefined;
  if (!(await isMissing(path))) {
    const gitDirectory = await gitDirectoryOf(repo, path);
    if (!gitDirectory) throw refusal('is no longer a worktree of this repository');
    if ((await measure(path)).hasMount) throw refusal('holds a mounted volume');
    if (!force) ({ unsaved } = await readContents(path, gitDirectory));
  }
  if (!force && (await hasLooseCommits(repo, worktree))) unsaved ??= 'has commits that are on no branch';
  if (unsaved) throw new ProgramaError('worktree_dirty', `${path} ${unsaved}; force discards them`, { path, unsaved });
}
