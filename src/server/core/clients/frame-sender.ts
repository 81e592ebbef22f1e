import type { ClientEvent, ScreenUpdate } from '../../../protocol/client-events.ts';
import type { ScreenStatus } from '../../../vt/screen-status.ts';
import type { VirtualTerminal } from '../../../vt/terminal.ts';
import type { Connection } from '../socket/connection.ts';
import { TYPING_PAUSE_MS } from '../terminals/typing.ts';
import { LinkBudget } from './link-budget.ts';

const FRAME_INTERVAL_MS = 16;
/** Text that changes this much in one frame is rushing past. Half the frames show that just as well. */
const FLOOD_CHARACTERS = 1500;
const FLOOD_INTERVAL_MS = 33;
/** Painting a flood can hold up an echo, so it is painted less while the person types in another pane. */
const FLOOD_BESIDE_TYPING_MS = 100;
/** Rows with long links take a while to pack, so a screen of them is looked at less often. */
const PACKED_CHARACTERS_PER_MS = 10_000;
const AFTER_ECHO_MS = 6;
/** An echo often comes in a few writes. Each of the first goes out at once. */
const ECHO_FRAMES = 3;
/** A client confirms after this much, and is sent no more while two confirmations are due. */
const ACK_CHARACTERS = 32 * 1024;

/** A pane's terminal, or a popup. */
export interface Shown {
  readonly vt: VirtualTerminal;
  readonly surface: { id: string };
}

/** What a client has of one screen. */
interface Mirror {
  terminal: Shown;
  rows: string[];
  status: ScreenStatus | undefined;
  isStale: boolean;
  nextFrameAt: number;
  echoFrames: number;
  links: LinkBudget;
}

function sameStatus(a: ScreenStatus | undefined, b: ScreenStatus): boolean {
  if (!a) return false;
  for (const key in b) if (a[key as keyof ScreenStatus] !== b[key as keyof ScreenStatus]) return false;
  return true;
}

const dueAt = ({ isStale, nextFrameAt, links }: Mirror): number =>
  isStale ? nextFrameAt : Math.max(nextFrameAt, links.dueAt);

/** Sends one client the changed rows of the screens that it shows. A slow client gets fewer frames, never a backlog. */
export class FrameSender {
  private mirrors = new Map<Shown, Mirror>();
  private timer: NodeJS.Timeout | undefined;
  private timerAt = 0;
  private unconfirmedCharacters = 0;
  private acksDue = 0;
  private typedIn: Mirror | undefined;
  private echoedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly connection: Connection) {}

  shows(terminal: Shown): boolean {
    return this.mirrors.has(terminal);
  }

  show(terminals: Shown[]): void {
    const fresh = (terminal: Shown): Mirror => ({
      terminal,
      rows: [],
      status: undefined,
      isStale: true,
      nextFrameAt: 0,
      echoFrames: 0,
      links: new LinkBudget(),
    });
    this.mirrors = new Map(terminals.map((terminal) => [terminal, this.mirrors.get(terminal) ?? fresh(terminal)]));
  }

  hide(terminal: Shown): void {
    this.mirrors.delete(terminal);
  }

  /** Forgets what the client has, so that it is all sent again. */
  reset(): void {
    const terminals = [...this.mirrors.keys()];
    this.mirrors.clear();
    this.show(terminals);
  }

  expectEcho(terminal: Shown): void {
    const mirror = this.mirrors.get(terminal);
    if (!mirror) return;
    mirror.echoFrames = ECHO_FRAMES;
    this.typedIn = mirror;
    if (this.mirrors.size === 1) return;
    // The best moment for a neighbour's frame is just after the echo, when the next key is furthest away.
    const soon = performance.now() + AFTER_ECHO_MS;
    for (const other of this.mirrors.values()) {
      if (other !== mirror && other.isStale && other.nextFrameAt < soon + FLOOD_BESIDE_TYPING_MS / 2)
        other.nextFrameAt = soon;
    }
  }

  /** Whether the client has been sent this screen as it is now. */
  isInStep(terminal: Shown): boolean {
    return this.mirrors.get(terminal)?.isStale === false && !this.connection.isBacklogged;
  }

  /** Makes a screen due with the next `sendDue`. */
  markResized(terminal: Shown): void {
    const mirror = this.mirrors.get(terminal);
    if (mirror) Object.assign(mirror, { isStale: true, nextFrameAt: 0 });
  }

  screenChanged(terminal: Shown): void {
    const mirror = this.mirrors.get(terminal);
    if (!mirror) return;
    if (mirror.echoFrames > 0) {
      mirror.echoFrames--;
      mirror.nextFrameAt = 0;
    } else if (mirror.isStale) {
      return;
    }
    mirror.isStale = true;
    this.sendDue();
  }

  confirm(): void {
    this.acksDue = Math.max(0, this.acksDue - 1);
    this.sendDue();
  }

  sendDue(): void {
    if (this.acksDue >= 2 || this.connection.isBacklogged) return;
    const now = performance.now();
    const screens: ScreenUpdate[] = [];
    let wakeAt = Number.POSITIVE_INFINITY;
    for (const mirror of this.mirrors.values()) {
      // Timers are only good to a millisecond.
      if (dueAt(mirror) <= now + 1) this.update(mirror, now, screens);
      wakeAt = Math.min(wakeAt, dueAt(mirror));
    }
    if (screens.length > 0) this.send(screens);
    if (wakeAt !== Number.POSITIVE_INFINITY) this.wake(wakeAt, now);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.mirrors.clear();
  }

  private update(mirror: Mirror, now: number, screens: ScreenUpdate[]): void {
    mirror.isStale = false;
    const picture = mirror.terminal.vt.picture();
    if (!picture) {
      // Links that are owed must not keep the timer spinning until the program ends its frame.
      if (mirror.links.dueAt <= now + 1) mirror.nextFrameAt = now + FLOOD_BESIDE_TYPING_MS;
      return;
    }
    const { status } = picture;
    if (status.cols !== mirror.status?.cols || status.rows !== mirror.status.rows) mirror.rows = [];
    const changed: ScreenUpdate['rows'] = [];
    let characters = 0;
    for (let y = 0; y < status.rows; y++) {
      const row = picture.rows[y] as string;
      if (row === mirror.rows[y]) continue;
      mirror.rows[y] = row;
      changed.push([y, row]);
      characters += row.length + 8;
    }
    const rows = mirror.links.limit(changed, picture.rows, now + 1);
    if (rows.length === 0 && sameStatus(mirror.status, status)) return;
    mirror.status = status;
    if (mirror === this.typedIn && mirror.echoFrames > 0) this.echoedAt = now;
    const interval = characters > FLOOD_CHARACTERS ? this.floodInterval(mirror, now) : FRAME_INTERVAL_MS;
    mirror.nextFrameAt = now + Math.max(interval, characters / PACKED_CHARACTERS_PER_MS);
    for (const [, row] of rows) this.unconfirmedCharacters += row.length + 8;
    screens.push({ id: mirror.terminal.surface.id, status, rows });
  }

  private floodInterval(mirror: Mirror, now: number): number {
    return mirror !== this.typedIn && now - this.echoedAt < TYPING_PAUSE_MS
      ? FLOOD_BESIDE_TYPING_MS
      : FLOOD_INTERVAL_MS;
  }

  private send(screens: ScreenUpdate[]): void {
    const frame: ClientEvent = { event: 'client.frame', screens };
    if (this.unconfirmedCharacters >= ACK_CHARACTERS) {
      frame.ack = true;
      this.unconfirmedCharacters = 0;
      this.acksDue++;
    }
    this.connection.send(frame);
  }

  private wake(at: number, now: number): void {
    if (this.timer && this.timerAt <= at) return;
    clearTimeout(this.timer);
    this.timerAt = at;
    this.timer = setTimeout(
      () => {
        this.timer = undefined;
        this.sendDue();
      },
      Math.ceil(at - now),
    );
  }
}
