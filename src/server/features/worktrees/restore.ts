import { existsSync, mkdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { ProgramaError } from '../../../protocol/errors.ts';
import { isMissing } from '../../host/disk/disk.ts';
import { withScratch } from '../../host/disk/files.ts';
import { commitOf } from '../../host/git/branches.ts';
import { Git } from '../../host/git/run.ts';
import { rawPath, readablePath } from '../../host/git/work-tree.ts';
import { CHECKOUT, settleFilters } from './checkout.ts';
import { findGitDirectory } from './git-directory.ts';
import { BRANCH_BUNDLE, type Dropped, KeptFolder, LOOSE_BUNDLE, STAGED_PATCH } from './kept.ts';
import { addRecord } from './records.ts';
import { gitOutput, outputOf, type Repo } from './repo.ts';

/* Undoing a drop: the worktree's folder and its git directory move back, and git writes the files that were deleted. */

export type Restorable = KeptFolder & { record: { dropped: Dropped } };

/** The latest first. A drop that was cut short before it moved anything has left only a record. */
export async function restorable(repo?: Repo): Promise<Restorable[]> {
  const isOurs = (kept: KeptFolder): kept is Restorable =>
    kept.record.dropped !== undefined && (!repo || kept.record.commonDirectory === repo.commonDirectory);
  return (await KeptFolder.all())
    .filter(isOurs)
    .filter(({ path }) => existsSync(join(path, 'files')) || existsSync(join(path, 'git')))
    .sort((a, b) => b.record.removedAt.localeCompare(a.record.removedAt));
}

/** `git gc` may have deleted these meanwhile. */
async function restoreObjects({ git }: Repo, { path, record }: KeptFolder): Promise<void> {
  for (const bundle of [BRANCH_BUNDLE, LOOSE_BUNDLE].map((name) => join(path, name)).filter(existsSync)) {
    outputOf('bundle', await git.runAsUser(['bundle', 'unbundle', bundle], CHECKOUT));
  }
  if (!existsSync(join(path, STAGED_PATCH)) || !record.head) return;
  await withScratch(async (scratch) => {
    const options = { ...CHECKOUT, env: { GIT_INDEX_FILE: join(scratch, 'index'), GIT_WORK_TREE: scratch } };
    await git.runAsUser(['read-tree', record.head as string], options);
    await git.runAsUser(['apply', '--cached', '--whitespace=nowarn', join(path, STAGED_PATCH)], options);
  });
}

async function restoreBranch({ git }: Repo, { branch, head, dropped }: Restorable['record']): Promise<void> {
  if (!branch || !head || (await commitOf(git, `refs/heads/${branch}`))) return;
  await gitOutput(git, 'update-ref', ['--create-reflog', '-m', 'programa restore', `refs/heads/${branch}`, head, '']);
  await git.run('config', ['--local', '--remove-section', `branch.${branch}`]);
  for (const [key, value] of dropped.settings) {
    await gitOutput(git, 'config', ['--local', '--add', '--', `branch.${branch}.${key}`, value]);
  }
}

/** Returns the git directory. Nothing is awaited, so that nobody sees one part without the other. */
function moveBack(kept: Restorable, leftInPlace: string | undefined): string {
  const { path, commonDirectory, dropped } = kept.record;
  const wanted = join(commonDirectory, 'worktrees', dropped.gitName);
  let gitDirectory = wanted;
  for (let number = 1; existsSync(gitDirectory); number++) gitDirectory = wanted + number;
  gitDirectory = leftInPlace ?? gitDirectory;
  for (const folder of [path, gitDirectory]) mkdirSync(dirname(folder), { recursive: true });
  const files = join(kept.path, 'files');
  if (existsSync(files)) renameSync(realpathSync(files), path);
  else mkdirSync(path);
  if (!leftInPlace) renameSync(realpathSync(join(kept.path, 'git')), gitDirectory);
  writeFileSync(join(path, '.git'), `gitdir: ${gitDirectory}\n`);
  return gitDirectory;
}

/** In submodules too. `renamed` mends the path in a submodule's `.git` file. */
async function writeMissing(
  top: string,
  root: string,
  deleted: Set<string>,
  renamed: (text: string) => string,
): Promise<void> {
  const git = await Git.open(root);
  const options = { ...CHECKOUT, encoding: 'latin1' } as const;
  const names = (await gitOutput(git, 'ls-files', ['--deleted', '-z'], options)).split('\0').filter(Boolean);
  const prefix = rawPath(relative(top, root));
  const unmerged = await gitOutput(git, 'ls-files', ['--unmerged', '-z'], options);
  const missing = names.filter(
    (name) => !deleted.has(readablePath(join(prefix, name))) && !unmerged.includes(`\t${name}\0`),
  );
  const input = Buffer.from(missing.map((name) => `${name}\0`).join(''), 'latin1');
  outputOf('checkout-index', await git.runAsUser(['checkout-index', '-u', '-z', '--stdin'], { ...CHECKOUT, input }));
  if (!existsSync(join(root, '.gitmodules'))) return;
  const index = await gitOutput(git, 'ls-files', ['--stage', '-z']);
  for (const [, folder = ''] of index.matchAll(/(?<=^|\0)160000 \w+ 0\t([^\0]+)/g)) {
    const pointer = join(root, folder, '.git');
    const text = await readFile(pointer, 'utf8').catch(() => undefined);
    if (text === undefined) continue;
    await writeFile(pointer, renamed(text));
    await writeMissing(top, join(root, folder), deleted, renamed);
  }
}

/** It overwrites nothing. Returns warnings. */
export async function restoreWorktree(repo: Repo, kept: Restorable): Promise<string[]> {
  const { path, branch, head, deleted, dropped } = kept.record;
  const now = branch && (await commitOf(repo.git, `refs/heads/${branch}`));
  const isTaken = repo.worktrees.some((each) => branch && each.branch === branch && each.path !== path);
  if (isTaken || (now && now !== head)) {
    throw new ProgramaError('already_exists', `there is another branch ${branch} now: rename or drop it first`, {
      branch,
    });
  }
  if (!(await isMissing(path))) {
    throw new ProgramaError('worktree_path_exists', `${path} is in the way: move it first`, { path });
  }
  // The server may have died between the two moves.
  const leftInPlace = existsSync(join(kept.path, 'git')) ? undefined : await findGitDirectory(repo, path);
  await restoreObjects(repo, kept);
  await restoreBranch(repo, kept.record);
  const gitDirectory = moveBack(kept, leftInPlace);
  if (dropped.task) await addRecord(path, repo.main.path, gitDirectory, dropped.task);
  const renamed = (text: string): string =>
    text.replace(`/worktrees/${dropped.gitName}/`, () => `/${relative(repo.commonDirectory, gitDirectory)}/`);
  await writeMissing(path, path, new Set(deleted), renamed);
  await kept.discard();
  return settleFilters(path);
}
