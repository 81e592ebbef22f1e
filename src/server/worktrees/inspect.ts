import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../protocol/paths.ts';
import { foldersOf } from '../checkpoints/disk.ts';
import { locateRepository } from '../git/locate.ts';
import { Git } from '../git/run.ts';
import { inBatches } from '../scheduling/batches.ts';
import { buildFolderOf } from '../storage/build-folders.ts';
import { gitOutput, type Repo, type Worktree } from './repo.ts';

/* What removing a worktree would lose. */

const STATUS_TIMEOUT_MS = 120_000;
const UNFINISHED = ['rebase-merge', 'rebase-apply', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'BISECT_LOG'];
const DEFAULT_BRANCHES = [
  ...['refs/heads/main', 'refs/heads/master'],
  ...['refs/remotes/origin/HEAD', 'refs/remotes/origin/main', 'refs/remotes/origin/master'],
];
/** In `ls-files --stage -v`: a submodule, or a file whose changes git has been told to overlook. */
const UNWATCHED = /(?<=^|\0)(?:[a-zS] \d+|. (160000)) [^\t]+\t([^\0]+)/g;

/** Undefined unless the folder is, at this moment, the linked worktree that the repository takes it for. */
export async function gitDirectoryOf(repo: Repo, path: string): Promise<string | undefined> {
  const found = await locateRepository(path);
  if (found?.root !== path) return undefined;
  const directory = await realpath(found.gitDirectory);
  if (dirname(directory) !== join(repo.commonDirectory, 'worktrees')) return undefined;
  const pointer = await readFile(join(directory, 'gitdir'), 'utf8').catch(() => '');
  return resolve(directory, pointer.trimEnd()) === join(path, '.git') ? directory : undefined;
}

/** Why not even force may remove it. */
export async function protectionOf(repo: Repo, worktree: Worktree): Promise<string | undefined> {
  const { path, isLocked } = worktree;
  if (worktree === repo.main) return 'is the main checkout';
  if (isLocked) return 'is locked';
  if (isWithin(path, await realpath(homedir()))) return 'holds the home folder';
  const holds = (other: Worktree): boolean => other !== worktree && isWithin(path, other.path);
  return repo.worktrees.some(holds) || isWithin(path, repo.commonDirectory) ? 'holds another worktree' : undefined;
}

export interface Contents {
  /** What is in no commit, in words. */
  unsaved: string | undefined;
  /** Git-ignored files and folders outside build folders. */
  ignored: string[];
}

/** We do not run git inside submodules, so one that is checked out may hold anything. */
async function unseenWork(path: string, gitDirectory: string, index: string): Promise<string | undefined> {
  const hasSubmodule = 'has a submodule, which may hold work';
  if (existsSync(join(gitDirectory, 'modules'))) return hasSubmodule;
  // A sparse checkout lists thousands of files, in a few folders that are not there.
  const folders = new Map<string, string[]>();
  const namesIn = async (folder: string): Promise<string[]> =>
    folders.get(folder) ?? (folders.set(folder, await readdir(folder).catch(() => [])).get(folder) as string[]);
  for (const [, isSubmodule, name = ''] of index.matchAll(UNWATCHED)) {
    const file = join(path, name);
    if (isSubmodule && (await namesIn(file)).length > 0) return hasSubmodule;
    if (!isSubmodule && (await namesIn(dirname(file))).length > 0 && existsSync(file)) {
      return `has a file whose changes git overlooks: ${name}`;
    }
  }
  return undefined;
}

/** Where a folder has tracked files, git says nothing of a `.git` beside them. */
async function innerRepository(path: string, index: string): Promise<string | undefined> {
  const folders = new Set<string>();
  await inBatches(index.split('\0'), (entry) => {
    for (const folder of foldersOf(entry.slice(entry.indexOf('\t') + 1))) folders.add(folder);
  });
  let found: string | undefined;
  await inBatches(folders, (folder) => {
    if (existsSync(join(path, folder, '.git'))) found ??= `has another repository in ${folder}`;
  });
  return found;
}

export async function readContents(path: string, gitDirectory: string): Promise<Contents> {
  const git = await Git.open(path);
  // Else `core.worktree` could make git speak of another folder than the one that we would delete.
  const options = { env: { GIT_WORK_TREE: path } };
  const everything = ['--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignored=matching'];
  const index = await gitOutput(git, 'ls-files', ['--stage', '-v', '-z'], options);
  const { exitCode, stdout, stderr } = await git.run('status', everything, { ...options, timeout: STATUS_TIMEOUT_MS });
  const entries = stdout.split('\0').filter(Boolean);
  const ignored = entries.filter((entry) => entry.startsWith('!! ')).map((entry) => entry.slice(3));
  const unsaved =
    (entries.length > ignored.length && 'has uncommitted changes') ||
    // Of a folder that it cannot read, git only warns.
    ((exitCode !== 0 || /could not open directory/.test(stderr)) && 'has files that git could not check') ||
    (UNFINISHED.some((name) => existsSync(join(gitDirectory, name))) && 'has a merge, rebase or bisect under way') ||
    (await unseenWork(path, gitDirectory, index)) ||
    (await innerRepository(path, index));
  // A folder with tracked files is source, whatever its name.
  const built = new Set(
    [...new Set(ignored.map(buildFolderOf))].filter((folder) => folder && !index.includes(`\t${folder}`)),
  );
  return { unsaved, ignored: ignored.filter((name) => !built.has(buildFolderOf(name))) };
}

async function refsAmong({ git }: Repo, patterns: string[], ...filters: string[]): Promise<string[]> {
  const listing = await gitOutput(git, 'for-each-ref', ['--format=%(refname)', ...filters, ...patterns]);
  return listing.split('\n').filter(Boolean);
}

/** Whether a default branch holds all its commits. A repository with none goes by its main checkout's branch. */
export async function isMerged(repo: Repo, { head, branch }: Worktree): Promise<boolean> {
  const defaults = (await refsAmong(repo, DEFAULT_BRANCHES)).filter((ref) => DEFAULT_BRANCHES.includes(ref));
  const candidates = defaults.length === 0 && repo.main.branch ? [`refs/heads/${repo.main.branch}`] : defaults;
  const targets = candidates.filter((ref) => ref !== `refs/heads/${branch}`);
  return targets.length > 0 && (await refsAmong(repo, targets, `--contains=${head}`)).length > 0;
}

/** A detached HEAD may be all that holds its commits. */
export async function hasLooseCommits(repo: Repo, { head, branch }: Worktree): Promise<boolean> {
  const lasting = ['refs/heads', 'refs/remotes', 'refs/tags'];
  return branch === null && (await refsAmong(repo, lasting, '--count=1', `--contains=${head}`)).length === 0;
}
