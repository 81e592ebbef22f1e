import pLimit from 'p-limit';
import { manifestIdOf, providerOf } from '../../../agents/index.ts';
import type { ExitCode } from '../../../protocol/exit-code.ts';
import type { Core } from '../../core/core.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { isAlive } from '../../host/processes.ts';
import type { AgentSession, AgentStatus, Helper, ProgramRecord, SurfaceAgent } from '../../model/agents.ts';
import type { Notification } from '../../model/state.ts';
import { Announcer } from './announcer.ts';
import { isActive, nowInSeconds, publicState, rootRecord, STALE_SECONDS, winningClaim } from './claims.ts';
import { describeAgent } from './describe.ts';
import type { Manifests } from './detection/manifests.ts';
import { ScreenWatch } from './detection/screen-watch.ts';
import type { AgentEvents } from './events.ts';
import { isFinished, updateHelper } from './helpers.ts';
import { QuestionWatch } from './inbox/questions.ts';
import { ReplyWatch } from './inbox/replies.ts';
import { followProgramStatus } from './program-status.ts';
import { AgentInput } from './prompt/input.ts';

/** A killed agent says nothing, so we look, but only while there is one. */
const LIFE_CHECK_MS = 1000;
/** An agent may report this long before it is recognised. */
const START_SECONDS = 2;

/** A rest this soon after Escape is that key's doing. */
const INTERRUPT_SECONDS = 3;

const isOwn = ({ app }: ProgramRecord, agent: string): boolean => manifestIdOf(app ?? '') === agent;

function statusOf(data: SurfaceAgent): AgentStatus | null {
  const claim = winningClaim(data);
  if (!claim) return null;
  const { state, kind, message, source, isCutShort } = claim;
  const root = rootRecord(data);
  const agreeing = root?.state === state ? root : claim;
  const since = data.status?.state === state ? data.status.since : nowInSeconds();
  const updatedAt = Math.max(claim.updatedAt, agreeing.updatedAt);
  return { state, kind: kind ?? agreeing.kind, message, source, since, updatedAt, isCutShort };
}

/** What the trackers of all terminals share. */
export interface TrackerSources {
  events: AgentEvents;
  manifests: Manifests;
  /** By agent, the last turn that no hook told of, until one does. */
  unreportedTurns: Map<string, { surface_ref: string; reason?: string }>;
}

const trackers = new WeakMap<Terminal, AgentTracker>();

export const trackerOf = (terminal: Terminal): AgentTracker => trackers.get(terminal) as AgentTracker;

/** Keeps the one state of a terminal's agent in line with its sources, and with the life of its process. */
export class AgentTracker {
  readonly input: AgentInput;
  readonly screen: ScreenWatch;
  readonly announcer: Announcer;
  readonly questions: QuestionWatch;
  readonly replies: ReplyWatch;
  /** Keeps events in order while their processes are looked into. */
  readonly lookups = pLimit(1);

  /** Why the last report of a hook here was ignored, if it was. */
  lastRefusal: string | undefined;

  /** The processes of sessions, until they are seen to have ended. */
  private readonly watched = new Map<number, AgentSession>();
  private lifeTimer: NodeJS.Timeout | undefined;
  private staleTimer: NodeJS.Timeout | undefined;
  private told: string;
  private workspaceId = '';

  constructor(
    private readonly core: Core,
    readonly agents: TrackerSources,
    private readonly terminal: Terminal,
  ) {
    this.input = new AgentInput(terminal);
    this.screen = new ScreenWatch(core.log, agents.manifests, terminal, this);
    this.announcer = new Announcer(core, terminal, this);
    this.questions = new QuestionWatch(core.log, terminal, this, (isAnother) => {
      if (isAnother) this.announcer.noteAnotherQuestion();
      core.publish();
    });
    this.replies = new ReplyWatch(core, terminal, this);
    this.told = this.summary();
    terminal.shell.on('prompt', () => this.checkLife());
    terminal.hooks.on('resumed', () => this.resume()).on('programGone', (code) => this.reset(code));
    followProgramStatus(terminal, this);
    trackers.set(terminal, this);
  }

  get data(): SurfaceAgent {
    return this.terminal.surface.agent;
  }

  /** The helpers that hooks have reported here. */
  get helpers(): Helper[] {
    const { id } = this.terminal.surface;
    return this.core.state.helpers.filter(({ source, surfaceId }) => source === 'hooks' && surfaceId === id);
  }

  get hasJustBeenInterrupted(): boolean {
    const { interruptedAt, enteredAt } = this.input;
    return interruptedAt > enteredAt && nowInSeconds() - interruptedAt < INTERRUPT_SECONDS;
  }

  /** Of an agent that has just gone from a turn to idle. Where hooks tell of a turn's end, any other way is an interrupt. */
  get wasInterrupted(): boolean {
    const { status, hooks } = this.data;
    return !!status?.isCutShort || this.hasJustBeenInterrupted || (!!hooks && status?.source !== 'hooks');
  }

  /** Call it after any change to `data`. `quietly`: the change is no reason to notify. */
  update({ quietly = false } = {}): void {
    const { data } = this;
    const before = data.status;
    data.status = statusOf(data);
    this.questions.noteChange();
    this.replies.noteChange(before);
    this.announcer.noteChange(before, data.status, quietly);
    if (before && data.status && isActive(before) && !isActive(data.status)) this.noteTurnEnd(data.status);
    this.watchStaleness();
    this.core.publish();
    const summary = this.summary();
    if (summary === this.told) return;
    this.told = summary;
    this.tell();
  }

  /** Another process is in front. */
  setDetected(detected: SurfaceAgent['detected']): void {
    const { data } = this;
    this.checkLife();
    Object.assign(data, { detected, screen: null });
    if (detected) {
      // What an earlier program ended with is not this agent's state.
      data.records = data.records.filter(
        (record) =>
          isActive(record) || record.updatedAt > detected.since - START_SECONDS || isOwn(record, detected.agent),
      );
      this.checkLifeLater();
    }
    this.update({ quietly: true });
  }

  watch(session: AgentSession): void {
    if (session.pid === null) return;
    this.watched.set(session.pid, session);
    this.checkLifeLater();
  }

  /** After a takeover: watches the processes that the model names. */
  private resume(): void {
    const { session, detected, status } = this.data;
    if (session) this.watch(session);
    if (detected) this.checkLifeLater();
    this.watchStaleness();
    this.questions.noteChange();
    const isAsking = ({ surfaceId, isAnswered, createdAt }: Notification): boolean =>
      surfaceId === this.terminal.surface.id && !isAnswered && createdAt >= (status?.since ?? 0);
    if (status?.state === 'blocked') this.announcer.asked = this.core.state.notifications.findLast(isAsking);
  }

  /** What hooks said goes with their session. */
  endSession(reason: string, processLives: boolean): void {
    const { data, terminal } = this;
    const { session } = data;
    for (const helper of this.helpers) if (!isFinished(helper)) updateHelper(helper, { state: 'cancelled' });
    data.session = data.hooks = data.helperAsks = null;
    if (session) void this.agents.events.emit('sessionEnded', { terminal, session, reason, processLives });
  }

  /** The terminal's program has ended, with that code, or has been closed or replaced. */
  private reset(exitCode?: ExitCode): void {
    const { data } = this;
    const helper = this.spawnedHelper();
    const state = exitCode === 0 ? 'completed' : exitCode === 'unknown' ? 'cancelled' : 'failed';
    if (helper && exitCode !== undefined) updateHelper(helper, { state });
    data.records = data.session?.pid || data.detected ? [] : data.records.filter((record) => !isActive(record));
    this.endSession(exitCode === undefined ? 'closed' : 'died', false);
    this.forgetProcess();
  }

  checkLife(): void {
    const { data, terminal } = this;
    const dead = [...this.watched].filter(([pid]) => !isAlive(pid));
    const hasSessionDied = dead.some(([pid]) => pid === data.session?.pid);
    const hasFrontDied = !!data.detected && !isAlive(data.detected.pid);
    if (hasSessionDied || (hasFrontDied && !data.session?.pid)) this.endSession('died', false);
    if (hasSessionDied || hasFrontDied) {
      data.records = [];
      this.forgetProcess();
    }
    for (const [pid, session] of dead) {
      this.watched.delete(pid);
      void this.agents.events.emit('processDied', { terminal, session, pid });
    }
    if (this.watched.size > 0 || data.detected) this.checkLifeLater();
  }

  private noteTurnEnd({ state }: AgentStatus): void {
    const { data, terminal } = this;
    this.screen.sampleSoon();
    const provider = providerOf(data.detected?.agent);
    if (!provider || state === 'idle' || data.session?.hasTurn) return;
    this.agents.unreportedTurns.set(provider, { surface_ref: terminal.surface.ref, reason: this.lastRefusal });
  }

  private forgetProcess(): void {
    this.data.detected = this.data.screen = null;
    this.data.reply = this.input.unsent = this.screen.uncheckedEnd = undefined;
    this.update({ quietly: true });
  }

  /** The unfinished helper that this terminal was opened for. */
  private spawnedHelper(): Helper | undefined {
    const { id } = this.terminal.surface;
    return this.core.state.helpers.find((each) => each.parentWorkspaceId && each.surfaceId === id && !isFinished(each));
  }

  private summary(): string {
    const { agent_state_source: source, program_status: root } = describeAgent(this.terminal.surface);
    const { status } = this.data;
    return JSON.stringify([status && publicState(status.state), source, root && { ...root, updated_at: 0 }]);
  }

  private tell(): void {
    const { core, terminal } = this;
    const { id: surface_id } = terminal.surface;
    const { agent_state: state, agent_state_source: source, program_status } = describeAgent(terminal.surface);
    const helper = this.spawnedHelper();
    if (helper) updateHelper(helper, { state: state ?? 'idle' });
    const spot = core.find.spotOf(surface_id);
    this.workspaceId = spot?.workspace.id ?? this.workspaceId;
    const ids = { workspace_id: this.workspaceId, surface_id };
    core.events.emit({ event: 'agent_state', ...ids, state, source, program_status: program_status ?? undefined });
    // Those who wait on a surface that has closed are told just that.
    if (spot) void this.agents.events.emit('stateChanged', { terminal });
  }

  private checkLifeLater(): void {
    this.lifeTimer ??= setTimeout(() => {
      this.lifeTimer = undefined;
      this.checkLife();
    }, LIFE_CHECK_MS);
  }

  private watchStaleness(): void {
    clearTimeout(this.staleTimer);
    const { status } = this.data;
    if (!status || !isActive(status)) return;
    const seconds = status.updatedAt + STALE_SECONDS + 1 - nowInSeconds();
    if (seconds > 0) this.staleTimer = setTimeout(() => this.core.publish(), seconds * 1000);
  }
}
