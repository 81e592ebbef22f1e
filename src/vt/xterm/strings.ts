import { type Core, ESCAPE, GROUND, IN_OSC, IN_STRING, type Parser, type PayloadHandler } from './internals.ts';

const BEL = 0x07;
const NON_ASCII = 0xa0;
/** The actions of xterm's parser, as its table holds them. */
const IGNORE = 0 << 4;
const ERROR = 1 << 4;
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
  return { table };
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
