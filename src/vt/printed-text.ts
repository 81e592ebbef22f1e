import { ByteSink } from './byte-sink.ts';

const BEL = 0x07;
const BACKSPACE = 0x08;
const TAB = 0x09;
const LF = 0x0a;
const FORM_FEED = 0x0c;
const CR = 0x0d;
const CANCEL = 0x18;
const SUBSTITUTE = 0x1a;
const ESC = 0x1b;
const SPACE = 0x20;
const DEL = 0x7f;
const MAX_GAP = 256;

type State = 'text' | 'escape' | 'intermediate' | 'csi' | 'string';

const scratch = new ByteSink();

/**
 * The text in a program's output, whatever later erases it from the screen. Escape sequences are left out. A move to the
 * right becomes spaces, and any other move of the cursor starts a new line.
 */
export class PrintedText {
  private state: State = 'text';
  private param = 0;
  private hasMoved = false;
  private isAtLineStart = false;

  /** Output may be split anywhere. The result is UTF-8, valid until the next call. */
  read(bytes: Uint8Array): Buffer {
    scratch.length = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte < SPACE || byte === DEL) this.readControl(byte);
      else if (this.state === 'text') at = this.printRun(bytes, at) - 1;
      else if (this.state !== 'string') this.readSequence(byte);
    }
    return scratch.view();
  }

  /** Returns the offset after the run. */
  private printRun(bytes: Uint8Array, start: number): number {
    this.beginText();
    scratch.reserve(bytes.length - start);
    let { bytes: text, length } = scratch;
    let end = start;
    for (; end < bytes.length; end++) {
      const byte = bytes[end] as number;
      if (byte < SPACE || byte === DEL) break;
      text[length++] = byte;
    }
    scratch.length = length;
    return end;
  }

  private beginText(): void {
    if (this.hasMoved && !this.isAtLineStart) scratch.byte(LF);
    this.hasMoved = this.isAtLineStart = false;
  }

  private readControl(byte: number): void {
    if (byte === ESC) {
      this.state = 'escape';
    } else if (byte === CANCEL || byte === SUBSTITUTE || (byte === BEL && this.state === 'string')) {
      this.state = 'text';
    } else if (this.state === 'string') {
      // A line's end shows that this is text, behind a sequence that was never closed.
      if (byte === LF) this.state = 'text';
    } else if (byte >= LF && byte <= FORM_FEED) {
      scratch.byte(LF);
      this.isAtLineStart = true;
    } else if (byte === TAB) {
      this.beginText();
      scratch.byte(TAB);
    } else if (byte === CR || byte === BACKSPACE) {
      this.hasMoved = true;
    }
  }

  private readSequence(byte: number): void {
    const character = String.fromCharCode(byte);
    if (this.state === 'csi') {
      if (byte >= 0x40) this.endCsi(character);
      else if (byte >= 0x30 && byte <= 0x39) this.param = Math.min(MAX_GAP, this.param * 10 + byte - 0x30);
    } else if (byte < 0x30) {
      this.state = 'intermediate';
    } else if (this.state === 'intermediate') {
      this.state = 'text';
    } else {
      this.state = character === '[' ? 'csi' : ']PX^_'.includes(character) ? 'string' : 'text';
      this.param = 0;
      this.hasMoved ||= '8DEMc'.includes(character);
    }
  }

  private endCsi(final: string): void {
    this.state = 'text';
    if (final === 'C' || (final === 'G' && this.param > 1)) {
      this.beginText();
      scratch.text(' '.repeat(final === 'C' ? this.param || 1 : 1));
    } else {
      this.hasMoved ||= 'ABDEFGHdf'.includes(final);
    }
  }
}
