import { agentOf, manifestIdOf } from '../../../../agents/index.ts';
import type { AgentState } from '../../../../protocol/agents.ts';
import { oneLine } from '../../../core/results/one-line.ts';
import { isInteractiveShell } from '../../../core/shell/shell-process.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { Log } from '../../../host/log.ts';
import type { Foreground } from '../../../host/process-table.ts';
import { groupUnder } from '../../../host/relatives.ts';
import type { Claim } from '../../../model/agents.ts';
import { hasOnlyStarted, hookClaim, isActive, nowInSeconds, reportsItself, rootRecord } from '../claims.ts';
import type { Tracked } from '../tracked.ts';
import { Classifier, type Reading } from './classify.ts';
import { plainBox } from './input-box.ts';
import type { Manifests } from './manifests.ts';
import { recognize } from './recognize.ts';
import { sampleOf } from './sample.ts';

const SAMPLE_MS = 750;
/** After an Enter, since a turn that fails at once is over before the next ordinary sample. */
const QUICK = { sampleMs: 25, seconds: 3 };
/** How long a screen must rest before a turn counts as over. It may flicker between two steps. */
const REST_SECONDS = 0.7;
/** The same where a hook should have told of the end, and nothing on the screen says why none did. */
const UNEXPLAINED_REST_SECONDS = 5;
/** A screen that still says the same keeps its state fresh, without telling clients at each sample. */
const REFRESH_SECONDS = 30;
/** How long an agent gets to draw how a turn has ended. */
const ENDING_SECONDS = 2;

const MAX_ERROR_LENGTH = 1000;

type Look = Reading & {
  /** A manifest says how the input box looks. */
  knowsBox: boolean;
};

const isResting = ({ verdict }: Reading): boolean => !!verdict && !isActive({ state: verdict.state.bucket });

/** Finds the agent in a terminal's foreground, and reads its state off the screen. Only output starts a timer. */
export class ScreenWatch {
  /** The agent in front has shown its input box, so it has finished starting. */
  hasShownBox = false;
  /** A hook has said that the turn is over, but says the same of one that failed. */
  uncheckedEnd: Claim | undefined;

  private timer: NodeJS.Timeout | undefined;
  private dueAt = 0;
  private isSampling = false;
  private hasChanged = false;
  private restingSince: number | undefined;
  private isInTurn = false;
  private readonly seenAt = { working: 0, blocked: 0 };

  constructor(
    private readonly log: Log,
    private readonly manifests: Manifests,
    private readonly terminal: Terminal,
    private readonly agent: Tracked,
  ) {
    terminal.onOutput(() => this.sampleSoon());
    terminal.hooks.on('title', () => this.noteTitle()).on('foreground', (leader) => void this.noteForeground(leader));
  }

  async noteForeground(leader: Foreground): Promise<void> {
    const { agent } = this;
    const { pty } = this.terminal;
    const members = isInteractiveShell(leader) ? [] : await groupUnder(leader.pid);
    if (pty !== this.terminal.pty) return;
    const manifests = members.length > 0 ? this.manifests.all() : [];
    const [found] = members.flatMap(({ pid, argv }) => {
      const manifest = recognize(manifests, argv);
      return manifest ? [{ pid, agent: manifest.agent, name: manifest.display_name, since: nowInSeconds() }] : [];
    });
    const { detected } = agent.data;
    if (found?.pid === detected?.pid && found?.agent === detected?.agent) return;
    this.hasShownBox = this.isInTurn = false;
    this.restingSince = undefined;
    agent.setDetected(found ?? null);
    if (found) await this.sample();
  }

  /** What the screen says now, whichever source is believed. */
  async look(typed?: string): Promise<Look> {
    const { manifests, log, agent } = this;
    const { vt, surface } = this.terminal;
    // An agent behind ssh is not in front, but names itself.
    const manifest = manifests.get(agent.data.detected?.agent ?? rootRecord(agent.data)?.app ?? '');
    const sample = sampleOf(vt, surface.programTitle);
    const knowsBox = !!manifest?.input_box;
    const reading = await (manifest && new Classifier(manifests, manifest).read(sample, knowsBox ? '' : typed))?.catch(
      (error: unknown) => {
        log.error('detection', error);
        this.sampleSoon();
      },
    );
    this.hasShownBox ||= knowsBox ? !!reading?.box : !!reading?.verdict;
    return { ...reading, box: knowsBox ? reading?.box : plainBox(sample), knowsBox };
  }

  /** A whole turn can pass within one read of the terminal, and then only its title has shown it. */
  private noteTitle(): void {
    if (this.awaitsStart) void this.sample();
  }

  sampleSoon(): void {
    this.hasChanged = true;
    if (this.isSampling || (this.timer && !this.isUrgent) || !this.isWanted) return;
    const delay = this.isUrgent ? QUICK.sampleMs : SAMPLE_MS;
    if (this.timer && this.dueAt <= performance.now() + delay) return;
    clearTimeout(this.timer);
    this.dueAt = performance.now() + delay;
    this.timer = setTimeout(() => void this.sample(), delay);
  }

  /** The agent has reported an error without words that we may pass on, so those on its screen are taken. */
  get awaitsErrorText(): boolean {
    const { status, hooks, detected } = this.agent.data;
    const isWordless = status?.state === 'error' && status.source === 'program' && hooks?.state !== 'error';
    return isWordless && !!detected && nowInSeconds() - status.since < ENDING_SECONDS;
  }

  private get awaitsStart(): boolean {
    const { data, input } = this.agent;
    return !!data.detected && !data.hooks && !this.isInTurn && nowInSeconds() - input.enteredAt < QUICK.seconds;
  }

  private get isUrgent(): boolean {
    return this.awaitsStart || !!this.uncheckedEnd || this.awaitsErrorText;
  }

  private get isWanted(): boolean {
    const { data } = this.agent;
    if (!data.detected) return false;
    // The dialogs of an agent's start have no hooks.
    if (!this.hasShownBox || this.uncheckedEnd || this.awaitsErrorText) return true;
    const [root, hooks] = [rootRecord(data), hookClaim(data)];
    const own = hooks ?? data.screen;
    if (own?.source === 'inferred' && isActive(own)) return true;
    if (root && isActive(root)) return false;
    if (!hooks) return !this.tellsOfTurns;
    return isActive(hooks) && !reportsItself(data) && !!agentOf(data.session?.provider);
  }

  private async sample(): Promise<void> {
    const { data } = this.agent;
    const { detected } = data;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isSampling || !this.isWanted) {
      this.restingSince = undefined;
      return;
    }
    this.isSampling = true;
    this.hasChanged = false;
    const reading = await this.look(this.agent.input.unsent);
    this.isSampling = false;
    this.restingSince = isResting(reading) ? (this.restingSince ?? nowInSeconds()) : undefined;
    const isSettled = detected === data.detected && this.take(reading);
    if (this.hasChanged || !isSettled) this.sampleSoon();
  }

  /** Returns false if the same screen may mean more after a while. */
  private take(reading: Look): boolean {
    const { data, input } = this.agent;
    const { verdict } = reading;
    if (this.uncheckedEnd) return this.checkEnd(this.uncheckedEnd, reading);
    if (this.awaitsErrorText) return verdict?.state.bucket === 'error' && this.claim('error', reading);
    const root = rootRecord(data);
    if (root && isActive(root)) return true;
    // A dialog that was answered has let the agent go on, even if nothing shows that. Else its box would be back.
    const isAnswered = data.status?.state === 'blocked' && input.answeredAt >= data.status.since;
    const state = verdict?.state.bucket ?? (isAnswered && !reading.knowsBox ? 'working' : undefined);
    // Such an agent may show a spinner as it starts, but would have told of a turn.
    if (state === 'working' && this.tellsOfTurns) return this.takeRest(reading);
    if (state !== 'working' && state !== 'blocked') return !state || this.takeRest(reading);
    this.seenAt[state] = nowInSeconds();
    const hooks = hookClaim(data);
    this.isInTurn ||= state === 'working' || (hooks?.source === 'hooks' && isActive(hooks));
    const isHookless = !hooks || (state === 'blocked' ? this.missesDialog : this.hasLeftDialog(hooks));
    return !isHookless || this.claim(state, reading);
  }

  private takeRest(reading: Reading): boolean {
    const { data } = this.agent;
    const hooks = hookClaim(data);
    const before = hooks ?? data.screen;
    if (before && !isActive(before)) {
      this.isInTurn = false;
      return true;
    }
    const since = data.status?.since ?? 0;
    const hasFailed = reading.verdict?.state.bucket === 'error';
    const wasInterrupted = reading.wasInterrupted || this.agent.hasJustBeenInterrupted;
    const sawTurn = this.isInTurn && !this.tellsOfTurns && !hasOnlyStarted(data);
    const hasTurn = sawTurn || (!!hooks && hooks.source !== 'inferred');
    if (hooks) {
      // An outdated manifest may take every screen for a resting one, so something must show that this one changed.
      const hasSeenChange = hooks.state === 'blocked' ? this.hasLeftDialog(hooks) : this.seenAt.working >= since;
      if (!hasSeenChange && !hasFailed && !wasInterrupted) return true;
    }
    const isExplained = !hooks || !hasTurn || hasFailed || wasInterrupted;
    const rested = nowInSeconds() - Math.max(this.restingSince ?? 0, hooks?.updatedAt ?? 0);
    if (hasTurn && rested < (isExplained ? REST_SECONDS : UNEXPLAINED_REST_SECONDS)) return false;
    this.isInTurn = false;
    if (!hasTurn) return this.claim('idle', reading);
    if (hasFailed) return this.claim('error', reading);
    // Hooks would have told of a turn that ended well.
    return wasInterrupted || hooks ? this.claim('idle', reading, true) : this.claim('done', reading);
  }

  private checkEnd(end: Claim, reading: Reading): boolean {
    const { agent } = this;
    const hasFailed = reading.verdict?.state.bucket === 'error';
    const rested = nowInSeconds() - (this.restingSince ?? Infinity);
    const isOverdue = nowInSeconds() - end.updatedAt > UNEXPLAINED_REST_SECONDS;
    if (!hasFailed && rested < REST_SECONDS / 2 && !isOverdue) return false;
    this.uncheckedEnd = undefined;
    this.isInTurn = false;
    if (hasFailed) return this.claim('error', reading);
    agent.data.hooks = end;
    agent.update();
    return true;
  }

  /** The agent in front has no hooks so far, but writes OSC 7501. */
  private get tellsOfTurns(): boolean {
    const { data } = this.agent;
    return !data.hooks && manifestIdOf(rootRecord(data)?.app ?? '') === data.detected?.agent;
  }

  private get missesDialog(): boolean {
    const { session } = this.agent.data;
    return !this.hasShownBox || !!agentOf(session?.provider)?.hooks?.missesDialogs;
  }

  private hasLeftDialog(hooks: Claim): boolean {
    const { data, input } = this.agent;
    const since = data.status?.since ?? hooks.updatedAt;
    // A dialog that only the screen told of was seen just before its state began.
    const wasSeen = hooks.source === 'inferred' || Math.max(this.seenAt.blocked, input.answeredAt) >= since;
    return hooks.state === 'blocked' && wasSeen;
  }

  /** Beside hooks it takes their place, as the step that they did not report. */
  private claim(state: AgentState, { verdict }: Reading, isCutShort?: true): true {
    const { agent } = this;
    const { data } = agent;
    const kind = state === 'blocked' ? (verdict?.state.kind ?? null) : null;
    const message =
      state === 'error' && verdict?.text ? oneLine(verdict.text.replace(/[\s│┃]+/g, ' '), MAX_ERROR_LENGTH) : null;
    const claim: Claim = { state, kind, message, source: 'inferred', updatedAt: nowInSeconds(), isCutShort };
    const before = hookClaim(data) ?? data.screen;
    if (before?.state === state && claim.updatedAt - before.updatedAt < REFRESH_SECONDS) return true;
    if (!hookClaim(data)) data.screen = claim;
    else if (!data.helperAsks) data.hooks = claim;
    data.helperAsks = null;
    agent.update({ quietly: state === 'idle' });
    return true;
  }
}
