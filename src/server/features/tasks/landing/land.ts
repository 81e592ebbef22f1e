import { quote } from '../../../../base/quote.ts';
import { ProgramaError } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import { copyFolderParts } from '../../../host/disk/disk.ts';
import type { Git } from '../../../host/git/run.ts';
import { readGitState } from '../../worktrees/git-directory.ts';
import { gitOutput } from '../../worktrees/repo.ts';
import { isAncestor, LOCAL, shortName } from '../base.ts';
import { trustedConfig } from '../config.ts';
import { variablesOf } from '../setup.ts';
import { checkOutSubmodules } from '../submodules.ts';
import {
  commit,
  commitWork,
  conflictIn,
  defaultMessage,
  gitDirectoryAt,
  messageFlags,
  unmergedFiles,
} from './commit.ts';
import { checkWayIsClear, fastForward } from './fast-forward.ts';
import { failure, type Job } from './jobs.ts';
import { measureStanding, tryMerge } from './standing.ts';
import { checkAtRest, type Opened, openSubject } from './subject.ts';
import { hasCommitHooks, ignoredFiles, inTrial, sweepTrials } from './trial.ts';

/* Landing one task: commit, merge apart, check, and only then move the base. */

/** How often the base may move under a landing, which then starts again. */
const MAX_TRIES = 3;

export interface Landing {
  strategy: 'squash' | 'rebase' | 'merge';
  message?: string;
  /** The check when the landing was asked for, in case an earlier task of the queue takes it away. */
  check?: string;
}

type WordedLanding = Landing & { message: string };

export interface Landed {
  base: string;
  commit: string;
  /** The task's commit that has landed. */
  head: string;
}

async function checkLandable({ git, base, baseName, name }: Opened): Promise<void> {
  if (!base.ref.startsWith(LOCAL)) {
    const advice = `git config ${quote(`branch.${name}.programaBase`)} refs/heads/NAME chooses one`;
    throw new ProgramaError('invalid_state', `${name} started from ${baseName}, which is no local branch: ${advice}`);
  }
  const fork = base.remote && (await git.run('merge-base', ['HEAD', base.remote])).stdout;
  if (fork && !(await isAncestor(git, fork, base.commit))) {
    const remote = shortName(base.remote as string);
    throw new ProgramaError(
      'invalid_state',
      `${name} has commits of ${remote} that ${baseName} lacks: pull those first`,
    );
  }
}

async function mergeInTrial(job: Job, task: Opened, git: Git, head: string, how: WordedLanding): Promise<void> {
  const { strategy, message } = how;
  const commands = {
    squash: ['merge', '--quiet', '--squash', '--ff', head],
    merge: ['merge', '--quiet', '--no-ff', '--no-edit', ...messageFlags(message), head],
    // The second setting would move the person's other branches.
    rebase: ['-c', 'rebase.autoSquash=false', '-c', 'rebase.updateRefs=false', 'rebase', '--quiet', task.base.commit],
  };
  const { ok, output } = await job.git(git, commands[strategy], { isQuiet: strategy === 'squash' });
  if (!ok) {
    const files = await unmergedFiles(git);
    if (files.length > 0)
      throw conflictIn(job, `${task.name} conflicts with ${task.baseName}`, files, strategy === 'rebase');
    throw failure('git_command_failed', `git could not ${strategy} ${task.name}`, output);
  }
  if (strategy === 'squash' && (await git.run('diff', ['--cached', '--quiet'])).exitCode !== 0) {
    await commit(job, git, messageFlags(message));
  }
}

async function runCheck(core: Core, job: Job, task: Opened, { directory }: Git, command: string): Promise<void> {
  job.check = 'running';
  job.begin('Checking');
  await checkOutSubmodules(task.path, directory);
  const { ok, output } = await job.shell(command, directory, variablesOf(core, { ...task, branch: task.name }));
  job.check = ok ? 'passed' : 'failed';
  if (ok) return;
  job.fault = { kind: 'check', command, output };
  throw failure('check_failed', `the check failed on ${task.name} merged with ${task.baseName}`, output);
}

/** The commit that the base is to move to. It is the base's own if that has all the work. */
async function prepare(core: Core, job: Job, task: Opened, head: string, how: WordedLanding): Promise<string> {
  const { git, base, baseName, name } = task;
  const treeOf = (commit: string): Promise<string> => gitOutput(git, 'rev-parse', [`${commit}^{tree}`]);
  job.begin('Merging');
  if (!(await git.run('merge-base', [head, base.commit])).stdout) {
    throw new ProgramaError('invalid_state', `${name} shares no history with ${baseName}`);
  }
  const { files, mergedIn, conflicts } = await measureStanding(
    git.withFetch({ isAsked: true }),
    { head, commit: head },
    base,
    {},
  );
  if (files.length === 0 && !mergedIn) throw new ProgramaError('invalid_state', `${name} has nothing to land`);
  const merge = await tryMerge(git, base.commit, head, {});
  const expected = merge?.isClean ? merge.tree : undefined;
  if (files.length === 0 || expected === (await treeOf(base.commit))) return base.commit;
  if (mergedIn) {
    const advice = 'drop it, or sync it to land it again';
    throw new ProgramaError('invalid_state', `${name} has been merged into ${shortName(mergedIn)} already: ${advice}`);
  }
  if (conflicts.length > 0)
    throw conflictIn(job, `${name} conflicts with ${baseName}`, conflicts, how.strategy === 'rebase');
  // Before the check too, which may take long.
  await checkWayIsClear(task, expected ?? base.commit);

  const { check = how.check } = trustedConfig(task.repo);
  return inTrial(job, task, how.strategy === 'rebase' ? head : base.commit, async (trial) => {
    if (check || (await hasCommitHooks(git))) {
      await copyFolderParts(task.path, trial.directory, await ignoredFiles(task), job.signal);
    }
    await mergeInTrial(job, task, trial, head, how);
    const result = await gitOutput(trial, 'rev-parse', ['HEAD']);
    const hasMerges =
      how.strategy === 'rebase' && (await gitOutput(git, 'rev-list', ['--merges', '-1', head, `^${base.commit}`]));
    if (hasMerges && expected !== (await treeOf(result))) {
      throw new ProgramaError(
        'invalid_state',
        `a rebase could lose what ${name}'s merge commits changed: squash or merge it`,
      );
    }
    if (check) await runCheck(core, job, task, trial, check);
    return result;
  });
}

export async function land(core: Core, job: Job, { strategy, message: given, check }: Landing): Promise<Landed> {
  let task = await openSubject(job.subject);
  const { name, repo } = task;
  checkAtRest(core, task);
  trustedConfig(repo);
  await checkLandable(task);
  await sweepTrials(repo.commonDirectory);
  const message = given ?? (await defaultMessage(task));
  await commitWork(job, task, given ?? (await defaultMessage(task, { isPartial: true })));
  // Else the base would point at commits that go with the worktree.
  const { unsaved } = await readGitState(repo, await gitDirectoryAt(task.path));
  if (unsaved) throw new ProgramaError('invalid_state', `${name} ${unsaved}`);
  const head = await gitOutput(task.git, 'rev-parse', ['HEAD']);
  const how = { strategy, check, message: strategy === 'merge' ? (given ?? `Merge branch '${name}'`) : message };
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const result = await prepare(core, job, task, head, how);
    if (result === task.base.commit || (await fastForward(job, task, result))) {
      return { base: task.baseName, commit: result, head };
    }
    task = await openSubject(job.subject);
  }
  throw new ProgramaError('invalid_state', `${task.baseName} kept moving while ${name} was checked: land it again`);
}
