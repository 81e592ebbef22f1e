import { existsSync } from 'node:fs';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { locateRepository } from '../../host/git/locate.ts';
import type { Target } from '../../model/find.ts';
import { allWorkspaces } from '../../model/state.ts';
import { findGitDirectory } from '../worktrees/git-directory.ts';
import { allRecords, type TaskDetails, taskDetails } from '../worktrees/records.ts';
import { Repo, type Worktree } from '../worktrees/repo.ts';
import { findBase, shortName } from './base.ts';

/** Any linked worktree that is on a branch. */
export interface Task {
  repo: Repo;
  worktree: Worktree;
  path: string;
  branch: string;
  /** The short name of the local branch that it will land on. */
  base: string;
  /** Empty unless `task.new` made it. */
  details: TaskDetails;
}

export interface WhichTask extends Target {
  repo?: string;
  branch?: string;
}

export async function baseOf(repo: Repo, branch: string): Promise<string> {
  const base = await findBase(repo.git, branch);
  return base ? shortName(base.ref) : (repo.main.branch ?? branch);
}

async function taskAt(repo: Repo, worktree: Worktree): Promise<Task> {
  const { path, branch } = worktree;
  const refusal = (why: string): ProgramaError => new ProgramaError('invalid_state', `${path} ${why}`, { path });
  if (worktree === repo.main) throw refusal('is the main checkout, not a task: name a task by its branch');
  if (!branch) throw refusal('is on no branch. If a rebase or bisect is under way there, finish it first');
  const [base, gitDirectory] = await Promise.all([baseOf(repo, branch), findGitDirectory(repo, path)]);
  return { repo, worktree, path, branch, base, details: gitDirectory ? await taskDetails(path, gitDirectory) : {} };
}

export function tasksOf(repo: Repo): Promise<Task[]> {
  const linked = repo.worktrees.slice(1).filter(({ branch }) => branch);
  return Promise.all(linked.map((worktree) => taskAt(repo, worktree)));
}

/** `repo`, else the workspace's worktree, else where its terminal is. */
export function directoryOf(
  { find, terminals }: Core,
  { repo, window_id, workspace_id, surface_id }: WhichTask,
): string {
  if (repo) return repo;
  const { workspace, surface } = find.surface({ window_id, workspace_id, surface_id });
  return workspace.worktreePath ?? terminals.directoryOf(surface);
}

/** By its branch, or else the one that the directory or the workspace is in. */
export async function findTask(core: Core, which: WhichTask): Promise<Task> {
  const directory = directoryOf(core, which);
  const repo = await Repo.open(directory);
  if (which.branch) return taskAt(repo, repo.find({ branch: which.branch }));
  const path = (await locateRepository(repo.resolve('.')))?.root ?? repo.main.path;
  return taskAt(repo, repo.find({ path }));
}

/** Those with a worktree that we made, or that is open. */
export async function reposWithTasks({ state }: Core): Promise<Repo[]> {
  const paths = [
    ...allWorkspaces(state).flatMap(({ workspace }) => workspace.worktreePath ?? []),
    ...(await allRecords()).map(({ path }) => path),
  ];
  const repos: Repo[] = [];
  for (const path of paths) {
    if (!existsSync(path) || repos.some(({ worktrees }) => worktrees.some((each) => each.path === path))) continue;
    const repo = await Repo.open(path).catch(() => undefined);
    if (repo && !repos.some(({ main }) => main.path === repo.main.path)) repos.push(repo);
  }
  return repos;
}
