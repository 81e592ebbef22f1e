import type { TaskView } from '../../../protocol/client-events.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { TaskStanding } from '../../../protocol/methods/task.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Core } from '../../core/core.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { focusedSurface, surfacesByFocus } from '../../model/state.ts';
import { describeAgentsIn } from '../agents/describe.ts';
import type { Worktrees } from '../worktrees/create.ts';
import { Repo } from '../worktrees/repo.ts';
import { ownWorkspace } from '../worktrees/workspaces.ts';
import { choicesFor, remember } from './choices.ts';
import { trust } from './config.ts';
import { directoryOf, findTask, reposWithTasks, type Task, tasksOf } from './find.ts';
import type { Forecast } from './landing/forecast.ts';
import { Setups } from './setup.ts';
import { Starter } from './start.ts';

type Listed = ResultOf<'task.list'>['tasks'][number];

function describe({ state }: Core, { branch, base, path, repo, details }: Task): Omit<Listed, keyof TaskStanding> {
  const workspace = ownWorkspace(state, path)?.workspace;
  const surface =
    workspace && (surfacesByFocus(workspace).find(({ agent }) => agent.status) ?? focusedSurface(workspace));
  return {
    ...{ branch, base, path, repo: repo.main.path, prompt: details.prompt ?? null },
    ...{ workspace_id: workspace?.id ?? null, workspace_ref: workspace?.ref ?? null },
    ...{ surface_id: surface?.id ?? null, surface_ref: surface?.ref ?? null },
    agent_state: workspace ? describeAgentsIn(state, workspace).agent_state : null,
    setup: details.isUntrustedFork ? 'withheld' : (workspace?.task?.setup ?? null),
  };
}

function standingOf(view: Partial<TaskView> = {}): TaskStanding {
  const {
    additions = 0,
    deletions = 0,
    ahead = 0,
    behind = 0,
    merged = false,
    check = null,
    conflictsWith = [],
  } = view;
  return { additions, deletions, ahead, behind, merged, check, conflicts_with: conflictsWith };
}

export function taskHandlers(core: Core, worktrees: Worktrees, forecast: Forecast) {
  const setups = new Setups(core);
  const starter = new Starter(core, worktrees, setups);
  return {
    'task.new': ({ signal }, params) => starter.start(params, signal),

    'task.list': async (_, params) => {
      const repos = params.repo ? [await Repo.open(params.repo)] : await reposWithTasks(core);
      const { items, nextOffset } = pageOf((await Promise.all(repos.map(tasksOf))).flat(), params);
      const paths = items.map(({ path }) => path);
      return forecast.withFresh(paths, () => ({
        tasks: items.map((task) => ({ ...describe(core, task), ...standingOf(forecast.viewOf(task.path)) })),
        nextOffset,
        warning: forecast.warning(paths),
      }));
    },

    'task.trust': async (_, params) => {
      const repo = await Repo.open(params.repo);
      return { repo: repo.main.path, commands: trust(repo, params.commands) };
    },

    'client.task_choices': async (_, params) =>
      choicesFor(await Repo.open(directoryOf(core, params)), core.settings.values),

    'client.task_chosen': async (_, params) => {
      remember(await Repo.open(params.repo), params);
      return {};
    },

    'client.task_setup': async (_, params) => setups.begin(await findTask(core, params), params.trust_fork),

    'client.task_setup_ended': (_, { path, succeeded }) => {
      setups.end(path, succeeded);
      return {};
    },
  } satisfies Handlers;
}
