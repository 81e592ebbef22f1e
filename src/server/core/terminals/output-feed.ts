import { PrintedText } from '../../../vt/printed-text.ts';
import type { VirtualTerminal } from '../../../vt/terminal.ts';
import { Batch } from './batch.ts';
import type { Pty } from './pty.ts';

/** A PTY gives at most 4 KB a read. One this large means that a program is printing as fast as it can. */
export const FLOOD_READ_BYTES = 1024;
/** How long one piece of costly output may hold the event loop. */
const PARSE_BUDGET_MS = 2;
/** An OSC, DCS or APC that grows by less than this in this time will never be closed. A slow link does better. */
const STUCK_STRING_MS = 2000;
const STUCK_STRING_GROWTH = 1024;
const NEWLINE = 0x0a;
/** CAN, which ends any sequence. */
const CANCEL = Uint8Array.of(0x18);

/** A synchronized frame that is still open after this long is shown anyway. */
const FRAME_TIMEOUT_MS = 500;

interface Owner {
  readonly vt: VirtualTerminal;
  readonly pty: Pty | undefined;
}

/** Takes a program's output to its screen, so that none can hold up the other panes or blank its own for good. */
export class OutputFeed {
  /** Gets all that is read, as it is. The bytes are valid during the call. */
  tap: ((bytes: Uint8Array) => void) | undefined;
  /** Most lines of a large write go straight to history. What waits here counts as not yet read. */
  private readonly batch = new Batch((bytes) => this.parse(bytes));
  private catchUp: NodeJS.Immediate | undefined;
  private restTimer: NodeJS.Timeout | undefined;
  private stringTimer: NodeJS.Timeout | undefined;
  private frameTimer: NodeJS.Timeout | undefined;
  private onCaughtUp: (() => void) | undefined;
  private readonly textListeners = new Set<(text: Buffer) => void>();
  /** Only while someone listens. */
  private printed: PrintedText | undefined;
  private isHeld = false;

  constructor(
    private readonly owner: Owner,
    private readonly onParsed: () => void,
    /** Gets what it would take to bring a copy of the screen to the same state, before that is parsed. */
    private readonly record?: (bytes: Uint8Array) => void,
  ) {}

  /** Someone is given its text as it comes. */
  get isFollowed(): boolean {
    return this.tap !== undefined || this.printed !== undefined;
  }

  /** What was read from the PTY. */
  receive(bytes: Uint8Array): void {
    this.record?.(bytes);
    this.tap?.(bytes);
    this.batch.add(bytes, bytes.length < FLOOD_READ_BYTES || bytes.includes(NEWLINE));
  }

  /** Text of our own. */
  write(text: string): void {
    this.batch.flush();
    if (text) this.record?.(Buffer.from(text));
    this.parse(text);
  }

  /** Gives the listener all plain text from now on, as UTF-8 that is valid during the call. Returns the way to stop. */
  onText(listener: (text: Buffer) => void): () => void {
    this.textListeners.add(listener);
    if (!this.printed) {
      this.printed = new PrintedText();
      const { openSequence, backlog } = this.owner.vt.screen.stream.save();
      this.tellText((openSequence?.text ?? '') + backlog);
    }
    return () => {
      this.textListeners.delete(listener);
      if (this.textListeners.size === 0) this.printed = undefined;
    };
  }

  /** Stops reading from the program, or starts again, for a listener that has fallen behind. */
  hold(isHeld: boolean): void {
    if (isHeld) this.owner.pty?.pause();
    else if (this.isHeld && !this.catchUp) this.owner.pty?.resume();
    this.isHeld = isHeld;
  }

  /** Stops reading from the program for a moment. */
  rest(ms: number): void {
    this.owner.pty?.pause();
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => {
      if (!this.isHeld && !this.catchUp) this.owner.pty?.resume();
    }, ms);
  }

  /** Passes on what is being gathered. */
  flush(): void {
    this.batch.flush();
  }

  /** Calls back once all output so far has been parsed: at once, as a rule. */
  whenCaughtUp(callback: () => void): void {
    this.batch.flush();
    if (this.catchUp) this.onCaughtUp = callback;
    else callback();
  }

  /** Drops what the program printed that has not been parsed yet. */
  abandon(): void {
    this.batch.drop();
    clearImmediate(this.catchUp);
    clearTimeout(this.stringTimer);
    clearTimeout(this.frameTimer);
    this.catchUp = this.stringTimer = this.frameTimer = this.onCaughtUp = undefined;
    this.owner.vt.screen.stream.abandon();
  }

  private parse(data: Uint8Array | string): void {
    const { vt, pty } = this.owner;
    // While the terminal is paused, only the last output of a program that has ended arrives. It joins the queue.
    vt.write(data, this.catchUp ? 0 : PARSE_BUDGET_MS);
    if (vt.screen.stream.hasBacklog && !this.catchUp) {
      pty?.pause();
      this.catchUp = setImmediate(() => this.resume());
    }
    if (!this.stringTimer) this.watchOpenString();
    if (vt.screen.isSynchronized) this.limitFrame();
    if (this.printed) this.tellText(data);
    this.onParsed();
  }

  private tellText(data: Uint8Array | string): void {
    const text = this.printed?.read(typeof data === 'string' ? Buffer.from(data) : data);
    if (text?.length) for (const listener of this.textListeners) listener(text);
  }

  private resume(): void {
    this.catchUp = undefined;
    this.parse('');
    if (this.catchUp) return;
    const { onCaughtUp } = this;
    this.onCaughtUp = undefined;
    if (!this.isHeld) this.owner.pty?.resume();
    onCaughtUp?.();
  }

  private limitFrame(): void {
    if (this.frameTimer) return;
    const { vt } = this.owner;
    const frame = vt.framesBegun;
    this.frameTimer = setTimeout(() => {
      this.frameTimer = undefined;
      if (!vt.screen.isSynchronized) return;
      if (frame !== vt.framesBegun) {
        this.limitFrame();
        return;
      }
      vt.screen.endSynchronizedFrame();
      this.onParsed();
    }, FRAME_TIMEOUT_MS);
  }

  private watchOpenString(): void {
    const { stream } = this.owner.vt.screen;
    const open = stream.openString;
    if (!open) return;
    const { length } = open;
    this.stringTimer = setTimeout(() => {
      this.stringTimer = undefined;
      if (stream.openString === open && open.length < length + STUCK_STRING_GROWTH) {
        this.record?.(CANCEL);
        stream.abandon();
      } else this.watchOpenString();
    }, STUCK_STRING_MS);
  }
}
