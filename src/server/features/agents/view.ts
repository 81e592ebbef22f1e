import { agentOf, providerOf } from '../../../agents/index.ts';
import type { AgentView, HelperView, WaitingAgentView } from '../../../protocol/agents.ts';
import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { maybeLine } from '../../core/results/one-line.ts';
import type { Helper, SurfaceAgent } from '../../model/agents.ts';
import { allSpots, type State, type Surface, surfacesByFocus, surfacesOf, type Workspace } from '../../model/state.ts';
import { agentIdOf, isActive, mostUrgent, nowInSeconds, rootRecord, STALE_SECONDS } from './claims.ts';
import { helpersOf, isFinished } from './helpers.ts';
import { questionOf } from './inbox/questions.ts';

/* Agents and helpers, as attached clients need them. */

const fraction = (percent: number | null | undefined): number | null => (percent == null ? null : percent / 100);
const isStale = (claim: { state: string; updatedAt: number }): boolean =>
  isActive(claim) && nowInSeconds() - claim.updatedAt >= STALE_SECONDS;

export function agentName(agent: SurfaceAgent): string | null {
  const id = agentIdOf(agent);
  return agentOf(id)?.name ?? maybeLine(agent.detected?.name ?? id);
}

export function agentView({ agent }: Surface): AgentView | null {
  const { status, detected } = agent;
  const since = status?.since ?? detected?.since;
  if (since === undefined) return null;
  const root = rootRecord(agent);
  const agreeing = root?.state === status?.state ? root : undefined;
  const message = maybeLine(status?.message ?? agreeing?.message ?? null);
  return {
    provider: providerOf(agentIdOf(agent)) ?? null,
    name: agentName(agent),
    state: status?.state ?? null,
    kind: status?.kind ?? null,
    since: Math.floor(since),
    stale: !!status && isStale(status),
    message,
    question: (status?.state === 'blocked' && (maybeLine(questionOf(agent)?.text ?? null) ?? message)) || undefined,
    progress: fraction(agreeing?.progress),
  };
}

/** A helper at work makes its row say so, even when the agent that started it rests. That agent keeps its logo there. */
function helperAsAgent(helper: Helper, agents: AgentView[]): AgentView {
  const provider = providerOf(helper.host) ?? agents.find((agent) => agent.provider)?.provider ?? null;
  return {
    provider,
    name: agentOf(provider)?.name ?? null,
    state: helper.state as 'idle' | 'working' | 'blocked',
    kind: null,
    since: Math.floor(helper.state === 'blocked' ? helper.updatedAt : helper.startedAt),
    stale: isStale(helper),
    message: null,
    progress: null,
  };
}

const sharesTerminal = ({ placement }: Helper): boolean => placement === 'runs_with_parent';

export function rowAgents(state: State, workspace: Workspace): Pick<WorkspaceView, 'agent' | 'helpers'> {
  const helpers = helpersOf(state, workspace);
  const agents = surfacesByFocus(workspace).flatMap((surface) => agentView(surface) ?? []);
  const running = helpers.filter((helper) => !isFinished(helper)).map((helper) => helperAsAgent(helper, agents));
  const shared = helpers.filter(sharesTerminal);
  const finished = shared.filter(isFinished).length;
  return {
    agent: mostUrgent([...agents, ...running]) ?? null,
    helpers: { running: shared.length - finished, finished },
  };
}

export function helperViews(state: State, workspace: Workspace): HelperView[] {
  const helpers = helpersOf(state, workspace).filter(sharesTerminal);
  const finished = helpers
    .filter(isFinished)
    .reverse()
    .sort((a, b) => Number(b.endedAt) - Number(a.endedAt));
  return [...helpers.filter((helper) => !isFinished(helper)), ...finished].map((helper) => {
    const { id, surfaceId, state, startedAt, endedAt } = helper;
    // An agent may report one helper both by hooks and by OSC 7501.
    const records = surfacesOf(workspace).find((surface) => surface.id === surfaceId)?.agent.records;
    const record = records?.find((each) => each.id === helper.ownId);
    const report = helper.summary?.replaceAll('\t', '    ').split(/\r?\n/).map(safeText).join('\n') || null;
    const texts = { task: maybeLine(helper.task ?? record?.title ?? null), role: maybeLine(helper.role), report };
    return { id, surfaceId, state, ...texts, progress: fraction(record?.progress), startedAt, endedAt };
  });
}

export function waitingAgents(state: State): WaitingAgentView[] {
  const unread = new Set(state.notifications.filter(({ isRead }) => !isRead).map(({ surfaceId }) => surfaceId));
  return allSpots(state)
    .flatMap(({ window, workspace, surface }): WaitingAgentView[] => {
      const { status } = surface.agent;
      if (!status || status.state === 'working' || (status.state !== 'blocked' && !unread.has(surface.id))) return [];
      const ids = { windowId: window.id, workspaceId: workspace.id, surfaceId: surface.id };
      return [{ ...ids, state: status.state, since: status.since }];
    })
    .sort((a, b) => Number(b.state === 'blocked') - Number(a.state === 'blocked') || a.since - b.since);
}
