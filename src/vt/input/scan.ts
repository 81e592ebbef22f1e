// Finds where one unit of the host's input ends. Input has one character for each byte.
import { decodeCsi, decodeSs3 } from './decode-sequence.ts';
import { ALT, type HostEvent } from './events.ts';
import { press, pressOfCharacter, withAlt } from './keys.ts';
import { CHARACTER_OFFSET, decodeMouse } from './mouse.ts';

/** How long an unfinished unit waits for its next byte, in milliseconds. */
export const HOLD_MS = {
  /** Nearly always the Escape key, where any delay is felt. */
  escape: 20,
  /** Alt with `[`, `]`, `O`, `P` or `_`, or else the start of a sequence. */
  ambiguous: 150,
  /** No key sends this much and stops, so only a slow link can be the cause. */
  underWay: 1000,
  /** A long paste can stall for seconds on a slow link or a busy machine, and must still arrive as one. */
  paste: 10_000,
} as const;

export interface Scanned {
  event: HostEvent;
  length: number;
  /** Set if the input ran out first: `event` is then what it means should nothing come in this time. */
  holdMs?: number;
}

// The counts in these patterns bound what an unterminated sequence can hold.
const CSI = /\[(?:(\[[A-E]|\d{1,2}\$|[ -?]{0,1024}[@-Z\\-~])|\[|[ -?]{0,1024})/y;
const SS3 = /O[\d;]{0,5}([A-Za-z])?/y;
const STRING_HEADER = /\]\d{1,5};|P(?:[>!]\||[01][$+]r)|_Gi=/y;
const PARTIAL_STRING_HEADER = /(?:\]\d{0,5}|P(?:[>!]|[01][$+]?)?|_(?:Gi?)?)$/y;
const STRING_BODY = /[ -\xff]{0,16384}(?:(\x07|\x1b\\)|\x1b$)?/y;

/** The shortest forms only, with no surrogates. It also matches a character that is cut short. */
const UTF8 =
  /[\xc2-\xdf][\x80-\xbf]?|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|[\xe0-\xf4]/y;

const X10_MOUSE_LENGTH = 6;

function matchAt(pattern: RegExp, input: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(input);
}

function raw(input: string, at: number, length: number): Scanned {
  return { event: { type: 'raw', latin1: input.slice(at, at + length) }, length };
}

/** Bytes that are not a whole unit: more may come if the input ends with them. */
function unfinished(input: string, at: number, length: number): Scanned {
  const scanned = raw(input, at, length);
  return at + length === input.length ? { ...scanned, holdMs: HOLD_MS.underWay } : scanned;
}

function fromUtf8(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}

/** ESC and the byte after it as an Alt chord, though that byte can also open a sequence. */
function altIntroducer(input: string, at: number, mayGoOn: boolean): Scanned {
  const scanned = { event: press(input.charAt(at + 1), ALT), length: 2 };
  return mayGoOn ? { ...scanned, holdMs: HOLD_MS.ambiguous } : scanned;
}

function scanCharacter(input: string, at: number): Scanned {
  const lead = input.charCodeAt(at);
  if (lead < 0x80) return { event: pressOfCharacter(input.charAt(at)), length: 1 };
  const bytes = matchAt(UTF8, input, at)?.[0];
  if (!bytes) return raw(input, at, 1);
  const length = 2 + Number(lead >= 0xe0) + Number(lead >= 0xf0);
  return bytes.length < length ? unfinished(input, at, bytes.length) : { event: press(fromUtf8(bytes)), length };
}

function scanX10Mouse(input: string, at: number): Scanned {
  if (at + X10_MOUSE_LENGTH > input.length) return unfinished(input, at, input.length - at);
  // Past the last column that fits in a byte, xterm sends NUL.
  const value = (index: number): number => (input.charCodeAt(at + index) || 0x100) - CHARACTER_OFFSET;
  const event = decodeMouse(value(3), value(4), value(5), false);
  return event ? { event, length: X10_MOUSE_LENGTH } : raw(input, at, X10_MOUSE_LENGTH);
}

function scanCsi(input: string, at: number): Scanned {
  const [matched = '', body] = matchAt(CSI, input, at + 1) ?? [];
  const length = 1 + matched.length;
  if (body === 'M') return scanX10Mouse(input, at);
  if (!body) return length === 2 ? altIntroducer(input, at, at + 2 === input.length) : unfinished(input, at, length);
  const event = decodeCsi(body);
  return event ? { event, length } : raw(input, at, length);
}

function scanSs3(input: string, at: number): Scanned {
  const [matched = '', final] = matchAt(SS3, input, at + 1) ?? [];
  const length = 1 + matched.length;
  const event = final ? decodeSs3(matched.slice(1)) : undefined;
  return event ? { event, length } : altIntroducer(input, at, !final && at + length === input.length);
}

/** An OSC, DCS or APC. It must open as a reply does, or Alt with `]`, `P` or `_` would swallow what is typed next. */
function scanString(input: string, at: number): Scanned {
  const header = matchAt(STRING_HEADER, input, at + 1)?.[0];
  if (!header) return altIntroducer(input, at, matchAt(PARTIAL_STRING_HEADER, input, at + 1) !== null);
  const [body = '', terminator] = matchAt(STRING_BODY, input, at + 1 + header.length) ?? [];
  const length = 1 + header.length + body.length;
  if (!terminator) return unfinished(input, at, length);
  return { event: { type: 'reply', sequence: fromUtf8(input.slice(at, at + length)) }, length };
}

/** ESC ESC: Alt+Escape, rxvt's Alt with a special key, or the Escape key just before a sequence. */
function scanDoubleEscape(input: string, at: number): Scanned {
  const altEscape = { event: press('Escape', ALT), length: 2 };
  if (at + 2 === input.length) return { ...altEscape, holdMs: HOLD_MS.escape };
  if (!'[O]P_'.includes(input.charAt(at + 2))) return altEscape;

  const { event, length, holdMs } = scanEscape(input, at + 1);
  if (holdMs !== undefined) return { ...altEscape, holdMs };
  if (length === 2) return altEscape;
  // A terminal that prefixes ESC for Alt never sends modifiers as a parameter.
  const prefixed = event.type === 'key' && !/;|\du/.test(input.slice(at, at + 1 + length));
  return prefixed ? { event: withAlt(event), length: length + 1 } : { event: press('Escape'), length: 1 };
}

function scanEscape(input: string, at: number): Scanned {
  switch (input[at + 1]) {
    case undefined:
      return { event: press('Escape'), length: 1, holdMs: HOLD_MS.escape };
    case '[':
      return scanCsi(input, at);
    case 'O':
      return scanSs3(input, at);
    case ']':
    case 'P':
    case '_':
      return scanString(input, at);
    case '\x1b':
      return scanDoubleEscape(input, at);
    default: {
      const next = scanCharacter(input, at + 1);
      const length = next.length + 1;
      return next.event.type === 'key'
        ? { event: withAlt(next.event), length }
        : { ...next, ...raw(input, at, length) };
    }
  }
}

export function scan(input: string, at: number): Scanned {
  return input.charCodeAt(at) === 0x1b ? scanEscape(input, at) : scanCharacter(input, at);
}
