import { TokenBucket } from '../../../base/scheduling/token-bucket.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type Notification, type Spot, surfaceTitle } from '../../model/state.ts';
import type { Clients } from '../clients/clients.ts';
import type { Hub } from '../hub.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { Osc99Parser, parseOsc9, parseOsc777, type Request } from './sequences.ts';

const BURST = 10;
const REFILL_MS = 2000;
/** A binary file has a BEL in every 256 bytes. */
const BELL_INTERVAL_MS = 200;
/** A bell this soon after a key answers that key, as when completion finds nothing. */
const TYPING_MS = 3000;

export type Content = Pick<Notification, 'title' | 'subtitle' | 'body' | 'opens' | 'isAboutServer'>;

/** Turns a program's bells and notification sequences into notifications, at a rate that a person can take. */
export class Alerts {
  /** Decides when, if ever, the program's own alert is posted. */
  schedule = (post: () => void): void => post();

  private readonly rateLimit = new TokenBucket(BURST, REFILL_MS);
  private readonly bells = new TokenBucket(1, BELL_INTERVAL_MS);
  private latest: Notification | undefined;

  constructor(
    private readonly core: Hub & { clients: Clients },
    private readonly terminal: Terminal,
    private readonly deliver: (spot: Spot, content: Content) => Notification,
  ) {
    const osc99 = new Osc99Parser();
    const { screen } = terminal.vt;
    screen.onOsc(9, (data) => this.handle(parseOsc9(data, terminal.surface.reports.progress)));
    screen.onOsc(99, (data) => this.handle(osc99.parse(data)));
    screen.onOsc(777, (data) => this.handle(parseOsc777(data)));
    terminal.hooks.on('bell', () => this.bell());
    // A program that was interrupted has left its bar behind.
    terminal.shell.on('prompt', () => this.handle({ kind: 'progress', progress: null }));
  }

  private bell(): void {
    const { core, terminal, latest } = this;
    if (!this.bells.take()) return;
    core.clients.ring(terminal.surface);
    const isTyping =
      performance.now() - terminal.typedAt < TYPING_MS &&
      core.clients.all().some((client) => client.surfaceInView === terminal.surface);
    // A bell adds nothing to what is still unread.
    const isRepeat = latest && !latest.isRead && core.state.notifications.includes(latest);
    if (!isTyping && !isRepeat) this.notify('', 'Bell');
  }

  /** Undefined if this terminal has had too many. */
  post(content: Content): Notification | undefined {
    const spot = this.rateLimit.take() && this.core.find.spotOf(this.terminal.surface.id);
    if (!spot) return undefined;
    this.latest = this.deliver(spot, content);
    return this.latest;
  }

  private handle(request: Request | undefined): void {
    const { surface, vt } = this.terminal;
    if (request?.kind === 'notify') this.notify(safeText(request.title).trim(), safeText(request.body).trim());
    else if (request?.kind === 'reply') vt.screen.reply(request.data);
    else if (request && request.progress !== surface.reports.progress) {
      surface.reports.progress = request.progress;
      this.core.publish();
    }
  }

  private notify(title: string, body: string): void {
    this.schedule(() => {
      const { surface } = this.terminal;
      // The pane is named once: as the title if there is none, else after it or under it.
      const name = surfaceTitle(surface);
      const subtitle = title && !surface.customTitle ? name : '';
      this.post({ title: title || name, subtitle, body });
    });
  }
}
