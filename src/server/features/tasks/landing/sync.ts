import { foldersOf, isWithin } from '../../../host/disk/files.ts';
import { gitOutput } from '../../worktrees/repo.ts';
import {
  commitWork,
  conflictIn,
  defaultMessage,
  gitDirectoryAt,
  recordsOf,
  uncommittedFiles,
  unfinishedIn,
  unmergedFiles,
} from './commit.ts';
import { failure, type Job } from './jobs.ts';
import type { Opened } from './subject.ts';

async function isWorkInTheWay({ git, base }: Opened): Promise<boolean> {
  const incoming = await gitOutput(git, 'diff', ['--name-only', '-z', '--no-renames', `HEAD...${base.commit}`, '--']);
  const changed = new Set(recordsOf(incoming));
  const folders = new Set([...changed].flatMap(foldersOf));
  if ((await uncommittedFiles(git)).some((file) => isWithin(changed, file) || folders.has(file))) return true;
  // Git makes no merge commit over staged changes.
  return (await git.run('diff', ['--cached', '--quiet'])).exitCode !== 0;
}

/** Merges the base into the task, and returns how many commits came in. A conflict stays in the files. */
export async function sync(job: Job, task: Opened): Promise<number> {
  const { git, base, baseName, name, path } = task;
  const commitFirst = async (): Promise<void> => commitWork(job, task, await defaultMessage(task, { isPartial: true }));
  if (unfinishedIn(await gitDirectoryAt(path))) await commitFirst();
  const commits = Number(await gitOutput(git, 'rev-list', ['--count', base.commit, '^HEAD', '--']));
  if (commits === 0) return 0;
  if (await isWorkInTheWay(task)) await commitFirst();
  job.begin('Syncing');
  const flags = ['--quiet', '--ff', '--no-edit', '--no-squash', '--commit', '--no-autostash', '--no-overwrite-ignore'];
  const args = ['merge', ...flags, `--message=Merge ${baseName} into ${name}`, base.ref];
  const { ok, output } = await job.git(git, args, { mustFinish: true });
  if (ok) return commits;
  const files = await unmergedFiles(git);
  if (files.length > 0) throw conflictIn(job, `${name} has conflicts with ${baseName} to resolve`, files);
  throw failure('git_command_failed', `git could not merge ${baseName} into ${name}`, output);
}
