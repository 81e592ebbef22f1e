import { type Cells, WIDE_TAIL } from './cells.ts';
import { visibleText } from './packed.ts';
import { withoutTrailingSpaces } from './read.ts';
import type { Span } from './selection.ts';

/** Plain text, or a regular expression. The latter may never finish, so it is matched only under a time limit. */
export type Query = string | { regex: string };

/** The source of a regular expression that matches just this text. */
export const literalSource = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A regular expression with nothing special in it is plain text. */
export const queryOf = (text: string, isRegex: boolean): Query =>
  isRegex && literalSource(text) !== text ? { regex: text } : text;

export const queryText = (query: Query): string => (typeof query === 'string' ? query : query.regex);

/** What tmux's POSIX expressions have, and JavaScript's lack. */
const POSIX: Record<string, string> = {
  '[:alpha:]': '\\p{L}',
  '[:digit:]': '\\d',
  '[:alnum:]': '\\p{L}\\d',
  '[:upper:]': '\\p{Lu}',
  '[:lower:]': '\\p{Ll}',
  '[:xdigit:]': '\\da-fA-F',
  '[:space:]': '\\s',
  '[:blank:]': ' ',
  '[:punct:]': '\\p{P}\\p{S}',
  '[:graph:]': '\\S',
  '[:print:]': '\\S ',
  '\\<': '\\b(?=\\w)',
  '\\>': '\\b(?<=\\w)',
};

/** A count or a property, which stays; a class or an escaped sign; or a brace that is only a brace. */
const PIECE = /\{\d+,?\d*\}|\\[pPu]\{[\w=]+\}|\[:\w+:\]|\\(\W)|([{}])/gu;

/** Unicode mode refuses a lone `{`, and an escape that means nothing such as `\-`. It takes any sign by its number. */
const fromPosix = (regex: string): string =>
  regex.replace(PIECE, (piece, escaped?: string, brace?: string) => {
    const code = (escaped ?? brace)?.codePointAt(0);
    return POSIX[piece] ?? (code ? `\\u{${code.toString(16)}}` : piece);
  });

/**
 * Case counts only if the query has a capital. A regular expression also finds its own text, and only that if it is
 * malformed, so `items[0]` and `main(` need no backslashes.
 */
export function matcherFor(query: Query): RegExp {
  const text = queryText(query);
  const isPlain = typeof query === 'string';
  const letters = isPlain ? text : text.replace(/\\\w(\{\w+\})?/g, '');
  const flags = /\p{Lu}|\[:upper:\]/u.test(letters) ? 'gu' : 'giu';
  try {
    if (!isPlain) return new RegExp(`${literalSource(text)}|${fromPosix(text)}`, flags);
  } catch {}
  return new RegExp(literalSource(text), flags);
}

/** An empty match is none, and `$` is not put off by the spaces that pad a line. */
function matchesOf(matcher: RegExp, line: string): RegExpExecArray[] {
  const found = line.search(matcher) < 0 ? [] : [...line.matchAll(matcher)].filter(([text]) => text !== '');
  return found.length === 0 && line.endsWith(' ') ? matchesOf(matcher, withoutTrailingSpaces(line)) : found;
}

/** The index of the first of some packed lines that has a match, or of the last. -1 if none has. */
export function nearestMatch(lines: string[], query: Query, backward: boolean): number {
  const matcher = matcherFor(query);
  const holds = (packed: string): boolean => matchesOf(matcher, visibleText(packed)).length > 0;
  return backward ? lines.findLastIndex(holds) : lines.findIndex(holds);
}

/** The cells of each match in a line. A match that takes part of a cluster covers its whole cell. */
export function matchesIn({ glyphs }: Cells, query: Query): Span[] {
  if (query === '') return [];
  const matches = matchesOf(matcherFor(query), glyphs.join(''));
  if (matches.length === 0) return [];
  const cellOfUnit = glyphs.flatMap((glyph, cell) => new Array<number>(glyph.length).fill(cell));
  return matches.map(({ index, 0: text }) => {
    const last = cellOfUnit[index + text.length - 1] as number;
    return [cellOfUnit[index] as number, last + (glyphs[last + 1] === WIDE_TAIL ? 2 : 1)];
  });
}
