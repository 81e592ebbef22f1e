import { TokenBucket } from '../../../base/scheduling/token-bucket.ts';
import { safeText } from '../../../vt/safe-text.ts';
import type { Notification } from '../../model/notifications.ts';
import { surfaceTitle } from '../../model/state.ts';
import type { Core } from '../core.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Content } from './notifier.ts';
import { Osc99Parser, parseOsc9, parseOsc777, type Request } from './sequences.ts';

const BURST = 10;
const REFILL_MS = 2000;
/** A binary file has a BEL in every 256 bytes. */
const BELL_INTERVAL_MS = 200;
/** A bell this soon after a key answers that key, as when completion finds nothing. */
const TYPING_MS = 3000;
const SAME_NEWS_MS = 3000;

/** Turns a program's bells and notification sequences into notifications, at a rate that a person can take. */
export class Alerts {
  /** When the person last typed here, by `performance.now()`. */
  typedAt = Number.NEGATIVE_INFINITY;

  private readonly rateLimit = new TokenBucket(BURST, REFILL_MS);
  private readonly bells = new TokenBucket(1, BELL_INTERVAL_MS);
  private latest: Notification | undefined;

  constructor(
    private readonly core: Core,
    private readonly terminal: Terminal,
  ) {
    const osc99 = new Osc99Parser();
    const { screen } = terminal.vt;
    screen.onOsc(9, (data) => this.handle(parseOsc9(data, terminal.surface.reports.progress)));
    screen.onOsc(99, (data) => this.handle(osc99.parse(data)));
    screen.onOsc(777, (data) => this.handle(parseOsc777(data)));
    // A program that was interrupted has left its bar behind.
    terminal.shell.on('prompt', () => this.handle({ kind: 'progress', progress: null }));
  }

  bell(): void {
    const { core, terminal, latest } = this;
    if (!this.bells.take()) return;
    core.clients.ring(terminal.surface);
    const isTyping =
      performance.now() - this.typedAt < TYPING_MS &&
      core.clients.all().some((client) => client.surfaceInView === terminal.surface);
    // A bell adds nothing to what is still unread.
    const isRepeat = latest && !latest.isRead && core.state.notifications.includes(latest);
    if (!isTyping && !isRepeat) this.notifyUnlessAgentDoes('', 'Bell');
  }

  /** Undefined if this terminal has had too many. */
  post(content: Content): Notification | undefined {
    const spot = this.rateLimit.take() && this.core.find.spotOf(this.terminal.surface.id);
    if (!spot) return undefined;
    this.latest = this.core.notifier.post(spot, content);
    return this.latest;
  }

  private handle(request: Request | undefined): void {
    const { surface, vt } = this.terminal;
    if (request?.kind === 'notify')
      this.notifyUnlessAgentDoes(safeText(request.title).trim(), safeText(request.body).trim());
    else if (request?.kind === 'reply') vt.screen.reply(request.data);
    else if (request && request.progress !== surface.reports.progress) {
      surface.reports.progress = request.progress;
      this.core.publish();
    }
  }

  /** An agent rings as it finishes or asks, a moment before or after its state says so, and says less. */
  private notifyUnlessAgentDoes(title: string, body: string): void {
    const { data, announcer } = this.terminal.agent;
    if (!data.status || !data.detected) return void this.notify(title, body);
    const earliest = performance.now() - SAME_NEWS_MS;
    setTimeout(() => announcer.newsAt > earliest || this.notify(title, body), SAME_NEWS_MS);
  }

  private notify(title: string, body: string): void {
    const { surface } = this.terminal;
    // The pane is named once: as the title if there is none, else after it or under it.
    const name = surfaceTitle(surface);
    const subtitle = title && !surface.customTitle ? name : '';
    this.post({ title: title || name, subtitle, body });
  }
}
