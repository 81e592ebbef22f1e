import { ProgramaError } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import { checkClosable } from '../../../core/workspaces/handlers.ts';
import { isMissing } from '../../../host/disk/disk.ts';
import { removeWorkspace } from '../../../model/remove.ts';
import { allWorkspaces } from '../../../model/state.ts';
import { taskDetails } from '../../worktrees/records.ts';
import { deleteWorktree, planRemoval, protectionOf, type Removal, worktreeTurns } from '../../worktrees/remove.ts';
import { Repo, recordBase, recordedBase } from '../../worktrees/repo.ts';
import { ownWorkspace, workingAgentIn } from '../../worktrees/workspaces.ts';
import { LOCAL } from '../base.ts';
import { trustedCommand } from '../config.ts';
import { variablesOf } from '../setup.ts';
import { failure, type Job } from './jobs.ts';
import type { Landed } from './land.ts';
import { checkedDetails, type Subject } from './subject.ts';
import { sweepTrials } from './trial.ts';

/** Throws what would stop a drop, before anything has gone. Returns the teardown command. */
export async function checkDroppable({ state }: Core, { main, path }: Subject): Promise<string | undefined> {
  const repo = await Repo.open(main);
  const protection = await protectionOf(repo, repo.find({ path }));
  if (protection) throw new ProgramaError('invalid_state', `${path} ${protection}`, { path });
  await checkedDetails(repo, repo.find({ path }));
  const open = ownWorkspace(state, path);
  if (open) checkClosable(open, true);
  return trustedCommand(repo, 'teardown');
}

export function closeWorkspaceOf(core: Core, path: string): void {
  const open = ownWorkspace(core.state, path);
  if (!open) return;
  removeWorkspace(core.state, open);
  core.settle();
}

/** After a landing, nothing may go that the base does not have. */
function checkAllLanded(core: Core, { worktree, unsaved }: Removal, { head }: Landed): void {
  const isWorking = workingAgentIn(core, worktree.path) !== undefined;
  const reason = unsaved ?? (worktree.head !== head ? 'has new commits' : isWorking && 'has an agent at work');
  if (reason) throw new ProgramaError('worktree_dirty', `it ${reason}`);
}

/** Tasks that were to land on this one now land where it did. */
async function handOnBase(repo: Repo, from: string, to: string): Promise<void> {
  for (const { branch } of repo.worktrees) {
    if (branch && (await recordedBase(repo.git, branch)) === LOCAL + from)
      await recordBase(repo.git, branch, LOCAL + to);
  }
}

/** Returns until when it can be restored. The server's last workspace is left for the caller to close, since the server ends with it. */
export async function drop(
  core: Core,
  job: Job,
  how: { force?: boolean; landed?: Landed },
): Promise<string | undefined> {
  const { name, path, main } = job.subject;
  const { force, landed } = how;
  const teardown = await checkDroppable(core, job.subject);
  const plan = async (): Promise<Removal> => {
    const repo = await Repo.open(main);
    const removal = await planRemoval(repo, repo.find({ path }), 'asked');
    if (landed) checkAllLanded(core, removal, landed);
    return removal;
  };
  if (teardown && !(await isMissing(path))) {
    const { gitDirectory } = await plan();
    const details = await taskDetails(path, gitDirectory);
    // A stranger's code was never set up, and must not run now.
    if (!details.isUntrustedFork) {
      job.begin('Tearing down');
      const { ok, output } = await job.shell(teardown, path, variablesOf(core, { main, path, branch: name, details }));
      if (!ok && !force) {
        job.problem = 'Teardown failed';
        const error = failure('invalid_state', `teardown failed for ${name}; force drops it anyway`, output);
        throw new ProgramaError(error.code, error.message, { ...error.data, reason: 'teardown' });
      }
    }
  }
  job.begin('Removing');
  return worktreeTurns(async () => {
    const removal = await plan();
    const { repo, worktree } = removal;
    await sweepTrials(repo.commonDirectory);
    job.signal.throwIfAborted();
    if (landed && worktree.branch) await handOnBase(repo, worktree.branch, landed.base);
    const onGone = (): void => void (allWorkspaces(core.state).length > 1 && closeWorkspaceOf(core, path));
    return (await deleteWorktree(removal, { landed: landed !== undefined, onGone })).kept?.record.expiresAt;
  });
}
