import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../protocol/errors.ts';
import { expandHome } from '../../protocol/paths.ts';
import { Git } from '../git/run.ts';
import { recordBase } from './base.ts';
import { gitDirectoryOf } from './inspect.ts';
import { addRecord } from './records.ts';
import { deleteWorktree, isMissing } from './remove.ts';
import { gitOutput, type Repo } from './repo.ts';

export interface CheckoutRequest {
  branch: string;
  base?: string;
  path?: string;
  new_branch?: boolean;
  run_filters: boolean;
}

export interface Checkout {
  path: string;
  warnings: string[];
  /** Takes back the worktree, and the branch if that is new. Only for one that nobody has been given yet. */
  undo(): Promise<void>;
}

/** Git compares the times of files to the second. */
const INDEX_TICK_MS = 1050;
const CHECKOUT_TIMEOUT_MS = 30 * 60_000;

function defaultPath(repo: Repo, directory: string, branch: string): string {
  const name = basename(repo.main.path.replace(/\/?\.git$/, ''));
  return join(resolve(homedir(), expandHome(directory)), name, branch.replace(/[^\p{L}\p{M}\p{N}_.-]/gu, '-'));
}

async function checkBranch(repo: Repo, branch: string): Promise<void> {
  const isValid =
    !/^(-|HEAD$|@$)/.test(branch) && (await repo.git.run('check-ref-format', [`refs/heads/${branch}`])).exitCode === 0;
  if (!isValid) throw new ProgramaError('invalid_params', `"${branch}" is not a valid branch name`, { branch });
  const existing_path = repo.worktrees.find((worktree) => worktree.branch === branch)?.path;
  if (existing_path) {
    throw new ProgramaError('branch_checked_out', `${branch} is checked out at ${existing_path}`, { existing_path });
  }
}

/** Git cannot search for some names, and such a filter counts as used. */
async function usesFilter(git: Git, name: string): Promise<boolean> {
  const { exitCode, stdout } = await git.run('ls-files', ['--', `:(attr:filter=${name})`], { maxBuffer: 4096 });
  return exitCode !== 0 || stdout !== '';
}

/** Writes the files. The guard is opened anew, since a worktree can have configuration of its own. */
async function fill(path: string, runsFilters: boolean): Promise<string[]> {
  const git = await Git.open(path);
  const options = { timeout: CHECKOUT_TIMEOUT_MS, env: { GIT_WORK_TREE: path } };
  await gitOutput(git, 'read-tree', ['HEAD'], options);
  const filters: string[] = [];
  for (const name of git.disabledFilters) if (await usesFilter(git, name)) filters.push(name);
  if (filters.length > 0 && !runsFilters) {
    const message = `its files need the git filter ${filters.join(', ')}, which runs only if you ask`;
    throw new ProgramaError('filters_required', `${message}: pass run_filters (--run-filters)`, { filters });
  }
  const write = async (command: 'read-tree' | 'update-index', args: string[]): Promise<unknown> => {
    if (filters.length === 0) return gitOutput(git, command, args, options);
    const { exitCode, stderr } = await git.runAsUser([command, ...args], options);
    if (exitCode !== 0) throw new ProgramaError('git_command_failed', `git ${command} failed: ${stderr.trim()}`);
  };
  await write('read-tree', ['--reset', '-u', 'HEAD']);
  if (filters.length > 0) {
    // Git reads a file again if it is as new as the index. Our later checks have no filters, and would see a change.
    await delay(INDEX_TICK_MS);
    await write('update-index', ['-q', '--refresh', '--force-write-index']);
  }
  const lacksLfs = !git.setting('filter.lfs.smudge') && (await usesFilter(git, 'lfs'));
  return lacksLfs ? ['Git LFS is not set up, so its files are only pointers'] : [];
}

/** Makes a worktree, and records it as ours. If that fails, nothing is left of it. */
export async function checkOut(repo: Repo, directory: string, request: CheckoutRequest): Promise<Checkout> {
  const { branch, base = 'main-worktree/HEAD' } = request;
  await checkBranch(repo, branch);
  const path = repo.resolve(request.path ?? defaultPath(repo, directory, branch));
  if (!(await isMissing(path))) throw new ProgramaError('worktree_path_exists', `${path} already exists`, { path });
  const ref = `refs/heads/${branch}`;
  const exists = (await repo.commitOf(ref)) !== undefined;
  if (exists && request.new_branch)
    throw new ProgramaError('already_exists', `the branch ${branch} exists`, { branch });
  const start = exists ? undefined : await repo.commitOf(base);
  if (!exists && !start) throw new ProgramaError('git_command_failed', `"${base}" names no commit`, { base });

  // With the empty old value, this fails if someone else has just made the branch.
  if (start) await gitOutput(repo.git, 'update-ref', ['-m', 'branch: Created for a worktree', ref, start, '']);
  let isAdded = false;
  const undo = async (): Promise<void> => {
    if (isAdded) await deleteWorktree(repo, path);
    if (start) await repo.git.run('update-ref', ['-d', ref, start]);
  };
  try {
    await gitOutput(repo.git, 'worktree add', ['--', path, branch]);
    isAdded = true;
    const warnings = await fill(path, request.run_filters);
    const gitDirectory = await gitDirectoryOf(repo, path);
    if (gitDirectory) await addRecord(path, repo.main.path, gitDirectory);
    if (start) await recordBase(repo.git, branch, (await repo.refOf(base)) ?? start);
    if (exists && request.base) warnings.push(`${branch} exists, so it was not started from ${base}`);
    return { path, warnings, undo };
  } catch (error) {
    await undo();
    throw error;
  }
}
