import { messageOf, ProgramaError } from '../../../protocol/errors.ts';

/** A regular expression, as data for the worker. Only the worker may run it. */
export interface Pattern {
  source: string;
  flags: string;
}

const LEADING_FLAGS = /^\(\?([ims]+)\)/;
/** Unicode mode refuses harmless escapes such as `\-`, so only a pattern that needs it gets it. */
const NEEDS_UNICODE = /\\[pPu]\{|[\ud800-\udbff]/;

/** JavaScript's syntax, and a leading `(?i)` or `(?s)` as other languages have. `byLine`: `^` and `$` match at each. */
export function regexPattern(text: string, ignoreCase = false, byLine = true): Pattern {
  const [prefix = '', asked = ''] = LEADING_FLAGS.exec(text) ?? [];
  const source = text.slice(prefix.length);
  const flags = [
    ...new Set(`${byLine ? 'm' : ''}${asked}${ignoreCase ? 'i' : ''}${NEEDS_UNICODE.test(source) ? 'u' : ''}`),
  ].join('');
  try {
    // This only parses it.
    new RegExp(source, flags);
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1);
    throw new ProgramaError('invalid_params', `pattern is not a regular expression: ${cause}`);
  }
  return { source, flags };
}

/** False only if no match can hold a newline. */
export function maySpanLines({ source, flags }: Pattern): boolean {
  return flags.includes('s') || /\\[nsWDxucpPt\d]|\[\^|[\0-\n]/.test(source);
}

type Span = [start: number, end: number];

export interface Located {
  whole: Span;
  /** The named groups that took part. */
  groups: Record<string, Span | undefined>;
}

/** The last match in a text. */
export function locate({ pattern, text }: { pattern: Pattern; text: string }): Located | null {
  const { indices } = [...text.matchAll(new RegExp(pattern.source, `${pattern.flags}dg`))].at(-1) ?? {};
  return indices ? { whole: indices[0] as Span, groups: { ...indices.groups } } : null;
}
