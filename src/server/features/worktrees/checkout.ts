import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { isMissing } from '../../host/disk/disk.ts';
import { commitOf } from '../../host/git/branches.ts';
import { Git } from '../../host/git/run.ts';
import { gitDirectoryOf } from './git-directory.ts';
import { addRecord, allRecords, type TaskDetails } from './records.ts';
import { deleteWorktree, planRemoval } from './remove.ts';
import { causeOf, Repo, recordBase } from './repo.ts';

/** `api`, whether the repository is in `api`, `api.git` or `api/.bare`. */
function projectName({ main }: Repo): string {
  const name = basename(main.path);
  return main.head === null && name.startsWith('.') ? basename(dirname(main.path)) : name.replace(/\.git$/, '');
}

function firstFree(path: string, taken: string[]): string {
  let free = path;
  for (let number = 2; taken.includes(free); number++) free = `${path}-${number}`;
  return free;
}

/** Where a branch's worktree goes. Projects of one name, and branches such as `fix/a` and `fix-a`, get a folder each. */
async function defaultPath(repo: Repo, directory: string, branch: string): Promise<string> {
  const own = repo.worktrees.map(({ path }) => path);
  const others = (await allRecords())
    .filter((record) => record.repo !== repo.main.path && !own.includes(record.path) && existsSync(record.path))
    .map(({ path }) => dirname(path));
  const project = firstFree(repo.resolve(resolve(homedir(), expandHome(directory), projectName(repo))), others);
  return firstFree(join(project, branch.replace(/[^\p{L}\p{M}\p{N}_.-]/gu, '-')), own);
}

export interface CheckoutRequest {
  branch: string;
  base?: string;
  path?: string;
  new_branch?: boolean;
  /** `strict`: a hook that fails takes the worktree back. `none`: no hook runs. Default: as in git, it only warns. */
  hooks?: 'strict' | 'none';
  task?: TaskDetails;
}

export interface Checkout {
  path: string;
  warnings: string[];
  /** Takes back the worktree, and the branch if that is new. Only for one that nobody has been given yet. */
  undo(): Promise<void>;
}

/** Where a worktree's branch comes from. */
interface Source {
  /** A full ref or a commit's id. Without one, git takes the branch that exists, here or on a remote. */
  base?: string;
  /** The commits that the branch may be at once git has made it. None if it exists already. */
  starts: string[];
}

/** Git compares the times of files to the second. */
const INDEX_TICK_MS = 1050;
export const CHECKOUT = { timeout: 30 * 60_000 };

async function checkBranch(repo: Repo, branch: string): Promise<void> {
  const isValid =
    !/^(-|HEAD$|@$)/.test(branch) && (await repo.git.run('check-ref-format', [`refs/heads/${branch}`])).exitCode === 0;
  if (!isValid) throw new ProgramaError('invalid_params', `"${branch}" is not a valid branch name`, { branch });
  const existing_path = repo.worktrees.find((worktree) => worktree.branch === branch)?.path;
  if (existing_path) {
    throw new ProgramaError('branch_checked_out', `${branch} is checked out at ${existing_path}`, { existing_path });
  }
}

/** Undefined if no remote has the branch. */
async function remoteSource({ git }: Repo, branch: string): Promise<Source | undefined> {
  const starts = new Map<string, string>();
  for (const remote of git.remotes) {
    const commit = await commitOf(git, `refs/remotes/${remote}/${branch}`);
    if (commit) starts.set(remote, commit);
  }
  if (starts.size === 0) return undefined;
  const isClear = starts.size === 1 || starts.has(git.setting('checkout.defaultremote') ?? '');
  // Git would take a tag of that name first, and check out no branch.
  if (isClear && !(await commitOf(git, branch))) return { starts: [...starts.values()] };
  const choices = [...starts.keys()].map((remote) => `${remote}/${branch}`).join(' or ');
  throw new ProgramaError('invalid_params', `"${branch}" is ambiguous: give the base, such as ${choices}`, { branch });
}

/** In a rebase or a bisect, the main checkout's HEAD has left its branch for the moment. */
async function mainBranchOf({ commonDirectory }: Repo): Promise<string> {
  for (const name of ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START']) {
    const branch = (await readFile(join(commonDirectory, name), 'utf8').catch(() => '')).trim();
    if (branch && branch !== 'detached HEAD') return branch;
  }
  return 'main-worktree/HEAD';
}

async function sourceOf(repo: Repo, { branch, base, new_branch }: CheckoutRequest): Promise<Source> {
  if (await commitOf(repo.git, `refs/heads/${branch}`)) {
    if (new_branch) throw new ProgramaError('already_exists', `the branch ${branch} exists`, { branch });
    return { starts: [] };
  }
  const remote = base || new_branch ? undefined : await remoteSource(repo, branch);
  if (remote) return remote;
  const revision = base ?? (await mainBranchOf(repo));
  const start = await commitOf(repo.git, revision);
  if (start) return { base: (await repo.refOf(revision)) ?? start, starts: [start] };
  const why = base ? `"${base}" names no commit` : `${repo.main.path} has no commit to start from`;
  throw new ProgramaError('git_command_failed', why, { base });
}

/** Git cannot search for some names, and such a filter counts as used. */
async function usesFilter(git: Git, name: string): Promise<boolean> {
  const { exitCode, stdout } = await git.run('ls-files', ['--', `:(attr:filter=${name})`], { maxBuffer: 4096 });
  return exitCode !== 0 || stdout !== '';
}

/** Returns warnings. */
export async function settleFilters(path: string): Promise<string[]> {
  const git = await Git.open(path);
  if ((await Promise.all(git.disabledFilters.map((name) => usesFilter(git, name)))).includes(true)) {
    // Git reads a file again if it is as new as the index. Merely looking runs without these filters, and would see a change.
    await delay(INDEX_TICK_MS);
    await git.runAsUser(['update-index', '-q', '--refresh', '--force-write-index'], CHECKOUT);
  }
  const hasLfs = git.setting('filter.lfs.smudge') || git.setting('filter.lfs.process');
  return !hasLfs && (await usesFilter(git, 'lfs')) ? ['Git LFS is not set up, so its files are only pointers'] : [];
}

async function takeBack(repo: Repo, path: string, branch: string, { starts }: Source): Promise<void> {
  if (await gitDirectoryOf(repo, path)) {
    const now = await Repo.open(path);
    await deleteWorktree(await planRemoval(now, now.find({ path }), 'asked'));
  }
  // If a hook has committed, the branch is no longer ours to delete.
  const commit = await commitOf(repo.git, `refs/heads/${branch}`);
  if (commit && starts.includes(commit)) await repo.git.runAsUser(['branch', '-D', branch]);
}

/** Makes a worktree as the person's own git does, and records it as ours. If that fails, nothing is left of it. */
export async function checkOut(repo: Repo, directory: string, request: CheckoutRequest): Promise<Checkout> {
  const { branch } = request;
  await checkBranch(repo, branch);
  const path = repo.resolve(request.path ?? (await defaultPath(repo, directory, branch)));
  if (!(await isMissing(path))) throw new ProgramaError('worktree_path_exists', `${path} already exists`, { path });
  const source = await sourceOf(repo, request);
  const { base } = source;
  const undo = (): Promise<void> => takeBack(repo, path, branch, source);
  try {
    const args = base ? ['-b', branch, '--', path, base] : ['--', path, branch];
    const settings = [
      ...(request.hooks === 'none' ? ['-c', 'core.hooksPath=/dev/null'] : []),
      // One writer for each core, unless the person has chosen.
      ...(repo.git.setting('checkout.workers') ? [] : ['-c', 'checkout.workers=0']),
    ];
    const added = await repo.git.runAsUser([...settings, 'worktree', 'add', '--quiet', ...args], CHECKOUT);
    const gitDirectory = await gitDirectoryOf(repo, path);
    if (!gitDirectory || added.exitCode === undefined) {
      throw new ProgramaError('git_command_failed', `git worktree add failed: ${causeOf(added)}`);
    }
    await addRecord(path, repo.main.path, gitDirectory, request.task);
    // That is the one failure after which git leaves the worktree in place.
    const hookFailure = added.exitCode !== 0 && `post-checkout hook failed: ${causeOf(added)}`;
    if (hookFailure && request.hooks === 'strict') throw new ProgramaError('git_command_failed', `the ${hookFailure}`);
    if (base) await recordBase(repo.git, branch, base);
    const warnings = await settleFilters(path);
    if (hookFailure) warnings.push(`The ${hookFailure}`);
    if (request.base && !base) warnings.push(`${branch} exists, so it was not started from ${request.base}`);
    return { path, warnings, undo };
  } catch (error) {
    await undo();
    throw error;
  }
}
