import { type Core, ESCAPE, GROUND, IN_OSC, IN_STRING, type Parser, type PayloadHandler } from './internals.ts';

const BEL = 0x07;
const NON_ASCII = 0xa0;
/** The actions of xterm's parser, as its table holds them. */
const IGNORE = 0 << 4;
const ERROR = 1 << 4;
const CLEAR = 11 << 4;
const DCS_HOOK = 12 << 4;
const IN_DCS = 13;
/** A state of our own: just after `ESC _`. */
const APC_ENTRY = 14;
const MAX_ARGUMENTS = 8192;

export function textOf(codePoints: Uint32Array, start: number, end: number): string {
  let text = '';
  for (let at = start; at < end; at += MAX_ARGUMENTS) {
    text += Reflect.apply(String.fromCodePoint, undefined, codePoints.subarray(at, Math.min(end, at + MAX_ARGUMENTS)));
  }
  return text;
}

let transitions: Parser['_transitions'] | undefined;

/** One changed copy of the parser's table serves every terminal. */
function ownTransitions(stock: Uint8Array): Parser['_transitions'] {
  const table = stock.slice();
  // screen's title, `ESC k title ESC \`, which some prompts send whatever TERM says.
  table[(ESCAPE << 8) | 'k'.charCodeAt(0)] = IGNORE | IN_STRING;
  table[(IN_STRING << 8) | NON_ASCII] = IGNORE | IN_STRING;
  // The error handler is the only hook that is told which character ended a sequence.
  table[(IN_OSC << 8) | BEL] = ERROR | GROUND;
  // xterm has no hook for APC, so kitty's graphics, `APC G`, take the way of `DCS G`.
  table[(ESCAPE << 8) | '_'.charCodeAt(0)] = CLEAR | APC_ENTRY;
  table.copyWithin(APC_ENTRY << 8, IN_STRING << 8, (IN_STRING + 1) << 8);
  table[(APC_ENTRY << 8) | 'G'.charCodeAt(0)] = DCS_HOOK | IN_DCS;
  return { table };
}

let onlyErrors: Parser['_transitions'] | undefined;

/** Makes the parser give up at its next character. The result undoes that, and gives that character's index, if any. */
export function haltParser(parser: Parser): () => number | undefined {
  const { _transitions, _errorHandler } = parser;
  let position: number | undefined;
  onlyErrors ??= { table: _transitions.table.map(() => ERROR) };
  parser._transitions = onlyErrors;
  parser._errorHandler = (error) => {
    position = error.position;
    return { ...error, abort: true };
  };
  return () => {
    Object.assign(parser, { _transitions, _errorHandler });
    return position;
  };
}

/** xterm adds a character at a time, which costs over 30 bytes for each. */
function put(this: PayloadHandler, codePoints: Uint32Array, start: number, end: number): void {
  this._data += textOf(codePoints, start, end);
}

/** Mends how OSC, DCS and APC are read. Returns a way for an OSC handler to learn its sequence's terminator. */
export function installStrings({ _inputHandler: { _parser: parser } }: Core): () => string {
  if (!transitions) {
    transitions = ownTransitions(parser._transitions.table);
    for (const { _handlers } of [parser._oscParser, parser._dcsParser]) {
      Object.getPrototypeOf(Object.values(_handlers)[0]?.[0]).put = put;
    }
  }
  parser._transitions = transitions;
  let endedByBell = false;
  parser.setErrorHandler((error) => {
    if (error.code !== BEL || error.currentState !== IN_OSC) return error;
    endedByBell = true;
    parser._oscParser.end(true);
    endedByBell = false;
    parser.precedingJoinState = 0;
    return error;
  });
  return () => (endedByBell ? '\x07' : '\x1b\\');
}
