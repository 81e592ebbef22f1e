import type { BlockKind } from '../../protocol/agents.ts';
import { safeText } from '../../vt/safe-text.ts';
import { type AgentStatus, hookClaim, isActive, nowInSeconds } from '../model/agents.ts';
import type { Notification } from '../model/notifications.ts';
import { surfaceTitle } from '../model/state.ts';
import { cut } from '../results/one-line.ts';
import type { Server } from '../server.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { agentName } from './view.ts';

/** An agent's own report comes a moment before its hook, and only the hook's text may be passed on. */
const HOOK_WAIT_MS = 400;
/** A rest this soon after Escape is no news. */
const INTERRUPT_SECONDS = 3;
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

  constructor(
    private readonly server: Server,
    private readonly terminal: Terminal,
  ) {}

  noteChange(before: AgentStatus | null, now: AgentStatus | null, quietly: boolean): void {
    if (before?.state === now?.state) return;
    clearTimeout(this.timer);
    if (this.asked) Object.assign(this.asked, { isRead: true, isAnswered: true });
    this.asked = undefined;
    if (!now || quietly || !this.isNews(before, now)) return;
    const awaitsHook = now.source === 'program' && this.terminal.agent.data.hooks;
    if (awaitsHook) this.timer = setTimeout(() => this.announce(), HOOK_WAIT_MS);
    else this.announce();
  }

  private isNews(before: AgentStatus | null, { state, source }: AgentStatus): boolean {
    const { data, input } = this.terminal.agent;
    if (state !== 'idle') return state === 'blocked' || (state !== 'working' && !!before && isActive(before));
    // Where hooks tell of a turn's end, any other way to idle is an interrupt.
    const isInterrupt = nowInSeconds() - input.interruptedAt < INTERRUPT_SECONDS || (source !== 'hooks' && data.hooks);
    return before?.state === 'working' && !isInterrupt;
  }

  private announce(): void {
    const { surface, attention } = this.terminal;
    const { status } = surface.agent;
    if (!status || this.server.clients.all().some((client) => client.surfaceInView === surface)) return;
    const { state, kind } = status;
    const what = state === 'blocked' ? needOf(kind) : state === 'error' ? 'Stopped with an error' : 'Finished';
    // Scripts can read notifications, so no text of an OSC 7501 record goes into one.
    const hooks = hookClaim(surface.agent);
    const text = hooks?.state === state ? safeText(cut(hooks.message ?? '', MAX_BODY_LENGTH)).trim() : '';
    const title = agentName(surface.agent) ?? surfaceTitle(surface);
    const posted = attention.post({ title, subtitle: text && what, body: text || what });
    if (state === 'blocked') this.asked = posted;
  }
}
