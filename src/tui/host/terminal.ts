import { constants, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { Size } from '../../protocol/geometry.ts';
import type { ParamsOf } from '../../protocol/methods/index.ts';
import { readingInto } from '../../protocol/socket-io.ts';
import { FdWriter } from '../../vt/fd-writer.ts';
import { InputDecoder } from '../../vt/input/decode.ts';
import type { HostEvent, InputEvent } from '../../vt/input/events.ts';
import { safeText } from '../../vt/safe-text.ts';
import { featuresOf, featuresOfName, type HostFeatures } from './features.ts';
import { COLOR_QUERIES, END_QUERY, FEATURE_QUERIES, type HostReply, parseReply } from './replies.ts';

export interface HostListener {
  input(events: InputEvent[]): void;
  /** Its size or its features have changed, or another program has had it: what it shows is unknown. */
  resize(): void;
  /** It has taken all that was written. */
  drain(): void;
  report(report: ParamsOf<'client.report_host'>): void;
  hangUp(): void;
}

/** The alternate screen with no wrapping, the title saved; pastes, focus and theme changes reported. */
const ENTER = '\x1b[?1049h\x1b[22;0t\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[?2031h';
const LEAVE = '\x1b[?2026l\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[m\x1b[0 q\x1b[?25h\x1b[23;0t\x1b[?1049l';
const MOUSE_ON = '\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l';

/** Unambiguous keys, with their shifted forms. A program that asks for more has it added while it has focus. */
const BASE_KEY_FLAGS = 1 | 4;
const KEYBOARDS = {
  kitty: { on: `\x1b[>${BASE_KEY_FLAGS}u`, off: '\x1b[<u' },
  modifyOtherKeys: { on: '\x1b[>4;2m', off: '\x1b[>4m' },
};

/** Descriptor 1 is shared with the shell, so it must stay blocking. One of our own need not. */
function openOutput(): number {
  try {
    return openSync('/dev/tty', constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return 1;
  }
}

/** The person's terminal: its modes, its input, and the only way to write to it. */
export class HostTerminal {
  readonly features: HostFeatures = featuresOf(process.env);
  /** `foreground`, `background`, `cursor` or a palette index → 0xRRGGBB, as far as it has answered. */
  readonly colors: Record<string, number> = {};

  private readonly input: ReadStream;
  private readonly output = new FdWriter(openOutput());
  private readonly decoder = new InputDecoder();
  private listener: HostListener | undefined;
  private holdTimer: NodeJS.Timeout | undefined;
  private phase: 'outside' | 'inside' | 'closed' = 'outside';
  private keyboard: keyof typeof KEYBOARDS | undefined;
  private keyFlags = BASE_KEY_FLAGS;
  private hasMouse = false;
  private title = '';

  constructor() {
    this.input = new ReadStream(0, {
      onread: readingInto((bytes) => this.receive(this.decoder.feed(bytes))),
    } as object);
    // At once, so that keys typed while we start are neither echoed nor edited. They wait in the terminal.
    this.input.setRawMode(true);
    process.on('exit', () => this.close());
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  get isReady(): boolean {
    return this.phase === 'inside' && this.output.queuedBytes === 0;
  }

  listen(listener: HostListener): void {
    this.listener = listener;
    this.output.onDrain = listener.drain;
    process.stdout.on('resize', listener.resize);
    this.input.on('end', listener.hangUp).on('error', listener.hangUp);
  }

  /** Takes over the screen, if it has not already. */
  enter(): void {
    if (this.phase !== 'outside') return;
    this.phase = 'inside';
    // The terminals that have no links would print these queries.
    this.write(ENTER + (this.features.links ? FEATURE_QUERIES + COLOR_QUERIES : '') + END_QUERY);
    this.input.resume();
  }

  write(text: string): void {
    if (text && this.phase === 'inside') this.output.write(Buffer.from(text));
  }

  setModes(mouse: boolean, keyFlags: number): void {
    if (mouse !== this.hasMouse) this.write(mouse ? MOUSE_ON : MOUSE_OFF);
    this.hasMouse = mouse;
    if (this.keyboard !== 'kitty' || (keyFlags | BASE_KEY_FLAGS) === this.keyFlags) return;
    this.keyFlags = keyFlags | BASE_KEY_FLAGS;
    this.write(`\x1b[=${this.keyFlags};1u`);
  }

  setTitle(title: string): void {
    if (title !== this.title && this.features.links) this.write(`\x1b]2;${safeText(title)}\x07`);
    this.title = title;
  }

  /** Hands the terminal back to the shell, as Ctrl-Z does, and takes it again when the job continues. */
  suspend(): void {
    this.leave('');
    process.kill(process.pid, 'SIGTSTP');
    this.input.setRawMode(true);
    // Any SIGWINCH went to the shell meanwhile.
    process.kill(process.pid, 'SIGWINCH');
    this.enter();
    this.listener?.resize();
  }

  /** Leaves the terminal as it was found, for good. */
  close(lastWords = ''): void {
    if (this.phase === 'closed') return;
    this.leave(lastWords);
    this.phase = 'closed';
  }

  private leave(lastWords: string): void {
    const modes = (this.keyboard ? KEYBOARDS[this.keyboard].off : '') + (this.hasMouse ? MOUSE_OFF : '') + LEAVE;
    // CAN first, in case the rest of a frame is being dropped in the middle of a sequence.
    const cancel = this.output.takeQueued().length > 0 ? '\x18' : '';
    try {
      writeSync(1, (this.phase === 'inside' ? cancel + modes : '') + lastWords);
      this.input.setRawMode(false);
    } catch {
      // The terminal has gone.
    }
    this.phase = 'outside';
    this.keyboard = undefined;
    this.keyFlags = BASE_KEY_FLAGS;
    this.hasMouse = false;
    this.title = '';
  }

  private receive(events: HostEvent[]): void {
    const input: InputEvent[] = [];
    for (const event of events) {
      if (event.type === 'reply') this.learn(parseReply(event.sequence));
      else input.push(event);
    }
    if (input.length > 0) this.listener?.input(input);
    clearTimeout(this.holdTimer);
    const { holdMs } = this.decoder;
    if (holdMs !== undefined) this.hold(holdMs);
  }

  /** If we were busy while the timer ran out, the rest of the sequence is already waiting: read before giving up. */
  private hold(holdMs: number): void {
    this.holdTimer = setTimeout(() => {
      const bytesBefore = this.input.bytesRead;
      setImmediate(() => {
        if (this.input.bytesRead === bytesBefore) this.receive(this.decoder.flush());
      });
    }, holdMs);
  }

  private learn(reply: HostReply | undefined): void {
    switch (reply?.kind) {
      case 'color':
        this.colors[reply.name] = reply.rgb;
        break;
      case 'cellPixels':
        this.listener?.report({ cell_pixels: { width: reply.width, height: reply.height } });
        break;
      case 'name': {
        const before = JSON.stringify(this.features);
        if (JSON.stringify(Object.assign(this.features, featuresOfName(reply.name))) !== before)
          this.listener?.resize();
        break;
      }
      case 'kittyKeyboard':
        this.useKeyboard('kitty');
        break;
      case 'themeChanged':
        this.write(COLOR_QUERIES + END_QUERY);
        break;
      case 'end':
        if (this.features.links) this.useKeyboard('modifyOtherKeys');
        this.listener?.report({ colors: this.colors });
        break;
    }
  }

  private useKeyboard(keyboard: keyof typeof KEYBOARDS): void {
    if (this.keyboard) return;
    this.keyboard = keyboard;
    this.write(KEYBOARDS[keyboard].on);
  }
}
