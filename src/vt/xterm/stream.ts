import type { IFunctionIdentifier } from '@xterm/headless';
import type { ImageProtocol } from '../images/image.ts';
import { type Core, GROUND, IN_STRING, type Parser } from './internals.ts';
import { haltParser, textOf } from './strings.ts';

/** Room for a megabyte of clipboard in base64. The rest of a longer sequence is dropped. */
const MAX_SEQUENCE_LENGTH = 1_500_000;
/** Scripts send an iTerm2 image as `base64` prints it, in lines. This is room for the largest. */
const MAX_WRAPPED_IMAGE_LENGTH = 48_000_000;

/** The sequences whose few bytes can cost a whole screen's work. */
const COSTLY_CSI: IFunctionIdentifier[] = [
  ...[...'@IJLMPSTXZb'].map((final) => ({ final })),
  ...[...'Jhlr'].map((final) => ({ prefix: '?', final })),
  ...[' @', ' A', "'}", "'~"].map(([intermediates, final]) => ({ intermediates, final: final as string })),
];
const COSTLY_ESC: IFunctionIdentifier[] = [{ final: 'c' }, { final: 'M' }, { intermediates: '#', final: '8' }];

/** A handler that returns a promise makes xterm's parser stop where it is. */
const STOP = Promise.resolve(false);
/** ESC, and the C1 forms of DCS, SOS, CSI, OSC, PM and APC. */
const INTRODUCERS = new Set([0x1b, 0x90, 0x98, 0x9b, 0x9d, 0x9e, 0x9f]);
/** Controls in the middle of a sequence have already had their effect. */
const SPENT_CONTROLS = /[\x00-\x1a\x1c-\x1f]/g;
/** xterm would grow its buffer to the longest write, at four bytes a byte, and keep it. */
const SLICE_BYTES = 4096;
/** Text with no costly sequence can be slow too, as with clusters in insert mode. It gets this many budgets, which ordinary text never needs. */
const BUDGETS_FOR_TEXT = 4;
const NEWLINE = 0x0a;
const NO_BYTES = new Uint8Array(0);

/** A sequence whose end has not come yet. */
export interface OpenSequence {
  text: string;
  /** Counts what was dropped too. */
  length: number;
}

export interface StreamState {
  openSequence: OpenSequence | null;
  backlog: string;
  /** The first bytes of a UTF-8 character. */
  partialCharacter: number[];
  joinState: number;
}

/** Feeds xterm's parser, within bounds of time and memory, and knows what is still half read. */
export class Stream {
  /** Set while an image is read. Its reader has its own limit. */
  image: ImageProtocol | undefined;
  private endHalt: (() => number | undefined) | undefined;
  private open: OpenSequence | undefined;
  private backlog: Uint32Array[] = [];
  private partialCharacter: Uint8Array = NO_BYTES;
  private budgetMs = Number.POSITIVE_INFINITY;
  private deadline = 0;
  private textDeadline = 0;
  /** This write has had its time: the rest of it joins the backlog. */
  private isSpent = false;
  private readonly parser: Parser;
  private readonly stockParse: Parser['parse'];

  /** A hook that is registered later, on a costly sequence, may see that sequence twice. */
  constructor(private readonly core: Core) {
    const parser = core._inputHandler._parser;
    this.parser = parser;
    this.stockParse = parser.parse.bind(parser);
    parser.parse = (codePoints, length) => this.feed(codePoints, length);
    const stopIfLate = (): false | Promise<boolean> => this.isLate() && STOP;
    for (const id of COSTLY_CSI) parser.registerCsiHandler(id, stopIfLate);
    for (const id of COSTLY_ESC) parser.registerEscHandler(id, stopIfLate);
  }

  /** A write ran out of time. The next one, even an empty one, carries on. */
  get hasBacklog(): boolean {
    return this.backlog.length > 0;
  }

  /** The OSC, DCS or APC that is swallowing output. It is the same object until that ends. */
  get openString(): Readonly<OpenSequence> | undefined {
    return this.parser.currentState >= IN_STRING ? this.open : undefined;
  }

  /** The clock starts at the first costly sequence, so an ordinary read never looks at it. */
  write(data: Uint8Array | string, budgetMs: number): void {
    this.budgetMs = budgetMs;
    this.deadline = this.textDeadline = 0;
    this.isSpent = false;
    const handler = this.core._inputHandler;
    const whole = typeof data === 'string' ? data : this.wholeCharacters(data);
    if (typeof whole === 'string' || whole.length <= SLICE_BYTES) {
      handler.parse(whole);
      return;
    }
    for (let start = 0, end = 0; start < whole.length; start = end) {
      end = start + SLICE_BYTES;
      if (end < whole.length) end -= partialLength(whole.subarray(start, end));
      handler.parse(whole.subarray(start, end));
      this.checkTime();
    }
  }

  /** For the handler of a costly string: what follows that string waits, if this write has had its time. */
  haltIfLate(): void {
    if (this.isLate()) this.endHalt ??= haltParser(this.parser);
  }

  /** Forgets all that is half read or waiting. */
  abandon(): void {
    this.backlog = [];
    this.partialCharacter = NO_BYTES;
    this.endSequence();
  }

  save(): StreamState {
    return {
      openSequence: this.open ? { ...this.open } : null,
      backlog: this.backlog.map((part) => textOf(part, 0, part.length)).join(''),
      partialCharacter: [...this.partialCharacter],
      joinState: this.parser.precedingJoinState,
    };
  }

  load({ openSequence, backlog, partialCharacter, joinState }: StreamState): void {
    this.abandon();
    if (openSequence) {
      this.write(openSequence.text.replace(SPENT_CONTROLS, ''), Number.POSITIVE_INFINITY);
      this.open = { ...openSequence };
    }
    if (backlog) this.backlog.push(Uint32Array.from(backlog, (character) => character.codePointAt(0) as number));
    this.partialCharacter = Uint8Array.from(partialCharacter);
    this.parser.precedingJoinState = joinState;
  }

  /** xterm's decoder loses a character that is split after a 0x80 byte, such as a dash or a curly quote. */
  private wholeCharacters(data: Uint8Array): Uint8Array {
    const bytes = this.partialCharacter.length > 0 ? Buffer.concat([this.partialCharacter, data]) : data;
    const end = bytes.length - partialLength(bytes);
    this.partialCharacter = end < bytes.length ? Uint8Array.from(bytes.subarray(end)) : NO_BYTES;
    return end < bytes.length ? bytes.subarray(0, end) : bytes;
  }

  private feed(codePoints: Uint32Array, length: number): undefined {
    const { backlog } = this;
    if (backlog.length === 0 && !this.isSpent) {
      const done = this.parseSome(codePoints, length);
      if (done < length) backlog.push(codePoints.slice(done, length));
      return;
    }
    if (length > 0) backlog.push(codePoints.slice(0, length));
    for (let part = backlog[0]; part && !this.isSpent; part = backlog[0]) {
      const done = this.parseSome(part, part.length);
      if (done < part.length) {
        backlog[0] = part.subarray(done);
        return;
      }
      backlog.shift();
      this.checkTime();
    }
  }

  private isLate(): boolean {
    const now = performance.now();
    this.deadline ||= now + this.budgetMs;
    return now > this.deadline;
  }

  /** Between the slices of a long write, from the end of the first. */
  private checkTime(): void {
    const now = performance.now();
    this.textDeadline ||= now + this.budgetMs * BUDGETS_FOR_TEXT;
    this.isSpent = now > this.textDeadline;
  }

  /** Returns how many were parsed. A stop comes before a sequence's last character, with its parameters kept. */
  private parseSome(codePoints: Uint32Array, length: number): number {
    const { parser } = this;
    let done = this.stockParse(codePoints, length) ? parser._parseStack.chunkPos : length;
    if (this.endHalt) {
      done = this.endHalt() ?? done;
      this.endHalt = undefined;
    }
    parser._parseStack.state = 0;
    if (parser.currentState === GROUND) this.open = undefined;
    else this.noteOpenSequence(codePoints, done);
    return done;
  }

  private noteOpenSequence(codePoints: Uint32Array, end: number): void {
    let start = end - 1;
    while (start >= 0 && !INTRODUCERS.has(codePoints[start] as number)) start--;
    if (start >= 0 || !this.open) this.open = { text: '', length: 0 };
    const { open } = this;
    start = Math.max(0, start);
    open.length += end - start;
    const mayHaveLines = this.image === 'iterm' && open.length <= MAX_WRAPPED_IMAGE_LENGTH;
    if (open.length <= MAX_SEQUENCE_LENGTH) {
      open.text += textOf(codePoints, start, end);
    } else if (!mayHaveLines && codePoints.subarray(start, end).includes(NEWLINE)) {
      // An image or an oversized copy has no lines. This is text, behind a sequence that was never closed.
      this.endSequence();
    } else {
      open.text = open.text.slice(0, 2);
      if (this.image) return;
      this.parser._oscParser.reset();
      this.parser._dcsParser.reset();
    }
  }

  private endSequence(): void {
    this.parser.reset();
    this.open = undefined;
  }
}

/** How many bytes at the end are the start of a character. */
function partialLength(bytes: Uint8Array): number {
  for (let count = 1; count <= 3; count++) {
    const byte = bytes[bytes.length - count] ?? 0;
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return count < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? count : 0;
  }
  return 0;
}
