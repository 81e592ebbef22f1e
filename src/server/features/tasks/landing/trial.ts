import { randomBytes } from 'node:crypto';
import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ProgramaError } from '../../../../protocol/errors.ts';
import { removeFolder } from '../../../host/disk/disk.ts';
import { Git } from '../../../host/git/run.ts';
import { isAlive } from '../../../host/processes.ts';
import { gitOutput } from '../../worktrees/repo.ts';
import { gitDirectoryAt, recordsOf } from './commit.ts';
import type { Job } from './jobs.ts';
import type { Opened } from './subject.ts';

/*
 * A checkout in which a task and its base are merged and checked. It shares the repository as a worktree does, but is
 * not listed among them, so one that a crash leaves behind holds no branch and is in nobody's way.
 */

/** Its git directory is below the repository's, since a person's configuration may go by that path. */
const FOLDER = 'programa-landing';
const OWN_FILES = ['config.worktree', 'info/sparse-checkout'];
const REFUSING_HOOK = /^(pre-commit|pre-merge-commit|prepare-commit-msg|commit-msg|pre-rebase)$/;

const folderName = (id: string): string => `.${FOLDER}-${id}`;

async function remove(gitDirectory: string): Promise<void> {
  const folder = await readFile(join(gitDirectory, 'folder'), 'utf8').catch(() => '');
  if (basename(folder) === folderName(basename(gitDirectory))) await removeFolder(folder).catch(() => {});
  await rm(gitDirectory, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes those of servers that have died. */
export async function sweepTrials(commonDirectory: string): Promise<void> {
  const all = join(commonDirectory, FOLDER);
  for (const id of await readdir(all).catch(() => [])) {
    if (!isAlive(Number.parseInt(id, 10))) await remove(join(all, id));
  }
}

export async function hasCommitHooks(git: Git): Promise<boolean> {
  const folder = resolve(git.directory, (await git.runAsUser(['rev-parse', '--git-path', 'hooks'])).stdout);
  return (await readdir(folder).catch(() => [])).some((name) => REFUSING_HOOK.test(name));
}

/** What git ignores in the task, such as its dependencies and its `.env`. Hooks and checks need these. */
export async function ignoredFiles({ git }: Opened): Promise<string[]> {
  return recordsOf(
    await gitOutput(git, 'ls-files', ['-z', '--others', '--ignored', '--exclude-standard', '--directory']),
  );
}

/** Runs some work in a checkout of that commit. It lies beside the task, on the same volume. */
export async function inTrial<Result>(
  job: Job,
  task: Opened,
  commit: string,
  work: (git: Git) => Promise<Result>,
): Promise<Result> {
  const id = `${process.pid}-${randomBytes(4).toString('hex')}`;
  const gitDirectory = join(task.repo.commonDirectory, FOLDER, id);
  const folder = join(dirname(task.path), folderName(id));
  const root = join(folder, basename(task.path));
  try {
    await mkdir(gitDirectory, { recursive: true });
    const files = { folder, commondir: '../..\n', HEAD: `${commit}\n` };
    for (const [name, text] of Object.entries(files)) await writeFile(join(gitDirectory, name), text);
    const source = await gitDirectoryAt(task.path);
    for (const name of OWN_FILES) await cp(join(source, name), join(gitDirectory, name)).catch(() => {});
    await mkdir(root, { recursive: true, mode: 0o700 });
    // It may lie in another checkout, which must not commit it.
    await writeFile(join(folder, '.gitignore'), '*\n');
    await writeFile(join(root, '.git'), `gitdir: ${gitDirectory}\n`);
    const git = await Git.open(root);
    if ((await gitOutput(git, 'rev-parse', ['--show-toplevel'])) !== root) {
      throw new ProgramaError('not_supported', `${task.name} sets core.worktree, so it cannot be merged apart`);
    }
    await job.gitOrFail(git, ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);
    return await work(git);
  } finally {
    await remove(gitDirectory);
  }
}
