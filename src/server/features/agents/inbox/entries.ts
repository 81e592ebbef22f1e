import { INBOX_GROUPS, type InboxEntry, type InboxGroup } from '../../../../protocol/client-events.ts';
import type { ResultOf } from '../../../../protocol/methods/index.ts';
import type { Core } from '../../../core/core.ts';
import { spotIds } from '../../../core/results/ids.ts';
import { cut, maybeLine, oneLine } from '../../../core/results/one-line.ts';
import { branchOf } from '../../../model/reports.ts';
import { allSpots, type Spot, type State, workspaceTitle } from '../../../model/state.ts';
import { nowInSeconds } from '../claims.ts';
import { describeAgent } from '../describe.ts';
import { agentView, waitingAgents } from '../view.ts';
import { questionOf } from './questions.ts';

/** About what a page shows. Clients get every agent's. */
const REPLY_LENGTH = 2000;

/** Every agent of every session. Those that wait come by the length of their wait, and the rest as in the sidebar. */
export function inboxOrder(state: State): (Spot & { group: InboxGroup; since: number })[] {
  const waiting = new Set(waitingAgents(state).map(({ surfaceId }) => surfaceId));
  const groupOf = ({ surface: { id, agent } }: Spot): InboxGroup => {
    if (agent.status?.state === 'error') return 'failed';
    return agent.status?.state === 'blocked' ? 'blocked' : waiting.has(id) ? 'finished' : 'other';
  };
  const rank = (group: InboxGroup): number => INBOX_GROUPS.indexOf(group);
  return allSpots(state)
    .filter(({ surface: { agent } }) => agent.status ?? agent.detected)
    .map((spot) => ({ ...spot, group: groupOf(spot), since: spot.surface.agent.status?.since ?? 0 }))
    .sort((a, b) => rank(a.group) - rank(b.group) || (a.group === 'other' ? 0 : a.since - b.since));
}

/** For scripts, so with no text of an OSC 7501 record. */
export function describeInbox(state: State): ResultOf<'agent.list'>['agents'] {
  return inboxOrder(state).map((spot) => {
    const { workspace, surface, group, since } = spot;
    const { agent, agent_state, agent_state_source } = describeAgent(surface);
    const question = questionOf(surface.agent);
    return {
      ...spotIds(spot),
      title: workspaceTitle(workspace),
      branch: branchOf(surface)?.branch ?? null,
      agent,
      state: agent_state,
      source: agent_state_source,
      waiting_ms: group === 'other' ? null : Math.round((nowInSeconds() - since) * 1000),
      question: question?.text ?? null,
      choices: question?.choices.map(({ label }) => label) ?? [],
      question_id: question?.id ?? null,
      last_reply: surface.agent.reply?.text ?? null,
    };
  });
}

/** For attached clients. */
export function inboxEntries({ state, fields }: Core): InboxEntry[] {
  return inboxOrder(state).flatMap(({ window, workspace, surface, group }) => {
    const agent = agentView(surface);
    if (!agent) return [];
    const { reply, status } = surface.agent;
    const asked = questionOf(surface.agent);
    const ownWords = agent.question ? { text: status?.message ?? agent.question, id: null, choices: [] } : undefined;
    const isOwnReport = status?.source === 'program' && (reply?.at ?? 0) < status.since;
    const said = (group === 'failed' || (isOwnReport && agent.state === 'done') ? agent.message : null) ?? reply?.text;
    return {
      surfaceId: surface.id,
      workspaceId: workspace.id,
      group,
      title: oneLine(workspaceTitle(workspace)),
      sessionName: oneLine(window.name),
      branch: maybeLine(branchOf(surface)?.branch ?? null),
      task: workspace.worktreePath ? fields.row.complete(workspace, {}).task : undefined,
      agent,
      question: asked ?? ownWords,
      reply: said && cut(said, REPLY_LENGTH),
    };
  });
}
