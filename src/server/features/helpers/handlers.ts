import { ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { HelperShape } from '../../../protocol/methods/shapes.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Core } from '../../core/core.ts';
import { allIds, pairOf } from '../../core/results/ids.ts';
import { oneLine } from '../../core/results/one-line.ts';
import { type Context, findReported, type Handlers } from '../../core/socket/context.ts';
import { type Opened, openWorkspace } from '../../core/surfaces/open.ts';
import type { Helper } from '../../model/agents.ts';
import type { Target } from '../../model/find.ts';
import { nestNew } from '../../model/nesting.ts';
import { allWorkspaces, type State, surfacesOf, type Workspace } from '../../model/state.ts';
import { describeHelper } from '../agents/describe.ts';
import {
  addHelper,
  allHelpers,
  checkRoomForHelper,
  clearFinishedHelpers,
  isFinished,
  updateHelper,
} from '../agents/helpers.ts';
import type { Created, Worktrees } from '../worktrees/create.ts';
import { Repo } from '../worktrees/repo.ts';

type Spawn = ParsedParamsOf<'agent.spawn'>;

const ISOLATION_PARAMS = ['repository_path', 'branch', 'base', 'layout'] as const;

/** A helper that was meant to be isolated must not start in its parent's files. */
function checkNotIsolated(params: Spawn): void {
  const given = ISOLATION_PARAMS.find((name) => params[name]);
  if (given) throw new ProgramaError('invalid_params', `${given} needs needs_isolation`);
}

async function isIn({ terminals }: Core, workspace: Workspace, repo: Repo): Promise<boolean> {
  for (const directory of new Set(surfacesOf(workspace).map((surface) => terminals.directoryOf(surface)))) {
    if ((await Repo.open(directory).catch(() => undefined))?.commonDirectory === repo.commonDirectory) return true;
  }
  return false;
}

/** The worktree of a spawned helper, nested under its parent. */
function isolate(
  core: Core,
  worktrees: Worktrees,
  parent: Workspace,
  params: Spawn,
  title: string | undefined,
): Promise<Created> {
  const { repository_path, branch, base, layout, initial_command } = params;
  if (!repository_path || !branch) {
    throw new ProgramaError('invalid_params', 'needs_isolation requires repository_path and branch');
  }
  if (params.initial_env) throw new ProgramaError('invalid_params', 'needs_isolation takes no initial_env');
  let hasMatched = false;
  return worktrees.create({ repo: repository_path, branch, base, layout }, async (repo) => {
    const matches = await isIn(core, parent, repo);
    const at = allWorkspaces(core.state).find(({ workspace }) => workspace === parent);
    if (!at || (hasMatched && !matches)) {
      throw new ProgramaError('parent_changed', `${parent.ref} closed or left the repository during the checkout`);
    }
    if (!matches) throw new ProgramaError('repository_mismatch', `${parent.ref} is not in ${repo.main.path}`);
    hasMatched = true;
    checkRoomForHelper(core.state);
    return { title, initial_command, caller: at, parent: at };
  });
}

function findHelper(state: State, id: string): Helper {
  const helper = allHelpers(state).find((each) => each.id === id.toUpperCase());
  if (!helper) throw new ProgramaError('not_found', `no such helper: ${id}`, { agent_id: id });
  return helper;
}

const parentIdOf = (state: State, id: string | undefined): string | undefined => id && findHelper(state, id).id;

function change(state: State, id: string, changes: Partial<Helper>): { agent: HelperShape } {
  const helper = findHelper(state, id);
  const obstacle = isFinished(helper) ? 'has finished' : helper.source === 'program' && 'is reported by its program';
  if (obstacle)
    throw new ProgramaError('conflict', `helper ${id} ${obstacle}, and cannot be changed`, { agent_id: id });
  return { agent: describeHelper(updateHelper(helper, changes)) };
}

function placeOf({ find }: Context, target: Target): Pick<Helper, 'workspaceId' | 'surfaceId'> {
  const { workspace, surface } = findReported(find, target);
  return { workspaceId: workspace.id, surfaceId: target.surface_id ? surface.id : null };
}

export const helperHandlers = (worktrees: Worktrees) =>
  ({
    'agent.task.start': (context, params) => {
      const { host, session, task, role, state, placement } = params;
      const id = params.agent_id?.toUpperCase();
      const place = placeOf(context, params);
      if (allHelpers(context.state).some((helper) => helper.id === id)) {
        throw new ProgramaError('conflict', `a helper already has the id ${id}`, { agent_id: id });
      }
      const parentId = parentIdOf(context.state, params.parent_id);
      const fields = { id, parentId, host, session, task, role, state, placement, ...place };
      return { agent: describeHelper(addHelper(context.state, { source: 'socket', ...fields })) };
    },

    'agent.task.update': (context, params) => {
      const { agent_id, state, session, task, role, summary, workspace_id, surface_id } = params;
      const place = workspace_id || surface_id ? placeOf(context, params) : undefined;
      const stays = !surface_id && place?.workspaceId === findHelper(context.state, agent_id).workspaceId;
      return change(context.state, agent_id, { state, session, task, role, summary, ...(!stays && place) });
    },

    'agent.task.finish': (context, { agent_id, state, summary }) => change(context.state, agent_id, { state, summary }),

    'agent.task.finish_session': (context, { host, session, state }) => {
      const agents = context.state.helpers
        .filter((helper) => helper.host === host && helper.session === session && !isFinished(helper))
        .map((helper) => describeHelper(updateHelper(helper, { state })));
      return { agents, count: agents.length };
    },

    'agent.task.list': ({ state, find }, params) => {
      const id = params.workspace_id || params.surface_id ? find.workspace(params).workspace.id : undefined;
      const parentId = params.parent_id?.toUpperCase();
      const helpers = allHelpers(state)
        .filter((helper) => !id || helper.workspaceId === id || helper.parentWorkspaceId === id)
        .filter(
          (helper) => (!parentId || helper.parentId === parentId) && (params.include_finished || !isFinished(helper)),
        );
      const { items, nextOffset } = pageOf(helpers, params);
      return { agents: items.map(describeHelper), count: helpers.length, nextOffset };
    },

    'agent.task.clear_finished': ({ state, find }, target) => {
      const { workspace } = findReported(find, target);
      return { ...pairOf('workspace', workspace), count: clearFinishedHelpers(state, workspace) };
    },

    'agent.spawn': ({ core, state, find }, params) => {
      const { host, session, task, role, initial_command, initial_env } = params;
      const parent = find.workspace({ workspace_id: params.parent_workspace_id });
      const parentId = parentIdOf(state, params.parent_agent_id);
      checkRoomForHelper(state);
      const title = oneLine(task?.trim().split(/[\r\n]/)[0] ?? '') || role;
      const register = ({ spot, warning }: Opened, placement: Helper['placement']): ResultOf<'agent.spawn'> => {
        const helper = addHelper(state, {
          ...{ source: 'socket', parentId, host, session, task, role, placement },
          ...{ workspaceId: spot.workspace.id, surfaceId: spot.surface.id, parentWorkspaceId: parent.workspace.id },
        });
        return { agent_id: helper.id, agent: describeHelper(helper), ...allIds(spot), focused: false, warning };
      };
      if (params.needs_isolation) {
        return isolate(core, worktrees, parent.workspace, params, title).then(({ workspace, worktree, warning }) => {
          const spot = find.surface({ workspace_id: workspace.id });
          return { ...register({ spot, warning }, 'separate_worktree'), worktree };
        });
      }
      checkNotIsolated(params);
      // The caller's own terminal, if it is the parent's, knows the directory better than the one that has focus.
      const caller = params.surface_id === undefined ? undefined : find.spotOf(params.surface_id);
      const from = caller?.workspace === parent.workspace ? { surface_id: caller.surface.id } : {};
      const opened = openWorkspace(core, {
        workspace_id: parent.workspace.id,
        ...from,
        title,
        initial_command,
        initial_env,
      });
      nestNew(opened.spot, parent.workspace);
      return register(opened, 'nested_workspace');
    },
  }) satisfies Handlers;
