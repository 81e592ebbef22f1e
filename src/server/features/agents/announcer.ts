import type { BlockKind } from '../../../protocol/agents.ts';
import { safeText } from '../../../vt/safe-text.ts';
import type { Core } from '../../core/core.ts';
import { cut } from '../../core/results/one-line.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import type { AgentStatus } from '../../model/agents.ts';
import { type Notification, surfaceTitle } from '../../model/state.ts';
import { isActive, passableText } from './claims.ts';
import { questionOf } from './inbox/questions.ts';
import type { Tracked } from './tracked.ts';
import { agentName } from './view.ts';

const SAME_NEWS_MS = 3000;
const HOOK_WAIT_MS = 1500;
const CHECK_EVERY_MS = 50;
/** A dialog that is half drawn reads as another. */
const DRAWING_MS = 300;
const MAX_BODY_LENGTH = 500;

const NEEDS: Record<BlockKind, string> = {
  permission: 'Needs permission',
  question: 'Has a question',
  auth: 'Needs you to sign in',
};

export const needOf = (kind: BlockKind | null | undefined): string => (kind ? NEEDS[kind] : 'Needs input');

/** Notifies a person who is looking elsewhere when an agent needs input or finishes. */
export class Announcer {
  private timer: NodeJS.Timeout | undefined;
  /** The notification of a need that still stands. */
  asked: Notification | undefined;
  /** When the agent last had news, by `performance.now()`, whether or not anyone needed telling. */
  private newsAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly core: Core,
    private readonly terminal: Terminal,
    private readonly agent: Tracked,
  ) {
    // An agent rings as it finishes or asks, a moment before or after its state says so, and says less.
    core.notifier.alertsOf(terminal).schedule = (post) => {
      if (!agent.data.status || !agent.data.detected) return post();
      const earliest = performance.now() - SAME_NEWS_MS;
      setTimeout(() => this.newsAt > earliest || post(), SAME_NEWS_MS);
    };
  }

  noteChange(before: AgentStatus | null, now: AgentStatus | null, quietly: boolean): void {
    if (before?.state === now?.state) return;
    this.withdraw();
    if (!now || quietly || !this.isNews(before, now)) return;
    this.newsAt = performance.now();
    this.announceWithWords(now);
  }

  /** One dialog has followed another, with no other state between. */
  noteAnotherQuestion(): void {
    this.withdraw();
    this.newsAt = performance.now();
    this.timer = setTimeout(() => this.announce(), DRAWING_MS);
  }

  private withdraw(): void {
    clearTimeout(this.timer);
    if (this.asked) Object.assign(this.asked, { isRead: true, isAnswered: true });
    this.asked = undefined;
  }

  /** An agent's own report comes a moment before its hook, and only the hook's text may be passed on. */
  private announceWithWords(status: AgentStatus): void {
    const { data } = this.agent;
    const mayGetWords = status.source === 'program' && data.hooks && data.hooks.state !== status.state;
    if (mayGetWords && performance.now() - this.newsAt < HOOK_WAIT_MS) {
      this.timer = setTimeout(() => this.announceWithWords(status), CHECK_EVERY_MS);
    } else {
      this.announce();
    }
  }

  private isNews(before: AgentStatus | null, { state }: AgentStatus): boolean {
    if (state !== 'idle') return state === 'blocked' || (state !== 'working' && !!before && isActive(before));
    return before?.state === 'working' && !this.agent.wasInterrupted;
  }

  private announce(): void {
    const { surface } = this.terminal;
    const { status } = surface.agent;
    if (!status || this.core.clients.all().some((client) => client.surfaceInView === surface)) return;
    const { state, kind } = status;
    const what = state === 'blocked' ? needOf(kind) : state === 'error' ? 'Stopped with an error' : 'Finished';
    const words = state === 'blocked' ? questionOf(surface.agent)?.text : passableText(surface.agent, state);
    const text = safeText(cut(words ?? '', MAX_BODY_LENGTH)).trim();
    const title = agentName(surface.agent) ?? surfaceTitle(surface);
    const posted = this.core.notifier
      .alertsOf(this.terminal)
      .post({ title, subtitle: text && what, body: text || what });
    if (state === 'blocked') this.asked = posted;
    else if (posted && state !== 'error') posted.isFinish = true;
  }
}
