import { providerOf } from '../../../agents/index.ts';
import type { AgentState } from '../../../protocol/agents.ts';
import type { Claim, ProgramRecord, SurfaceAgent } from '../../model/agents.ts';

/* Which source is believed about the agent in a surface. Times are Unix seconds. */

export const STALE_SECONDS = 600;

export const nowInSeconds = (): number => Date.now() / 1000;

export const isActive = ({ state }: { state: string }): boolean => state === 'working' || state === 'blocked';

/** As the socket has it. */
export const publicState = (state: AgentState): 'working' | 'blocked' | 'idle' =>
  state === 'done' || state === 'error' ? 'idle' : state;

export const rootRecord = ({ records }: SurfaceAgent): ProgramRecord | undefined => records.find(({ id }) => id === '');

/** Codex reports the dialogs of its start as children. They are no helpers. */
export const isDialog = ({ id }: ProgramRecord): boolean => id.startsWith('startup/');

/** Its own, or that of its nearest ancestor with one. */
export function appOf({ records }: SurfaceAgent, record: ProgramRecord): string | null {
  if (record.app) return record.app;
  const above = records.filter(({ id, app }) => app && (id === '' || record.id.startsWith(`${id}/`)));
  return above.sort((a, b) => b.id.length - a.id.length)[0]?.app ?? null;
}

/** Whether the agent that has the hooks writes OSC 7501 too. */
export function reportsItself(agent: SurfaceAgent): boolean {
  const provider = agent.session?.provider;
  const app = rootRecord(agent)?.app;
  return !!provider && (providerOf(app) ?? app) === provider;
}

export const hookClaim = (agent: SurfaceAgent): Claim | null => agent.helperAsks ?? agent.hooks;

/** Its hooks have told of its start and of no turn, so a spinner on its screen was part of that start. */
export const hasOnlyStarted = (agent: SurfaceAgent): boolean => !agent.hooks && agent.session?.hasTurn === false;

/** The words for a state that scripts may be given. Those of an OSC 7501 record are not among them. */
export function passableText(agent: SurfaceAgent, state: AgentState): string | null {
  const claim = hookClaim(agent) ?? agent.screen;
  return claim?.state === state ? claim.message : null;
}

/** A resting record gives way to a lower source only if that one is working or blocked. */
function over(record: Claim | undefined, lower: Claim | null): Claim | null {
  return !record || (!isActive(record) && lower && isActive(lower)) ? lower : record;
}

/** Signed OSC 7501, then hooks, then unsigned OSC 7501, then the screen. */
export function winningClaim(agent: SurfaceAgent): Claim | null {
  const record = agent.records.find((each) => isDialog(each) && each.state === 'blocked') ?? rootRecord(agent);
  const hooks = hookClaim(agent);
  if (record?.signed) return over(record, hooks ?? agent.screen);
  if (!hooks) return over(record, agent.screen);
  // No hook tells of an interrupt or a granted permission, but the agent's own later report does.
  const corrects = record && reportsItself(agent) && record.updatedAt >= hooks.updatedAt;
  return corrects && record.state !== hooks.state ? record : hooks;
}

/** Hooks name the agent best, then the screen, then OSC 7501. Of those, a known agent comes first. */
export function agentIdOf(agent: SurfaceAgent): string | null {
  const ids = [agent.session?.provider, agent.detected?.agent, rootRecord(agent)?.app];
  return ids.map(providerOf).find(Boolean) ?? ids.find(Boolean) ?? null;
}

const URGENCY: readonly (string | null)[] = ['blocked', 'working', 'error', 'done', 'idle', null];

/** Among equals, the first. */
export function mostUrgent<Item extends { state: string | null }>(items: Item[]): Item | undefined {
  return items.toSorted((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state))[0];
}
