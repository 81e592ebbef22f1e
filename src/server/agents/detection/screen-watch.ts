import { type Provider, providerOf } from '../../../protocol/agents.ts';
import type { Foreground } from '../../machine/processes.ts';
import { groupUnder } from '../../machine/relatives.ts';
import {
  type Claim,
  hookClaim,
  isActive,
  nowInSeconds,
  reportsItself,
  rootRecord,
  type SurfaceAgent,
} from '../../model/agents.ts';
import type { Server } from '../../server.ts';
import { isInteractiveShell } from '../../shell/shell-process.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { Classifier, sampleOf } from './classify.ts';
import { recognize } from './recognize.ts';

type Bucket = 'working' | 'blocked' | 'idle';

const SAMPLE_MS = 750;
/** A screen that still says the same keeps its state fresh, without telling clients at each sample. */
const REFRESH_SECONDS = 30;
const NO_INTERRUPT_HOOK: readonly Provider[] = ['claude', 'gemini', 'copilot'];
const NO_BLOCKED_HOOK: readonly Provider[] = ['cursor'];

function wantsScreen(data: SurfaceAgent): boolean {
  const root = rootRecord(data);
  if (!data.detected || (root && isActive(root))) return false;
  const hooks = hookClaim(data);
  return !hooks || (isActive(hooks) && !reportsItself(data) && !!providerOf(data.session?.provider));
}

/** Finds the agent in a terminal's foreground, and reads its state off the screen. Only output starts a timer. */
export class ScreenWatch {
  private timer: NodeJS.Timeout | undefined;
  private isSampling = false;
  private hasChanged = false;
  private last: Bucket | undefined;
  private readonly seenAt: Record<Bucket, number> = { working: 0, blocked: 0, idle: 0 };

  constructor(
    private readonly server: Server,
    private readonly terminal: Terminal,
  ) {
    terminal.onOutput(() => this.sampleSoon());
  }

  async noteForeground(leader: Foreground): Promise<void> {
    const { agent, pty } = this.terminal;
    const members = isInteractiveShell(leader) ? [] : await groupUnder(leader.pid);
    if (pty !== this.terminal.pty) return;
    const manifests = members.length > 0 ? this.server.manifests.all() : [];
    const [found] = members.flatMap(({ pid, argv }) => {
      const manifest = recognize(manifests, argv);
      return manifest ? [{ pid, agent: manifest.agent, name: manifest.display_name, since: nowInSeconds() }] : [];
    });
    const { detected } = agent.data;
    if (found?.pid === detected?.pid && found?.agent === detected?.agent) return;
    this.last = undefined;
    agent.setDetected(found ?? null);
    if (found) await this.sample();
  }

  /** What the screen says now, whichever source is believed. */
  async look(typed?: string): Promise<Bucket | undefined> {
    const { manifests, log } = this.server;
    const { detected } = this.terminal.agent.data;
    const manifest = detected && manifests.get(detected.agent);
    if (!manifest) return undefined;
    const verdict = await new Classifier(manifests, manifest)
      .classify(sampleOf(this.terminal), typed)
      .catch((error: unknown) => {
        log.error('detection', error);
        this.sampleSoon();
      });
    const bucket = verdict?.state.bucket;
    return bucket === 'done' ? 'idle' : bucket;
  }

  sampleSoon(): void {
    this.hasChanged = true;
    if (this.timer || this.isSampling || !wantsScreen(this.terminal.agent.data)) return;
    this.timer = setTimeout(() => void this.sample(), SAMPLE_MS);
  }

  private async sample(): Promise<void> {
    const { data, input } = this.terminal.agent;
    const { detected } = data;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isSampling || !wantsScreen(data)) {
      this.last = undefined;
      return;
    }
    this.isSampling = true;
    this.hasChanged = false;
    const seen = await this.look(input.unsentText);
    // A dialog that was answered and is no longer there has let the agent go on, even if nothing shows that.
    const isAnswered = data.screen?.state === 'blocked' && input.answeredAt >= (data.status?.since ?? 0);
    const bucket = seen ?? (isAnswered ? 'working' : undefined);
    this.isSampling = false;
    const isSteady = bucket === this.last;
    this.last = bucket;
    if (bucket && detected === data.detected && wantsScreen(data)) {
      this.seenAt[bucket] = nowInSeconds();
      if (isSteady || bucket === 'blocked') this.apply(bucket);
    }
    if (this.hasChanged || !isSteady) this.sampleSoon();
  }

  private apply(state: Bucket): void {
    const { agent } = this.terminal;
    const { data } = agent;
    const claim: Claim = { state, kind: null, message: null, source: 'inferred', updatedAt: nowInSeconds() };
    const hooks = hookClaim(data);
    if (hooks) {
      if (!this.completes(hooks, state)) return;
      if (!data.helperAsks) data.hooks = claim;
      data.helperAsks = null;
    } else {
      if (data.screen?.state === state && claim.updatedAt - data.screen.updatedAt < REFRESH_SECONDS) return;
      data.screen = claim;
    }
    agent.update({ quietly: !!hooks && state === 'idle' });
  }

  /**
   * Whether this is a step that the agent has no hook for. An outdated manifest may take every screen for idle, so the
   * screen must have shown the state that it leaves, or else a key must account for the change.
   */
  private completes(hooks: Claim, state: Bucket): boolean {
    const { data, input } = this.terminal.agent;
    const provider = providerOf(data.session?.provider) as Provider;
    const since = data.status?.since ?? hooks.updatedAt;
    if (state === hooks.state) return false;
    if (state === 'blocked') return NO_BLOCKED_HOOK.includes(provider);
    // A dialog that only the screen told of was seen just before its state began.
    if (hooks.state === 'blocked')
      return hooks.source === 'inferred' || Math.max(this.seenAt.blocked, input.answeredAt) >= since;
    return NO_INTERRUPT_HOOK.includes(provider) && Math.max(this.seenAt.working, input.interruptedAt) >= since;
  }
}
