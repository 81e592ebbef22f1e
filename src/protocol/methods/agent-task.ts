import * as z from 'zod';
import { isUuid } from '../handles.ts';
import { defineMethod } from './define.ts';
import { environment, execText, inWorkspace, KIB, paging, surfaceId, textUpTo, workspaceId } from './params.ts';
import { allIds, count, flag, helper, launchWarning, nextPage, pair, text } from './shapes.ts';
import { reports } from './sidebar.ts';
import { checkout, repo, worktreeShape } from './worktree.ts';

const helperId = z.string().refine(isUuid, 'must be a UUID');
const name = textUpTo(512).min(1);
const host = name.describe('What runs it, like claude');
const unfinished = z.enum(['idle', 'working', 'blocked']);
const final = z.enum(['completed', 'failed', 'cancelled']);
const summary = textUpTo(64 * KIB)
  .optional()
  .describe('Its report, in markdown');
const about = { session: name.optional(), task: textUpTo(16 * KIB).optional(), role: name.optional() };
const place = { ...inWorkspace, surface_id: surfaceId.optional() };
const changes = { effect: 'write', displayOnly: true } as const;

/** Helpers: the subagents and subtasks of agents. */
export const agentTaskMethods = [
  defineMethod({
    name: 'agent.task.start',
    description: 'Show a helper (a subagent or subtask) in the sidebar. It starts no program.',
    ...reports,
    params: () => ({
      ...place,
      host,
      agent_id: helperId.optional().describe('A new UUID. Default: one is made'),
      parent_id: helperId.optional(),
      ...about,
      state: unfinished.default('working'),
      placement: helper.shape.placement.default('runs_with_parent'),
    }),
    result: { agent: helper },
  }),
  defineMethod({
    name: 'agent.task.update',
    description: 'Change a helper that has not finished.',
    ...changes,
    params: () => ({ agent_id: helperId, state: helper.shape.state.optional(), ...about, summary, ...place }),
    result: { agent: helper },
  }),
  defineMethod({
    name: 'agent.task.finish',
    description: 'Mark a helper as finished, with its report. It ends no program.',
    ...changes,
    params: () => ({ agent_id: helperId, state: final.default('completed'), summary }),
    result: { agent: helper },
  }),
  defineMethod({
    name: 'agent.task.finish_session',
    description: "Mark all the unfinished helpers of an agent's session as finished.",
    ...changes,
    params: () => ({ host, session: name, state: final.default('cancelled') }),
    result: () => ({ agents: z.array(helper), count }),
  }),
  defineMethod({
    name: 'agent.task.list',
    description: 'List helpers (subagents) with their states and reports, oldest first.',
    effect: 'read',
    params: () => ({
      ...inWorkspace,
      parent_id: helperId.optional(),
      include_finished: z.boolean().default(true),
      ...paging,
    }),
    result: () => ({ agents: z.array(helper), count: count.describe('On all pages'), ...nextPage }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'agent.task.clear_finished',
    description: "Forget a workspace's finished helpers, and their reports.",
    ...changes,
    effect: 'destructive',
    params: inWorkspace,
    result: { ...pair('workspace'), count },
  }),
  defineMethod({
    name: 'agent.spawn',
    description: 'Start a helper agent in a new workspace, nested under its parent.',
    effect: 'write',
    params: () => ({
      parent_workspace_id: workspaceId,
      parent_agent_id: helperId.optional(),
      host: name.default('programa'),
      ...about,
      initial_command: execText.optional().describe('Run in place of the shell'),
      initial_env: environment.optional(),
      needs_isolation: z.boolean().default(false).describe('In a new git worktree: give repository_path and branch'),
      repository_path: repo.optional(),
      branch: execText.min(1).optional(),
      ...checkout,
    }),
    result: () => ({
      agent_id: text,
      agent: helper,
      ...allIds,
      focused: flag,
      worktree: worktreeShape.optional(),
      ...launchWarning,
    }),
    tool: { listed: true, target: 'own' },
  }),
] as const;
