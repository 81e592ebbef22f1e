import type { HelperShape, SurfaceShape, WorkspaceShape } from '../../../protocol/methods/shapes.ts';
import type { Helper } from '../../model/agents.ts';
import { type State, type Surface, surfacesOf, type Workspace } from '../../model/state.ts';
import { agentIdOf, mostUrgent, publicState, rootRecord } from './claims.ts';
import { helpersOf, isFinished } from './helpers.ts';

/* Agents and helpers, in the shapes of the public API. No text of an OSC 7501 record passes through here. */

type StateFields = 'agent_state' | 'agent_state_source';
type WorkspaceFields = StateFields | 'agent_parent_workspace_id' | 'helpers' | 'helper_count' | 'helper_outcomes';

export function describeHelper(helper: Helper): HelperShape {
  const { id, host, session, role, state, placement, surfaceId } = helper;
  const isPrivate = helper.source === 'program';
  const isShared = placement === 'runs_with_parent';
  return {
    id,
    parent_id: helper.parentId,
    host,
    session,
    task: isPrivate ? null : helper.task,
    role,
    summary: isPrivate ? null : helper.summary,
    state,
    placement,
    workspace_id: helper.workspaceId,
    surface_id: surfaceId,
    has_independent_output: !isShared && surfaceId !== null,
    output_location: isShared ? 'runs_with_parent' : surfaceId ? 'workspace_surface' : 'unavailable',
    started_at: helper.startedAt,
    updated_at: helper.updatedAt,
    ended_at: helper.endedAt,
  };
}

export function describeAgent({ agent }: Surface): Pick<SurfaceShape, StateFields | 'agent' | 'program_status'> {
  const root = rootRecord(agent);
  return {
    agent: agent.status || agent.detected ? agentIdOf(agent) : null,
    agent_state: agent.status && publicState(agent.status.state),
    agent_state_source: agent.status?.source ?? null,
    program_status: root
      ? {
          state: root.state,
          kind: root.kind,
          progress: root.progress,
          app: root.app,
          has_message: root.message !== null,
          updated_at: root.updatedAt,
        }
      : null,
  };
}

export function describeAgentsIn(state: State, workspace: Workspace): Pick<WorkspaceShape, WorkspaceFields> {
  const helpers = helpersOf(state, workspace);
  const running = helpers
    .filter((helper) => !isFinished(helper))
    .map(({ state, source }) => ({
      state: state as 'idle',
      source: source === 'program' ? source : ('hooks' as const),
    }));
  const urgent = mostUrgent([...surfacesOf(workspace).flatMap(({ agent }) => agent.status ?? []), ...running]);
  const count = (outcome: Helper['state']): number => helpers.filter(({ state }) => state === outcome).length;
  const isSpawned = helpers.some(({ parentWorkspaceId }) => parentWorkspaceId === workspace.parentId);
  return {
    agent_parent_workspace_id: isSpawned ? workspace.parentId : null,
    agent_state: urgent ? publicState(urgent.state) : null,
    agent_state_source: urgent?.source ?? null,
    helpers: helpers.map(describeHelper),
    helper_count: helpers.length,
    helper_outcomes: { completed: count('completed'), failed: count('failed'), cancelled: count('cancelled') },
  };
}
