import { constants, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { isDeepStrictEqual } from 'node:util';
import type { Size } from '../../../base/geometry.ts';
import { readingInto } from '../../../client/socket-io.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import { MAX_PASTE_BYTES } from '../../../protocol/request-limits.ts';
import { FdWriter } from '../../../vt/fd-writer.ts';
import { isRealCell } from '../../../vt/host.ts';
import { InputDecoder } from '../../../vt/input/decode.ts';
import type { HostEvent, InputEvent } from '../../../vt/input/events.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { linkSequence } from '../../../vt/style.ts';
import { featuresOf, featuresOfName, type HostFeatures, type HostGraphics } from './features.ts';
import { cellFromKernel } from './kernel-cell.ts';
import {
  CELL_QUERY,
  COLOR_QUERIES,
  END_QUERY,
  FEATURE_QUERIES,
  type HostReply,
  IMAGE_QUERIES,
  parseReply,
} from './replies.ts';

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
const LEAVE = '\x1b[?2026l\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[m\x1b[?25h\x1b[23;0t\x1b[?1049l';
const DEFAULT_CURSOR = '\x1b[0 q';
const MOUSE_ON = '\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l';

/** Unambiguous keys, with their shifted forms. A program that asks for more has it added while it has focus. */
const BASE_KEY_FLAGS = 1 | 4;
const KEYBOARDS = {
  kitty: { on: `\x1b[>${BASE_KEY_FLAGS}u`, off: '\x1b[<u' },
  modifyOtherKeys: { on: '\x1b[>4;2m', off: '\x1b[>4m' },
};

/** A terminal that has not answered a query in this time is taken not to know it. */
const ANSWER_TIMEOUT_MS = 1000;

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
  readonly graphics: HostGraphics = {};
  /** What it calls itself, if it has answered. */
  name = '';

  private readonly input: ReadStream;
  private readonly output = new FdWriter(openOutput());
  private readonly decoder = new InputDecoder(MAX_PASTE_BYTES);
  private listener: HostListener | undefined;
  private holdTimer: NodeJS.Timeout | undefined;
  private phase: 'outside' | 'inside' | 'closed' = 'outside';
  private keyboard: keyof typeof KEYBOARDS | undefined;
  private keyFlags = BASE_KEY_FLAGS;
  private hasMouse = false;
  private asksKernel = false;
  private isLent = false;
  private title = '';
  private hasShapedCursor = false;
  private unsentCopy: string | undefined;
  private answers = { due: 0, askedAt: 0, onLast: (): void => {} };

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
    this.output.onDrain = () => {
      if (this.unsentCopy !== undefined) this.copy(this.unsentCopy);
      listener.drain();
    };
    // Not stdout's 'resize': a terminal that shrank and grew back has the same size, but has lost cells.
    process.on('SIGWINCH', listener.resize);
    process.on('SIGTSTP', this.suspend);
    this.input.on('end', listener.hangUp).on('error', listener.hangUp);
  }

  /** Takes over the screen, if it has not already. */
  enter(): void {
    if (this.phase !== 'outside') return;
    this.phase = 'inside';
    // The terminals that have no links would print these queries.
    this.write(ENTER);
    this.ask(this.features.links ? FEATURE_QUERIES + COLOR_QUERIES : '');
    this.input.resume();
  }

  write(text: string): void {
    if (text && this.phase === 'inside') this.output.write(Buffer.from(text));
  }

  /** Sets the clipboard. A terminal that is behind gets only the newest copy, once it has caught up. */
  copy(base64: string): void {
    this.unsentCopy = this.output.queuedBytes > 0 ? base64 : undefined;
    if (this.unsentCopy === undefined) this.write(`\x1b]52;c;${base64}\x07`);
  }

  setModes(mouse: boolean, keyFlags: number, cursorShape: number): void {
    this.hasShapedCursor ||= cursorShape !== 0;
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
  readonly suspend = (): void => {
    this.leave('');
    process.off('SIGTSTP', this.suspend);
    // The whole job, or the shell would go on waiting for a launcher such as npm.
    process.kill(0, 'SIGTSTP');
    process.on('SIGTSTP', this.suspend);
    // Any SIGWINCH went to the shell meanwhile.
    process.kill(process.pid, 'SIGWINCH');
    if (!this.isLent) this.takeBack();
  };

  /** Lets another program of ours talk to the person, until `work` settles. */
  async lend<Result>(words: string, work: () => Promise<Result>): Promise<Result> {
    this.isLent = true;
    this.input.pause();
    this.leave(words);
    try {
      return await work();
    } finally {
      this.isLent = false;
      if (this.phase !== 'closed') this.takeBack();
    }
  }

  /** Not before the first image, since some terminals print the query: the screen is to be painted afresh after it. */
  async askAboutImages(): Promise<void> {
    if (!this.features.links || this.phase !== 'inside') return;
    this.ask(IMAGE_QUERIES + CELL_QUERY);
    // A change of font comes as a change of size.
    process.on('SIGWINCH', () => void this.measureCell());
    await this.answered();
    this.asksKernel = !!this.graphics.sixel && !this.graphics.cell;
    if (this.asksKernel) await this.measureCell();
  }

  /** Waits for answers that are still on their way. The shell would take them for typing. */
  async answered(): Promise<void> {
    const { answers } = this;
    if (answers.due === 0) return;
    await new Promise<void>((resolve) => {
      answers.onLast = resolve;
      setTimeout(resolve, Math.max(0, answers.askedAt + ANSWER_TIMEOUT_MS - performance.now()));
    });
  }

  /** Leaves the terminal as it was found, for good. */
  close(lastWords = ''): void {
    if (this.phase === 'closed') return;
    this.leave(lastWords);
    this.phase = 'closed';
  }

  private async measureCell(): Promise<void> {
    if (this.phase !== 'inside') return;
    if (!this.asksKernel) return this.ask(CELL_QUERY);
    const { size } = this;
    const cell = await cellFromKernel();
    // Another measurement is then on its way.
    if (!isDeepStrictEqual(size, this.size) || isDeepStrictEqual(cell, this.graphics.cell)) return;
    this.graphics.cell = cell;
    this.listener?.resize();
  }

  private takeBack(): void {
    this.input.setRawMode(true);
    this.enter();
    this.listener?.resize();
  }

  private ask(queries: string): void {
    this.write(queries + END_QUERY);
    this.answers.due++;
    this.answers.askedAt = performance.now();
  }

  private leave(lastWords: string): void {
    const keys = this.keyboard ? KEYBOARDS[this.keyboard].off : '';
    const modes = keys + (this.hasMouse ? MOUSE_OFF : '') + (this.hasShapedCursor ? DEFAULT_CURSOR : '') + LEAVE;
    // The rest of a frame may be dropped in the middle of a sequence, which CAN ends, or of a link. kitty reads an
    // image up to ST.
    const end = this.graphics.kitty ? '\x18\x1b\\' : '\x18';
    const cancel = this.output.takeQueued().length > 0 ? `${end}${this.features.links ? linkSequence('') : ''}` : '';
    try {
      writeSync(1, (this.phase === 'inside' ? cancel + modes : '') + lastWords);
      this.input.setRawMode(false);
    } catch {
      // The terminal has gone.
    }
    this.phase = 'outside';
    this.keyboard = undefined;
    this.keyFlags = BASE_KEY_FLAGS;
    this.hasMouse = this.hasShapedCursor = false;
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
      case 'cellPixels': {
        const cell = { width: reply.width, height: reply.height };
        if (isRealCell(cell)) this.graphics.cell = cell;
        this.listener?.report({ cell_pixels: cell });
        break;
      }
      case 'kittyGraphics':
        this.graphics.kitty = true;
        break;
      case 'sixelColors':
        this.graphics.sixelColors = reply.count;
        break;
      case 'name': {
        this.name = reply.name;
        const before = JSON.stringify(this.features);
        if (JSON.stringify(Object.assign(this.features, featuresOfName(reply.name))) !== before)
          this.listener?.resize();
        break;
      }
      case 'kittyKeyboard':
        this.useKeyboard('kitty');
        break;
      case 'themeChanged':
        this.ask(COLOR_QUERIES);
        break;
      case 'end':
        this.graphics.sixel = reply.hasSixel;
        if (this.features.links) this.useKeyboard('modifyOtherKeys');
        this.listener?.report({ colors: this.colors });
        this.answers.due = Math.max(0, this.answers.due - 1);
        if (this.answers.due === 0) this.answers.onLast();
        break;
    }
  }

  private useKeyboard(keyboard: keyof typeof KEYBOARDS): void {
    if (this.keyboard) return;
    this.keyboard = keyboard;
    this.write(KEYBOARDS[keyboard].on);
  }
}
