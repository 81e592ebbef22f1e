import { quote } from '../../../base/quote.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { Core } from '../../core/core.ts';
import { portVariables, taskVariables } from '../../core/terminals/environment.ts';
import { allWorkspaces, type Spot, type TerminalSurface, type Workspace } from '../../model/state.ts';
import { applyLayout } from '../layouts/apply.ts';
import { layoutNamed } from '../worktrees/create.ts';
import { updateTaskDetails } from '../worktrees/records.ts';
import { Repo } from '../worktrees/repo.ts';
import { ownWorkspace } from '../worktrees/workspaces.ts';
import { trustedConfig } from './config.ts';
import type { Task } from './find.ts';
import { copyIncluded, includedFiles, includePatterns } from './included-files.ts';
import { checkOutSubmodules } from './submodules.ts';

/*
 * Set-up is a line at the prompt of the task's shell: `programa task setup && AGENT`. So it can be watched, interrupted
 * and run again like any command, and it outlives the server.
 */

export const SETUP_COMMAND = 'programa task setup';
export const FORK_ADVICE = `Once you have read it, run there: ${SETUP_COMMAND} --trust-fork`;

const STATUS = {
  running: { step: 'Setting up' },
  failed: { problem: 'Set-up failed' },
  withheld: { problem: 'From a fork: not set up' },
};

/** For the task's row. */
export const setupStatus = ({ task }: Workspace): { step?: string; problem?: string } =>
  task?.setup ? STATUS[task.setup] : {};

/** The variables that every terminal of the task has, for a command that runs elsewhere. */
export function variablesOf(
  { state, settings }: Core,
  { main, path, branch, details }: Pick<Task, 'path' | 'branch' | 'details'> & { main: string },
): Record<string, string> {
  const block = ownWorkspace(state, path)?.workspace.portBlock ?? details.portBlock;
  return {
    ...taskVariables({ branch, mainCheckout: main }),
    ...(block !== undefined && portVariables(settings.values, block)),
  };
}

/** Gives a worktree what git alone leaves out. Returns warnings. */
export async function furnish(main: string, path: string, names: Promise<string[]>): Promise<string[]> {
  await checkOutSubmodules(main, path);
  return copyIncluded(main, path, await names);
}

/** Release 0.2.0 saved only a worktree's path. */
async function identify(workspace: Workspace): Promise<void> {
  const repo = workspace.worktreePath ? await Repo.open(workspace.worktreePath).catch(() => undefined) : undefined;
  const worktree = repo?.worktrees.find(({ path }) => path === workspace.worktreePath);
  if (repo && worktree) workspace.task = { branch: worktree.branch, mainCheckout: repo.main.path };
}

export class Setups {
  constructor(private readonly core: Core) {
    // Such a set-up was killed before it could say so, or never began.
    core.terminals.addPart(({ shell, surface }) => {
      shell.on('commandFinished', ({ command }) => {
        const workspace = command?.includes(SETUP_COMMAND) && core.find.spotOf(surface.id)?.workspace;
        if (workspace && workspace.task?.setup === 'running') setImmediate(() => this.fail(workspace));
      });
    });
    core.hooks.on('loaded', () => {
      for (const { workspace } of allWorkspaces(core.state)) if (!workspace.task) void identify(workspace);
    });
    core.hooks.on('restoring', (restored) => {
      for (const { workspace } of allWorkspaces(restored)) {
        if (workspace.task?.setup === 'running') workspace.task.setup = 'failed';
      }
    });
  }

  /** Types the line that sets the task up and starts its agent. */
  async type(spot: Spot<TerminalSurface>, path: string, line: string): Promise<void> {
    const { core } = this;
    try {
      // A shell's start-up files may have taken it elsewhere.
      await core.terminals
        .of(spot.surface)
        .runs.typeAtPrompt(({ directory }) => (directory === path ? line : `cd ${quote(path)} && ${line}`));
    } catch (error) {
      const now = core.find.spotOf(spot.surface.id);
      if (!now) return;
      core.notifier.post(now, { title: 'The agent was not started', subtitle: messageOf(error), body: line });
      this.fail(now.workspace, false);
    }
  }

  /** The caller runs the command, and then tells `end`. */
  async begin(task: Task, trustsFork: boolean): Promise<ResultOf<'client.task_setup'>> {
    const { core } = this;
    const { repo, path, branch, details } = task;
    if (details.isUntrustedFork && !trustsFork) {
      const advice = `Once you have read it, run: ${SETUP_COMMAND} --trust-fork`;
      throw new ProgramaError('untrusted', `${branch} is a pull request from a fork. ${advice}`, { fork: branch });
    }
    const { setup } = trustedConfig(repo);
    const main = repo.main.path;
    const workspace = ownWorkspace(core.state, path)?.workspace;
    const own = workspace?.task;
    // A task that has only just started has its files.
    const isNew = own?.setup === 'running';
    const names = isNew ? undefined : await includedFiles(main, includePatterns(main));
    const warnings = names ? await furnish(main, path, Promise.resolve(names)) : [];
    if (details.isUntrustedFork) await updateTaskDetails(path, { isUntrustedFork: undefined });
    if (own) own.setup = 'running';
    for (const notification of core.state.notifications) {
      const isOfEarlierTry = notification.workspaceId === workspace?.id && notification.title === STATUS.failed.problem;
      if (isOfEarlierTry) notification.isRead = notification.isAnswered = true;
    }
    return {
      path,
      command: setup ?? null,
      env: variablesOf(core, { ...task, main }),
      warning: warnings.join('. ') || undefined,
    };
  }

  end(path: string, hasSucceeded: boolean): void {
    const { core } = this;
    const workspace = ownWorkspace(core.state, path)?.workspace;
    if (!workspace?.task) return;
    if (!hasSucceeded) {
      this.fail(workspace);
      return;
    }
    const { layout } = workspace.task;
    workspace.task.setup = workspace.task.layout = undefined;
    try {
      if (layout) applyLayout(core, layoutNamed(layout), { workspace_id: workspace.id, cwd: path });
    } catch (error) {
      const spot = core.find.surface({ workspace_id: workspace.id });
      core.notifier.post(spot, { title: 'The layout was not opened', subtitle: '', body: messageOf(error) });
    }
  }

  private fail(workspace: Workspace, notifies = true): void {
    const { core } = this;
    const isOpen = allWorkspaces(core.state).some((at) => at.workspace === workspace);
    if (!isOpen || workspace.task?.setup !== 'running') return;
    workspace.task.setup = 'failed';
    const body = 'To try again, press Up and Enter in its terminal';
    const spot = core.find.surface({ workspace_id: workspace.id });
    if (notifies) core.notifier.post(spot, { title: STATUS.failed.problem, subtitle: '', body });
    core.publish();
  }
}
