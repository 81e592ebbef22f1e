import { messageOf } from '../../../../protocol/errors.ts';
import { LineSplitter, MAX_REQUEST_BYTES } from '../../../../protocol/frames.ts';
import { numberOf } from '../../../../protocol/tmux/snapshot.ts';
import { inSession, inWindow, placesOfPanes } from '../../../../protocol/tmux/target.ts';
import type { Connection } from '../../../core/socket/connection.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { Place, TmuxSession } from '../tree.ts';
import { type Caller, serverFiles } from './caller.ts';
import { notification, outputLine } from './notifications.ts';
import type { Control, Notice } from './server.ts';
import { type Runtime, Tmux } from './tmux.ts';

/** No pane is ever held up for a slow client. It is let go, or with `pause-after` the pane's output is paused. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;
const MAX_WAITING_LINES = 1_000_000;
const SUBSCRIPTION_INTERVAL_MS = 1000;

interface Subscription {
  what: string;
  format: string;
  /** By what the value is of. */
  sent: Map<string, string>;
}

/** A program that sends commands line by line, and gets their output in blocks, and notifications between those. */
export class ControlClient implements Control {
  readonly name: string;
  readonly tmux: Tmux;
  readonly flags = new Map<string, string>();
  sessionId: string | undefined;
  size: Control['size'];

  private readonly controller = new AbortController();
  private lines: string[] = [];
  private isBusy = true;
  private isLeaving = false;
  private block: { guard: string; text: string } | undefined;
  private blockCount = 0;
  /** Of the first commands, as of a hook's, the blocks say that the client has not sent them. */
  private hasBegun = false;
  private unsent = '';
  private readonly notices: Notice[] = [];
  private flushing: NodeJS.Immediate | undefined;
  private readonly paneStates = new Map<string, string>();
  private behindSince: number | undefined;
  private readonly subscriptions = new Map<string, Subscription>();
  private subscriptionTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly connection: Connection,
    origin: Pick<Caller, 'cwd' | 'path' | 'surfaceId' | 'windowId'>,
  ) {
    const { server } = runtime;
    this.name = server.newClientName();
    this.tmux = new Tmux(runtime, {
      ...origin,
      ...serverFiles,
      control: this,
      signal: this.controller.signal,
      print: (text) => this.print(text),
      printError: (line) => this.tell(line),
      beginBlock: (isHook) => this.beginBlock(isHook),
      endBlock: (hasFailed) => this.endBlock(hasFailed),
    });
    const limit = { bytes: MAX_REQUEST_BYTES, onExceeded: () => this.exit('a line is over 8 MiB') };
    const splitter = new LineSplitter((line) => this.lines.push(line.toString()), limit);
    connection.onBytes = (bytes) => {
      splitter.push(bytes);
      if (this.lines.length > MAX_WAITING_LINES) this.exit('too many commands are waiting');
      else if (!this.isBusy) void this.work();
    };
    connection.onClose(() => this.close());
    server.controls.add(this);
    server.events.emit('configured');
  }

  /** The commands of its command line. Unless they attach it, that is all. */
  async start(first: Promise<unknown>): Promise<void> {
    await first;
    this.hasBegun = true;
    if (!this.sessionId) return this.exit();
    this.flush();
    await this.work();
  }

  private async work(): Promise<void> {
    const { tmux } = this;
    this.isBusy = true;
    tmux.server.catchUp();
    while (this.lines.length > 0) {
      for (const line of this.lines.splice(0)) {
        if (line === '' || line === '\r') this.exit();
        if (this.isLeaving) return;
        tmux.current = undefined;
        try {
          for (const steps of tmux.parseScript(line.replace(/\r$/, ''))) await tmux.run(steps);
        } catch (error) {
          this.refuse(`parse error: ${messageOf(error)}`);
        }
      }
    }
    this.isBusy = false;
    this.send();
  }

  refuse(message: string): void {
    this.beginBlock(false);
    this.tell(message);
    this.endBlock(true);
  }

  private beginBlock(isHook: boolean): void {
    this.endBlock(false);
    this.block = {
      guard: `${Math.floor(Date.now() / 1000)} ${++this.blockCount} ${Number(this.hasBegun && !isHook)}`,
      text: '',
    };
  }

  private endBlock(hasFailed: boolean): void {
    if (!this.block) return;
    const { guard, text } = this.block;
    this.block = undefined;
    this.print(`%begin ${guard}\n${text}${hasFailed ? '%error' : '%end'} ${guard}\n`);
  }

  private print(text: string): void {
    if (!text) return;
    const lines = text.endsWith('\n') ? text : `${text}\n`;
    if (this.block) this.block.text += lines;
    else this.unsent += lines;
    this.flushSoon();
  }

  tell(line: string): void {
    this.print(`${line}\n`);
  }

  hear(notice: Notice): void {
    this.notices.push(notice);
    this.flushSoon();
  }

  hearOutput({ surface }: Terminal, bytes: Uint8Array): void {
    const { connection, flags } = this;
    if (flags.has('no-output') || this.paneStates.has(surface.id) || this.isLeaving) return;
    const window = this.runtime.server.core.find.spotOf(surface.id)?.window;
    if (window?.id !== this.sessionId && !window?.tmux?.views?.some(({ id }) => id === this.sessionId)) return;
    this.behindSince = connection.isBacklogged ? (this.behindSince ?? Date.now()) : undefined;
    const age = Date.now() - (this.behindSince ?? Date.now());
    const pauseAfter = flags.get('pause-after');
    const isFull = connection.unreadBytes > MAX_UNREAD_BYTES;
    if (pauseAfter !== undefined && (isFull || age > Number(pauseAfter) * 1000)) this.setPaneState(surface.id, 'pause');
    else if (isFull) this.exit('too far behind');
    else {
      // A window is announced before its output.
      this.flush();
      const id = `%${numberOf(surface)}`;
      connection.sendPieces([
        outputLine(pauseAfter === undefined ? `%output ${id} ` : `%extended-output ${id} ${age} : `, bytes),
      ]);
    }
  }

  setPaneState(surfaceId: string, state: string): void {
    const now = this.paneStates.get(surfaceId);
    const spot = this.runtime.server.core.find.spotOf(surfaceId);
    const stops = now === undefined && (state === 'off' || state === 'pause');
    const resumes = (now === 'off' && state === 'on') || (now === 'pause' && state === 'continue');
    if (stops) this.paneStates.set(surfaceId, state);
    if (resumes) this.paneStates.delete(surfaceId);
    if (spot && (stops || resumes) && state.length > 3) this.tell(`%${state} %${numberOf(spot.surface)}`);
  }

  subscribe(name: string, what = '', format?: string): void {
    this.subscriptions.delete(name);
    if (format !== undefined) this.subscriptions.set(name, { what, format, sent: new Map() });
    this.subscriptionTimer ??= setInterval(() => this.checkSubscriptions(), SUBSCRIPTION_INTERVAL_MS);
  }

  private get session(): TmuxSession | undefined {
    return this.tmux.snapshot.sessions.find(({ id }) => id === this.sessionId);
  }

  private checkSubscriptions(): void {
    const { session } = this;
    for (const [name, { what, format, sent }] of session ? [...this.subscriptions].sort() : []) {
      for (const [subject, place] of subjectsOf(what, session as TmuxSession)) {
        const value = this.tmux.expand(format, place);
        if (sent.get(subject) !== value) this.tell(`%subscription-changed ${name} ${subject} : ${value}`);
        sent.set(subject, value);
      }
    }
  }

  private flushSoon(): void {
    this.flushing ??= setImmediate(() => this.flush());
  }

  /** Notifications come after the commands that have caused them, and describe things as they are by then. */
  private flush(): void {
    clearImmediate(this.flushing);
    this.flushing = undefined;
    for (const notice of this.notices.splice(0)) {
      const line = this.sessionId && notification(notice, this, this.tmux);
      if (line) this.unsent += `${line}\n`;
    }
    this.send();
    if (this.sessionId && !this.session) this.exit();
  }

  private send(): void {
    // A NUL marks the end.
    if (this.unsent) this.connection.sendLine(this.unsent.replaceAll('\0', '\\000'));
    this.unsent = '';
  }

  exit(reason?: string): void {
    if (this.isLeaving) return;
    this.isLeaving = true;
    this.lines = [];
    // The command that detaches it ends its block first.
    setImmediate(() => {
      this.endBlock(false);
      this.flush();
      this.connection.sendLine(`%exit${reason ? ` ${reason}` : ''}\n\0${reason ? 1 : this.tmux.exitCode}`);
      void this.connection.end();
      this.close();
    });
  }

  private close(): void {
    const { server, jobs } = this.runtime;
    this.isLeaving = true;
    if (!server.controls.delete(this)) return;
    clearInterval(this.subscriptionTimer);
    this.controller.abort();
    jobs.forget(`${this.name} `);
    server.core.settle();
    server.events.emit('step', false);
    server.events.emit('configured');
  }
}

/** What `%*`, `@2` or nothing stands for in a subscription, each with the ids that its notification has. */
function subjectsOf(what: string, session: TmuxSession): [ids: string, Place | undefined][] {
  const sessionId = `$${numberOf(session)}`;
  if (!/^[%@](\*|\d+)$/.test(what)) return [[`${sessionId} - - -`, inSession(session)]];
  const isMeant = (thing: { ref: string }): boolean => what[1] === '*' || numberOf(thing) === Number(what.slice(1));
  return session.workspaces.flatMap((window): [string, Place | undefined][] => {
    const ids = `${sessionId} @${numberOf(window)} ${window.number}`;
    if (what[0] === '@') return isMeant(window) ? [[`${ids} -`, inWindow(session, window)]] : [];
    const places = placesOfPanes(session, window).filter(({ surface }) => isMeant(surface));
    return places.map((place) => [`${ids} %${numberOf(place.surface)}`, place]);
  });
}
