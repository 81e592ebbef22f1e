import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { locateRepository } from '../../host/git/locate.ts';
import type { GitOptions } from '../../host/git/run.ts';
import { GIT_TIMEOUT_MS, gitOutput, outputOf, type Repo } from './repo.ts';

/* A linked worktree's own folder in the repository: its HEAD, its index, and the repositories of its submodules. */

export const UNFINISHED = [
  ...['rebase-merge', 'rebase-apply', 'sequencer'],
  ...['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'BISECT_LOG'],
];
/** A detached HEAD, or a ref of the worktree's own, may be all that holds these. */
const LOOSE_COMMITS = ['HEAD', '--glob=refs/worktree', '--not', '--branches', '--remotes', '--tags'];
/** A shallow submodule's commit is fetched by its id, and is then in no branch of the remote. */
const NOT_FETCHED = ['--not', '--remotes', 'FETCH_HEAD'];
const UNPUSHED_COMMITS = ['HEAD', '--branches', 'refs/stash', ...NOT_FETCHED, '--tags'];

async function belongsTo(directory: string, path: string): Promise<boolean> {
  const pointer = await readFile(join(directory, 'gitdir'), 'utf8').catch(() => '');
  return resolve(directory, pointer.trimEnd()) === join(path, '.git');
}

/** Undefined unless the folder is, at this moment, the linked worktree that the repository takes it for. */
export async function gitDirectoryOf(repo: Repo, path: string): Promise<string | undefined> {
  const found = await locateRepository(path);
  if (found?.root !== path) return undefined;
  const directory = await realpath(found.gitDirectory);
  const isLinked = dirname(directory) === join(repo.commonDirectory, 'worktrees');
  return isLinked && (await belongsTo(directory, path)) ? directory : undefined;
}

/** For a worktree whose files are gone. */
export async function findGitDirectory(repo: Repo, path: string): Promise<string | undefined> {
  const all = join(repo.commonDirectory, 'worktrees');
  for (const name of await readdir(all)) if (await belongsTo(join(all, name), path)) return join(all, name);
  return undefined;
}

/** A submodule's name may have slashes, and it may have submodules itself. */
async function repositoriesBelow(folder: string): Promise<string[]> {
  if (existsSync(join(folder, 'HEAD'))) return [folder, ...(await repositoriesBelow(join(folder, 'modules')))];
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const inner = entries.filter((entry) => entry.isDirectory()).map(({ name }) => repositoriesBelow(join(folder, name)));
  return (await Promise.all(inner)).flat();
}

/** For commands that need no files, since those may be gone. */
const inside = (directory: string): GitOptions => ({
  env: { GIT_DIR: directory, GIT_WORK_TREE: directory },
  timeout: GIT_TIMEOUT_MS,
});

async function hasCommits({ git }: Repo, directory: string, revisions: string[]): Promise<boolean> {
  return (await gitOutput(git, 'rev-list', ['-1', '--ignore-missing', ...revisions, '--'], inside(directory))) !== '';
}

export interface GitState {
  /** Work that is nowhere else, in words. */
  unsaved: string | undefined;
  hasLooseCommits: boolean;
  /** A submodule has a commit that only a tag holds. Git cannot tell whether that tag was ever pushed. */
  isInDoubt: boolean;
}

export async function readGitState(repo: Repo, directory: string): Promise<GitState> {
  const state: GitState = {
    unsaved: undefined,
    hasLooseCommits: await hasCommits(repo, directory, LOOSE_COMMITS),
    isInDoubt: false,
  };
  const modules = join(directory, 'modules');
  const submodules = await repositoriesBelow(modules);
  if ([directory, ...submodules].some((each) => UNFINISHED.some((name) => existsSync(join(each, name))))) {
    state.unsaved = 'has a merge, rebase or bisect under way';
  }
  for (const submodule of submodules) {
    if (await hasCommits(repo, submodule, UNPUSHED_COMMITS).catch(() => true)) {
      state.unsaved ??= `has unpushed commits in the submodule ${relative(modules, submodule)}`;
    } else state.isInDoubt ||= await hasCommits(repo, submodule, ['--all', ...NOT_FETCHED]);
  }
  return state;
}

/*
 * What these two save would else be only in objects that `git gc` is free to delete. They run as the person's git, since
 * a partial clone may have to fetch.
 */

export async function saveLooseCommits({ git }: Repo, directory: string, file: string): Promise<void> {
  outputOf('bundle', await git.runAsUser(['bundle', 'create', '--quiet', file, ...LOOSE_COMMITS], inside(directory)));
}

export async function saveStagedChanges({ git }: Repo, directory: string, file: string): Promise<void> {
  const head = await git.run('rev-parse', ['--verify', 'HEAD'], inside(directory));
  const from = head.exitCode === 0 ? head.stdout : await gitOutput(git, 'hash-object', ['-t', 'tree', '/dev/null']);
  const args = ['diff-index', '--cached', '--binary', `--output=${file}`, from, '--'];
  outputOf('diff-index', await git.runAsUser(args, inside(directory)));
}
