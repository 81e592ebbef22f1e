import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramaError } from '../../../../protocol/errors.ts';
import { isMissing } from '../../../host/disk/disk.ts';
import { foldersOf, isWithin } from '../../../host/disk/files.ts';
import { commitOf } from '../../../host/git/branches.ts';
import { Git } from '../../../host/git/run.ts';
import { gitOutput, Repo } from '../../worktrees/repo.ts';
import { LOCAL } from '../base.ts';
import { gitDirectoryAt, recordsOf, uncommittedFiles, unfinishedIn } from './commit.ts';
import { failure, type Job, named } from './jobs.ts';
import type { Opened } from './subject.ts';

/* Moving a base. Nothing here stashes or overwrites. */

const FAST_FORWARD = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
/** These name the branch that a rebase or a bisect has left, and will come back to. */
const LEFT_BRANCH = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];
/** Git lists such files with a tab before each. */
const IN_THE_WAY = /would be (overwritten|removed)|would lose untracked files/;

async function isBeingRewritten({ commonDirectory }: Repo, ref: string): Promise<boolean> {
  const linked = await readdir(join(commonDirectory, 'worktrees')).catch(() => []);
  for (const directory of [commonDirectory, ...linked.map((name) => join(commonDirectory, 'worktrees', name))]) {
    for (const name of LEFT_BRANCH) {
      const branch = (await readFile(join(directory, name), 'utf8').catch(() => '')).trim();
      if (branch === ref || LOCAL + branch === ref) return true;
    }
  }
  return false;
}

function inTheWay(path: string, files: string[]): ProgramaError {
  const message = `uncommitted work in ${path} is in the way: ${named(files)}. Commit or move it, and land again`;
  return new ProgramaError('worktree_dirty', message, { path, files });
}

/** Git in the checkout that has the base, if one has. It throws if the base could not move to that commit or tree now. */
export async function checkWayIsClear({ main, base, baseName }: Opened, target: string): Promise<Git | undefined> {
  const repo = await Repo.open(main);
  const busy = new ProgramaError(
    'invalid_state',
    `${baseName} has a merge, rebase or bisect under way: finish it first`,
  );
  if (await isBeingRewritten(repo, base.ref)) throw busy;
  const checkout = repo.worktrees.find(({ branch }) => branch === baseName);
  if (!checkout || (await isMissing(checkout.path))) return undefined;
  const git = await Git.open(checkout.path);
  if (unfinishedIn(await gitDirectoryAt(checkout.path).catch(() => checkout.path))) throw busy;
  // Git itself would bring back a file that the person has deleted.
  const changed = new Set(
    recordsOf(await gitOutput(git, 'diff', ['--name-only', '-z', '--no-renames', base.commit, target, '--'])),
  );
  const folders = new Set([...changed].flatMap(foldersOf));
  const files = (await uncommittedFiles(git)).filter((file) => isWithin(changed, file) || folders.has(file));
  if (files.length > 0) throw inTheWay(checkout.path, files);
  return git;
}

/** False if the base is no longer where it was. Once git has begun, neither a cancel nor the server's death stops it. */
export async function fastForward(job: Job, task: Opened, commit: string): Promise<boolean> {
  const { base, baseName, name } = task;
  const tip = (): Promise<string | undefined> => commitOf(task.git, base.ref);
  if ((await tip()) !== base.commit) return false;
  const checkout = await checkWayIsClear(task, commit);
  // The person may have switched branches while their files were looked at.
  if (checkout && (await gitOutput(checkout, 'rev-parse', ['--symbolic-full-name', 'HEAD'])) !== base.ref) return false;
  job.begin(`Moving ${baseName}`);
  const action = `programa land ${name}`;
  const options = { mustFinish: true, env: { GIT_REFLOG_ACTION: action } };
  const { ok, output } = await (checkout
    ? job.git(checkout, [...FAST_FORWARD, commit], options)
    : job.git(task.git, ['update-ref', '-m', action, base.ref, commit, base.commit], options));
  if (ok) return true;
  if ((await tip()) !== base.commit) return false;
  if (checkout && IN_THE_WAY.test(output)) throw inTheWay(checkout.directory, output.match(/(?<=^\t).+/gm) ?? []);
  // Git writes the files before it moves the branch, which a lock or a hook may then refuse.
  if (checkout) await job.git(checkout, ['read-tree', '-m', '-u', commit, base.commit], options);
  throw failure('git_command_failed', `${baseName} could not be moved`, output);
}
