import { StringDecoder } from 'node:string_decoder';

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';

/** Gathers the body of one bracketed paste. Input has one character for each byte. */
export class PasteReader {
  private readonly utf8 = new StringDecoder('utf8');
  private text = '';
  /** The last bytes seen, if they may be the start of the end marker. */
  private tail = '';

  constructor(private readonly maxLength: number) {}

  /** Returns what follows the end marker, or undefined while the paste goes on. */
  read(latin1: string): string | undefined {
    const input = this.tail + latin1;
    const end = input.indexOf(PASTE_END);
    if (end >= 0) {
      this.tail = '';
      this.add(this.utf8.end(Buffer.from(input.slice(0, end), 'latin1')));
      return input.slice(end + PASTE_END.length);
    }
    const lastEscape = input.lastIndexOf('\x1b');
    this.tail = lastEscape >= 0 && PASTE_END.startsWith(input.slice(lastEscape)) ? input.slice(lastEscape) : '';
    this.add(this.utf8.write(Buffer.from(input.slice(0, input.length - this.tail.length), 'latin1')));
    return undefined;
  }

  /** Whether the end marker is in this input, or is completed by it. */
  endsIn(latin1: string): boolean {
    return (this.tail + latin1).includes(PASTE_END);
  }

  /** Hands over the text so far, short of an unfinished character or marker. */
  take(): string {
    const { text } = this;
    // The rest of a paste that is too long must not pass for a new one.
    if (text.length <= this.maxLength) this.text = '';
    return text;
  }

  /** Hands over all that is left of a paste whose end never came. */
  abandon(): string {
    return this.take() + this.utf8.end() + this.tail;
  }

  private add(text: string): void {
    if (this.text.length <= this.maxLength) this.text += text;
  }
}

/** An end marker in the text would close the paste early, and the rest would run as typed commands. */
export function withoutEndMarkers(bytes: Buffer): Buffer {
  if (!bytes.includes(PASTE_END)) return bytes;
  const lastByte = PASTE_END.charCodeAt(PASTE_END.length - 1);
  let length = 0;
  // Checking what is kept, not what is read, also catches a marker that a removal brings together.
  for (const byte of bytes) {
    bytes[length++] = byte;
    const start = length - PASTE_END.length;
    if (byte === lastByte && bytes[start] === 0x1b && bytes.toString('latin1', start, length) === PASTE_END) {
      length = start;
    }
  }
  return bytes.subarray(0, length);
}

export function encodePaste(text: string, bracketed: boolean): Buffer {
  const bytes = Buffer.from(text);
  if (!bracketed) return bytes;
  return Buffer.concat([Buffer.from(PASTE_START), withoutEndMarkers(bytes), Buffer.from(PASTE_END)]);
}
