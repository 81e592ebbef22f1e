import { basename } from 'node:path';
import { isWithin } from '../../../../base/paths.ts';
import { quote } from '../../../../base/quote.ts';
import { ProgramaError } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import { isMissing } from '../../../host/disk/disk.ts';
import { defaultBranches } from '../../../host/git/branches.ts';
import type { Git } from '../../../host/git/run.ts';
import { focusedSurface } from '../../../model/state.ts';
import { gitDirectoryOf } from '../../worktrees/git-directory.ts';
import { type TaskDetails, taskDetails } from '../../worktrees/records.ts';
import { Repo, recordedBase, type Worktree } from '../../worktrees/repo.ts';
import { workingAgentIn } from '../../worktrees/workspaces.ts';
import { type Base, findBase, LOCAL, shortName } from '../base.ts';
import { FORK_ADVICE } from '../setup.ts';

/* Which worktree a request means, and which branch that lands on. */

/** A linked worktree. It holds no state of git's, which may have changed by the time that its turn comes. */
export interface Subject {
  /** Its branch, or else its folder's name. */
  name: string;
  path: string;
  /** The main checkout, or the bare repository. */
  main: string;
  /** The connection that has asked. */
  asker?: object;
}

export interface Selection {
  repo?: string;
  branches?: string[];
  workspace_ids?: string[];
}

export const nameOf = ({ branch, path }: Pick<Worktree, 'branch' | 'path'>): string => branch ?? basename(path);

async function subjectIn(directory: string, word?: string): Promise<Subject> {
  const repo = await Repo.open(directory);
  const { worktrees, main } = repo;
  const place = repo.resolve(word ?? '.');
  const found =
    word === undefined
      ? worktrees.filter(({ path }) => isWithin(path, place)).sort((a, b) => b.path.length - a.path.length)[0]
      : (worktrees.find(({ branch }) => branch === word) ??
        worktrees.find((each) => each.path === place || nameOf(each) === word));
  if (!found && word) throw new ProgramaError('not_found', `${main.path} has no task ${word}`, { branch: word });
  if (!found || found === main) {
    throw new ProgramaError('invalid_params', `${main.path} is the main checkout, not a task: name one`);
  }
  if ((await defaultBranches(repo.git)).includes(LOCAL + found.branch)) {
    throw new ProgramaError('invalid_params', `${found.branch} is a default branch, not a task`);
  }
  return { name: nameOf(found), path: found.path, main: main.path };
}

/** All or none, and never by what has the focus. */
export async function findSubjects(
  core: Core,
  { repo, branches = [], workspace_ids = [] }: Selection,
): Promise<Subject[]> {
  const found: Subject[] = [];
  for (const workspace_id of workspace_ids) {
    const { workspace } = core.find.workspace({ workspace_id });
    found.push(await subjectIn(workspace.worktreePath ?? core.terminals.directoryOf(focusedSurface(workspace))));
  }
  if (!repo && (branches.length > 0 || found.length === 0)) {
    throw new ProgramaError('invalid_params', 'give repo, or the workspace of a task');
  }
  if (repo) for (const branch of branches) found.push(await subjectIn(repo, branch));
  if (repo && found.length === 0) found.push(await subjectIn(repo));
  return [...new Map(found.map((subject) => [subject.path, subject])).values()];
}

/** A task as git has it now. */
export interface Opened extends Subject {
  repo: Repo;
  worktree: Worktree;
  /** In the task's worktree. */
  git: Git;
  base: Base;
  baseName: string;
  details: TaskDetails;
}

/** It throws if the task has moved to a branch that may be anyone's, and whose base we could only guess. */
export async function checkedDetails(repo: Repo, { path, branch }: Worktree): Promise<TaskDetails> {
  const details = await taskDetails(path, (await gitDirectoryOf(repo, path)) ?? path);
  if (!branch || !details.branch || branch === details.branch || (await recordedBase(repo.git, branch))) return details;
  const base = (await recordedBase(repo.git, details.branch)) ?? `${LOCAL}NAME`;
  const advice = `git config ${quote(`branch.${branch}.programaBase`)} ${quote(base)} makes that the task's branch`;
  throw new ProgramaError('invalid_state', `the task ${details.branch} has switched to ${branch}: ${advice}`, {
    branch,
  });
}

export async function openSubject(subject: Subject): Promise<Opened> {
  const { name, path } = subject;
  if (await isMissing(path)) throw new ProgramaError('worktree_not_found', `${path} has been deleted`, { path });
  const repo = await Repo.open(path);
  const worktree = repo.find({ path });
  const details = await checkedDetails(repo, worktree);
  const base = await findBase(repo.git, worktree.branch ?? details.branch ?? null);
  if (base && !base.lost) {
    return { ...subject, repo, worktree, details, git: repo.git, base, baseName: shortName(base.ref) };
  }
  // It may hold commits of a base that was dropped, and those must not land unasked.
  const why = base?.lost ? `has lost its base, ${shortName(base.lost)}` : 'has no base';
  const advice = `git config ${quote(`branch.${name}.programaBase`)} ${quote(base?.ref ?? `${LOCAL}NAME`)} sets one`;
  throw new ProgramaError('invalid_state', `${name} ${why}: ${advice}`, { branch: name });
}

/** Before the task's files are committed or changed, which also runs hooks that it may have brought. */
export function checkAtRest(core: Core, { name, path, details }: Opened): void {
  const agent = workingAgentIn(core, path);
  if (agent) {
    const message = `${name} has an agent at work in ${agent.ref}: wait for its turn to end, or interrupt it`;
    throw new ProgramaError('worktree_busy', message, { surface_id: agent.id });
  }
  if (details.isUntrustedFork) {
    throw new ProgramaError('untrusted', `${name} is a pull request from a fork. ${FORK_ADVICE}`);
  }
}
