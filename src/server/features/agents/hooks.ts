import { providerOf } from '../../../agents/index.ts';
import type { AgentState, HelperState } from '../../../protocol/agents.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import { MAX_REPORT_LENGTH } from '../../../protocol/request-limits.ts';
import type { Core } from '../../core/core.ts';
import { keep } from '../../core/results/one-line.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { withDeadline } from '../../host/deadline.ts';
import type { AgentSession, Claim, Helper } from '../../model/agents.ts';
import { nowInSeconds, winningClaim } from './claims.ts';
import { addHelper, hasRoomForHelper, isFinished, updateHelper } from './helpers.ts';
import { type AgentTracker, trackerOf } from './tracker.ts';

/* What the events of an agent's hooks mean for its terminal. */

type Report = ParsedParamsOf<'hook.report'>;
type Meaning = Report['event'] | 'idle';

export interface HookEvent extends Omit<Report, 'surface_id' | 'provider' | 'event'> {
  event: Meaning;
  provider?: string;
  /** The caller notifies the person itself. */
  quietly?: boolean;
  flags?: string[];
}

/** The hook gives up at 5 s, and its own start counts against that. */
const TURN_HOLD_MS = 4500;
const MAX_TEXT_LENGTH = 4096;
/** After these the process goes on, with another session. */
const CONTINUING_ENDS = ['clear', 'resume'];

const STATES: Partial<Record<Meaning, AgentState>> = {
  start: 'idle',
  idle: 'idle',
  turn_start: 'working',
  working: 'working',
  blocked: 'blocked',
  done: 'done',
  interrupt: 'idle',
  error: 'error',
};

const HELPER_STATES: Partial<Record<Meaning, HelperState>> = {
  helper_start: 'working',
  turn_start: 'working',
  working: 'working',
  blocked: 'blocked',
  done: 'completed',
  helper_end: 'completed',
  interrupt: 'cancelled',
  end: 'cancelled',
  error: 'failed',
};

const kept = (text: string | undefined, length = MAX_TEXT_LENGTH): string | undefined =>
  text ? keep(text, length) : undefined;

const differs = <Value>(old: Value | null, now: Value | null): boolean => old !== null && now !== null && old !== now;

function claimFor(
  state: AgentState,
  { event, kind, text, fired_at = Infinity }: HookEvent,
  before: Claim | null,
): Claim {
  const same = state === 'blocked' && before?.state === state ? before : undefined;
  return {
    state,
    kind: state === 'blocked' ? (kind ?? same?.kind ?? null) : null,
    message:
      event === 'turn_start'
        ? null
        : (kept(text, state === 'blocked' ? MAX_REPORT_LENGTH : undefined) ?? same?.message ?? null),
    source: 'hooks',
    updatedAt: Math.min(fired_at, nowInSeconds()),
    isCutShort: event === 'interrupt' || undefined,
  };
}

/** The session that the event belongs to, which begins here if it is new. */
function sessionFor(terminal: Terminal, event: HookEvent): AgentSession {
  const agent = trackerOf(terminal);
  const before = agent.data.session;
  const provider = providerOf(event.provider) ?? event.provider ?? null;
  const id = (event.helper_id === undefined && kept(event.session_id)) || null;
  const pid = event.pid ?? null;
  const isOtherAgent = !!before && (differs(before.pid, pid) || differs(before.provider, provider));
  const opens = (event.event === 'start' && event.source !== 'compact') || event.event === 'turn_start';
  const isNew = !before || isOtherAgent || (opens && differs(before.id, id));
  if (before && isNew) agent.endSession('replaced', !isOtherAgent);

  const session = agent.data.session ?? {
    ...{ provider, id, pid, cwd: null, transcriptPath: null },
    startedAt: nowInSeconds(),
    hasTurn: event.source === 'resume' || event.source === 'fork',
  };
  session.provider ??= provider;
  session.pid ??= pid;
  session.id = event.event === 'start' ? (id ?? session.id) : (session.id ?? id);
  session.flags ??= event.flags;
  session.cwd ??= kept(event.cwd) ?? null;
  if (event.helper_id === undefined) session.transcriptPath = kept(event.transcript_path) ?? session.transcriptPath;
  session.hasTurn ||= event.event === 'turn_start' || event.event === 'done';
  agent.data.session = session;
  agent.watch(session);
  if (isNew) void agent.agents.events.emit('sessionStarted', { terminal, session, source: event.source ?? null });
  return session;
}

function applyToHelper(core: Core, terminal: Terminal, session: AgentSession, event: HookEvent): void {
  const { surface } = terminal;
  const agent = trackerOf(terminal);
  const { data } = agent;
  const role = kept(event.helper_type);
  const ownId = kept(event.helper_id) ?? role ?? 'helper';
  const state = HELPER_STATES[event.event];
  const ends = !!state && isFinished({ state });
  const changes = {
    role,
    task: kept(event.helper_task),
    summary: ends ? kept(event.text, MAX_REPORT_LENGTH) : undefined,
  };

  if (state === 'blocked') data.helperAsks = { ...claimFor('blocked', event, data.helperAsks), helperId: ownId };
  else if (state && data.helperAsks?.helperId === ownId) data.helperAsks = null;

  const named = agent.helpers.filter((helper) => helper.ownId === ownId);
  // Only a start opens a finished helper's name again: anything else is a straggler.
  const helper: Helper | undefined =
    named.find((each) => !isFinished(each)) ?? (event.event === 'helper_start' ? undefined : named.at(-1));
  const spot = core.find.spotOf(surface.id);
  if (helper) {
    updateHelper(helper, { ...changes, state: isFinished(helper) ? undefined : state });
  } else if (spot && hasRoomForHelper(core.state)) {
    const place = { workspaceId: spot.workspace.id, surfaceId: surface.id };
    const host = session.provider ?? 'agent';
    addHelper(core.state, { ...changes, ...place, source: 'hooks', host, session: session.id, ownId, state });
  }
}

function applyToAgent({ data, screen }: AgentTracker, event: HookEvent, wasWorking: boolean): void {
  const state = STATES[event.event] as AgentState;
  const isCompaction = event.event === 'start' && event.source === 'compact';
  // Some agents tell of a session only once its first turn is under way.
  if ((isCompaction && data.hooks) || (event.event === 'start' && wasWorking)) return;
  if (event.reminder && (data.helperAsks || data.hooks?.state === 'blocked')) return;
  const claim = claimFor(state, event, data.hooks);
  const isOvertaken = event.fired_at && data.hooks?.source === 'hooks' && claim.updatedAt < data.hooks.updatedAt;
  if (isOvertaken) return;
  if (event.event === 'done' && event.text)
    data.reply = { text: keep(event.text, MAX_REPORT_LENGTH), at: nowInSeconds() };
  if (event.event === 'turn_start' || event.event === 'interrupt') data.helperAsks = null;
  screen.uncheckedEnd = event.may_have_failed && data.detected && data.hooks ? claim : undefined;
  if (!screen.uncheckedEnd) data.hooks = claim;
  data.screen = null;
}

/** The state has changed by the time this returns. The promise is for the listeners that a turn's start waits on. */
export async function applyHookEvent(
  core: Core,
  terminal: Terminal,
  event: HookEvent,
  callerSignal: AbortSignal,
): Promise<void> {
  const agent = trackerOf(terminal);
  const isAboutHelper = event.helper_id !== undefined || event.event.startsWith('helper_');
  if (event.event === 'end' && !isAboutHelper) {
    // The start of the next session may have come first.
    if (differs(agent.data.session?.id ?? null, event.session_id ?? null)) return;
    const reason = kept(event.reason) ?? 'other';
    agent.endSession(reason, CONTINUING_ENDS.includes(reason));
    agent.update({ quietly: true });
    return;
  }
  const session = sessionFor(terminal, event);
  if (isAboutHelper) applyToHelper(core, terminal, session, event);
  else applyToAgent(agent, event, winningClaim(agent.data)?.state === 'working');
  const isNoNews = isAboutHelper ? event.event !== 'blocked' : event.event === 'start' || event.event === 'interrupt';
  agent.update({ quietly: event.quietly || isNoNews });
  agent.screen.sampleSoon();
  if (event.event !== 'turn_start' || isAboutHelper) return;
  if (event.hook_pid) agent.agents.unreportedTurns.delete(session.provider ?? '');
  await withDeadline(TURN_HOLD_MS, callerSignal, (signal, aborted) => {
    const heard = agent.agents.events.emit('turnStarted', { terminal, session, prompt: event.text ?? null, signal });
    return Promise.race([heard, aborted.catch(() => {})]);
  });
}
