import { isBlank } from '../../../vt/read.ts';
import type { Position } from '../../../vt/selection.ts';
import type { PagedText } from './paged-text.ts';
import { after, characterAt } from './rows.ts';

/* Movements through text, which know nothing of the screen. The cell after a line's last character is its newline. */

export type Motion = (text: PagedText, from: Position) => Position;
export type Step = 1 | -1;

const BRACKETS = '()[]{}';
/** An unmatched bracket must not send us through all of history. */
const MAX_BRACKET_LINES = 5000;
/** What ends a word or path for a double click: space, quotes, brackets, separators and box drawing. */
const PATH_BREAK = /[\s"'`()[\]{}<>,;|\u2018-\u201f\u2500-\u259f\u3001\u3002\uff0c]/;

const glyphAt = (text: PagedText, { line, cell }: Position): string => text.cells(line).glyphs[cell] ?? ' ';

/** One character on or back, across lines. Undefined at the ends. */
function neighbour(text: PagedText, from: Position, step: Step): Position | undefined {
  const { line, cell } = from;
  const length = text.length(line);
  if (step === 1) {
    if (cell < length) return after(text, from);
    return line < text.outline.lastId ? { line: line + 1, cell: 0 } : undefined;
  }
  if (cell > 0) return characterAt(text, line, Math.min(cell - 1, length));
  return line > text.outline.firstId ? { line: line - 1, cell: text.length(line - 1) } : undefined;
}

export const nextCharacter: Motion = (text, from) => neighbour(text, from, 1) ?? from;
export const previousCharacter: Motion = (text, from) => neighbour(text, from, -1) ?? from;

/** The first position, from this one, where `holds` is false; or the end of the text. */
function skip(text: PagedText, from: Position, step: Step, holds: (at: Position) => boolean): Position {
  let at = from;
  while (holds(at)) {
    const next = neighbour(text, at, step);
    if (!next) break;
    at = next;
  }
  return at;
}

/** Word motions, for words that are runs of one kind of character. Kind 0 is space. */
function wordMotions(kindOf: (glyph: string) => number): Record<'next' | 'previous' | 'end' | 'pastEnd', Motion> {
  const kindAt = (text: PagedText, at: Position): number => kindOf(glyphAt(text, at));
  const skipKind = (text: PagedText, from: Position, step: Step, kind: number): Position =>
    skip(text, from, step, (at) => kindAt(text, at) === kind);
  const pastEnd: Motion = (text, from) => {
    const start = skipKind(text, from, 1, 0);
    return kindAt(text, start) === 0 ? from : skipKind(text, start, 1, kindAt(text, start));
  };
  return {
    pastEnd,
    next: (text, from) => skipKind(text, skipKind(text, from, 1, kindAt(text, from)), 1, 0),
    end: (text, from) => previousCharacter(text, pastEnd(text, nextCharacter(text, from))),
    previous(text, from) {
      const last = skipKind(text, previousCharacter(text, from), -1, 0);
      return skip(
        text,
        last,
        -1,
        (at) => at.cell > 0 && kindAt(text, previousCharacter(text, at)) === kindAt(text, last),
      );
    },
  };
}

const isSpace = (glyph: string): boolean => glyph.trim() === '';

export const word = wordMotions((glyph) => (isSpace(glyph) ? 0 : /^[\p{L}\p{N}_]/u.test(glyph) ? 1 : 2));
export const bigWord = wordMotions((glyph) => (isSpace(glyph) ? 0 : 1));

export const lineStart: Motion = (_text, { line }) => ({ line, cell: 0 });
export const lineEnd: Motion = (text, { line }) => ({ line, cell: text.length(line) });
export const lineText: Motion = (text, { line }) => {
  const cell = text.cells(line).glyphs.findIndex((glyph) => !isSpace(glyph));
  return { line, cell: Math.max(0, cell) };
};

/** To the blank line beyond the paragraph. */
export function paragraph(step: Step): Motion {
  return (text, from) => {
    const limit = step === 1 ? text.outline.lastId : text.outline.firstId;
    let { line } = from;
    while (line !== limit && isBlank(text.packed(line))) line += step;
    while (line !== limit && !isBlank(text.packed(line))) line += step;
    return { line, cell: step === 1 ? text.length(line) : 0 };
  };
}

export function prompt(step: Step): Motion {
  return ({ outline: { promptIds } }, from) => {
    const line = step === 1 ? promptIds.find((id) => id > from.line) : promptIds.findLast((id) => id < from.line);
    return line === undefined ? from : { line, cell: 0 };
  };
}

/** From the bracket under the cursor, or the next in its line, to its partner. */
export const matchingBracket: Motion = (text, from) => {
  const isBracket = (glyph: string, cell: number): boolean => cell >= from.cell && /^[()[\]{}]$/.test(glyph);
  const start = { line: from.line, cell: text.cells(from.line).glyphs.findIndex(isBracket) };
  if (start.cell < 0) return from;
  const own = glyphAt(text, start);
  const step = BRACKETS.indexOf(own) % 2 === 0 ? 1 : -1;
  const partner = BRACKETS[BRACKETS.indexOf(own) + step];
  let depth = 0;
  const found = skip(text, start, step, (at) => {
    const glyph = glyphAt(text, at);
    depth += Number(glyph === own) - Number(glyph === partner);
    return depth > 0 && Math.abs(at.line - start.line) < MAX_BRACKET_LINES;
  });
  return depth === 0 ? found : from;
};

/** What `f`, `F`, `t` or `T` asked for. */
export interface Jump {
  character: string;
  step: Step;
  stopsShort: boolean;
}

/** To the `count`th such character in the line. A repeated `t` passes the one that it stopped at, or it would never move. */
export function jump({ character, step, stopsShort }: Jump, count: number, isRepeat: boolean): Motion {
  return (text, from) => {
    const { line } = from;
    const passed = stopsShort && isRepeat ? neighbour(text, from, step) : from;
    if (passed?.line !== line) return from;
    const cells = text.cells(line).glyphs.flatMap((glyph, cell) => {
      return (cell - passed.cell) * step > 0 && glyph.startsWith(character) ? [cell] : [];
    });
    const cell = cells.at(step === 1 ? count - 1 : -count);
    if (cell === undefined) return from;
    return stopsShort ? (step === 1 ? previousCharacter : nextCharacter)(text, { line, cell }) : { line, cell };
  };
}

/** The word, path or URL at a position, as its start and what follows it. Elsewhere, the one character. */
export function pathAround(text: PagedText, at: Position): [Position, Position] {
  const { line } = at;
  const { glyphs } = text.cells(line);
  const belongs = (cell: number): boolean => !PATH_BREAK.test(glyphs[cell] ?? ' ');
  if (!belongs(at.cell)) return [at, after(text, at)];
  let start = at.cell;
  let end = at.cell;
  while (belongs(start - 1)) start--;
  while (belongs(end)) end++;
  // The stop of a sentence, or the colon after a file's name in an error.
  while (end - 1 > at.cell && /^[.:!?]$/.test(glyphs[end - 1] as string)) end--;
  return [
    { line, cell: start },
    { line, cell: end },
  ];
}
