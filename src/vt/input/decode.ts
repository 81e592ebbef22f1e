import type { HostEvent, MouseEvent } from './events.ts';
import { PASTE_END, PASTE_START, PasteReader } from './paste.ts';
import { HOLD_MS, scan } from './scan.ts';

/** A stalled paste resumes with whole packets, or with its end marker. A shorter read is someone typing. */
const RESUMED_PASTE_BYTES = 256;

/** What follows an ESC, where nobody would type the same in one read. */
const SEQUENCE_TAIL = /^(?:[[O][A-D]$|\[[\d<?>]|\]\d|P[>!01])/;

/**
 * Turns the host terminal's bytes into events. Feed it each read. While `holdMs` is defined, call `flush` once
 * that long has passed with no more input.
 */
export class InputDecoder {
  /** The start of an unfinished unit, one character for each byte. */
  private pending = '';
  private hold: number | undefined;
  private paste: PasteReader | undefined;
  /** What the last flush gave up waiting for. The next read shows whether the rest was only late. */
  private overdue: 'sequence' | 'paste' | undefined;
  /** The host's last Escape key was `CSI 27 u`, so a bare ESC from it opens a sequence. */
  private hostEncodesEscape = false;
  private heldButton: MouseEvent['button'] = 'none';

  /** Of a paste that is longer than this, only a start that is also longer is kept, for the caller to refuse. */
  constructor(private readonly maxPasteLength = Number.POSITIVE_INFINITY) {}

  get holdMs(): number | undefined {
    return this.hold;
  }

  feed(bytes: Uint8Array): HostEvent[] {
    if (bytes.length === 0) return [];
    const key = this.hold === undefined && !this.overdue ? loneCharacter(bytes) : undefined;
    if (key) return [{ type: 'key', key, mods: 0 }];

    const events: HostEvent[] = [];
    let input = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    if (this.overdue === 'sequence' && isLateTail(input)) input = `\x1b${input}`;
    if (this.overdue === 'paste' && this.paste && input.length < RESUMED_PASTE_BYTES && !this.paste.endsIn(input)) {
      pushPaste(events, this.paste.abandon());
      this.paste = undefined;
    }
    this.overdue = undefined;
    this.decode(this.pending + input, false, events);
    return events;
  }

  /** Gives up waiting: what is held is taken for what it is so far. */
  flush(): HostEvent[] {
    const events: HostEvent[] = [];
    if (this.paste) {
      pushPaste(events, this.paste.take());
      this.overdue = 'paste';
      this.hold = undefined;
      return events;
    }
    if (this.pending === '\x1b') {
      this.overdue = 'sequence';
      this.hostEncodesEscape = false;
    }
    this.decode(this.pending, true, events);
    return events;
  }

  private decode(bytes: string, final: boolean, events: HostEvent[]): void {
    this.pending = '';
    this.hold = undefined;
    let input = bytes;
    let at = 0;
    while (at < input.length || this.paste) {
      if (this.paste) {
        const rest = this.readPaste(this.paste, input.slice(at), events);
        if (rest === undefined) return;
        input = rest;
        at = 0;
        continue;
      }
      const { event, length, holdMs } = scan(input, at);
      if (holdMs !== undefined && !final) {
        this.pending = input.slice(at);
        this.hold = this.hostEncodesEscape ? Math.max(holdMs, HOLD_MS.ambiguous) : holdMs;
        return;
      }
      this.accept(event, length, events);
      at += length;
    }
  }

  private readPaste(paste: PasteReader, input: string, events: HostEvent[]): string | undefined {
    const rest = paste.read(input);
    if (rest !== undefined) pushPaste(events, paste.take());
    if (rest === undefined) this.hold = HOLD_MS.paste;
    else this.paste = undefined;
    return rest;
  }

  private accept(event: HostEvent, length: number, events: HostEvent[]): void {
    if (event.type === 'raw' && (event.latin1 === PASTE_START || event.latin1 === PASTE_END)) {
      // An end with no start closes a paste that was given up on.
      if (event.latin1 === PASTE_START) this.paste = new PasteReader(this.maxPasteLength);
      return;
    }
    if (event.type === 'key' && event.key === 'Escape' && !event.mods) this.hostEncodesEscape = length > 1;
    if (event.type === 'mouse') this.nameReleasedButton(event);
    events.push(event);
  }

  /** An X10 report does not say which button went up. */
  private nameReleasedButton(event: MouseEvent): void {
    if (event.action === 'press' && !event.button.startsWith('wheel')) this.heldButton = event.button;
    if (event.action === 'release' && event.button === 'none') event.button = this.heldButton;
  }
}

function pushPaste(events: HostEvent[], text: string): void {
  if (text) events.push({ type: 'paste', text });
}

/** Whether a read is the rest of a sequence whose ESC has already gone out as a key. Else it would be typed as text. */
function isLateTail(input: string): boolean {
  if (!SEQUENCE_TAIL.test(input)) return false;
  const sequence = `\x1b${input}`;
  const { event, length, holdMs } = scan(sequence, 0);
  if (event.type !== 'raw') return length > 2;
  return sequence.startsWith(PASTE_START) || (holdMs !== undefined && length > 3);
}

/** Most reads are one typed character, and most alphabets take one or two bytes. */
function loneCharacter(bytes: Uint8Array): string | undefined {
  const first = bytes[0] as number;
  if (bytes.length === 1) return first >= 0x20 && first < 0x7f ? String.fromCharCode(first) : undefined;
  const second = bytes[1] as number;
  if (bytes.length > 2 || first < 0xc3 || first > 0xdf || second >> 6 !== 2) return undefined;
  return String.fromCharCode(((first & 0x1f) << 6) | (second & 0x3f));
}
