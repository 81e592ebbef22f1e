import { diffArrays } from 'diff';
import { type DiffHunk, newLineNumbers } from '../../../protocol/review.ts';

/* The lines of a hunk: which replaces which, and what changed within them. */

export const MAX_LINE_LENGTH = 2000;
/** How far a line's counterpart is looked for. */
const MAX_SLACK = 20;
const MAX_WORD_EDITS = 60;
/** Below this share of common text, a line was rewritten, and marks would only be noise. */
const MIN_COMMON_SHARE = 0.4;
/** All beyond ASCII counts as a letter, so that no character is cut in two. */
const WORDS = /[\w\x80-\uffff]+|\s+|./gs;
const MARKERS = { '<': 'current', '|': 'base', '=': 'incoming', '>': undefined } as const;

export type Range = [from: number, to: number];
export type ConflictSide = 'current' | 'base' | 'incoming';

/** The old or the new lines of a hunk, which read as a piece of one file. */
export interface Passage {
  id: string;
  lines: string[];
}

export interface Line {
  /** `\` says that the line before has no newline. */
  sign: '+' | '-' | ' ' | '\\';
  text: string;
  /** 0 for an added line. */
  oldNumber: number;
  /** For a removed line, the nearest line that is still there: comments are on the new file. */
  newNumber: number;
  passage: Passage;
  indexInPassage: number;
  /** The line that it replaces, or that replaces it. */
  counterpart?: Line;
  conflict?: { side: ConflictSide; isMarker: boolean };
}

function likeness(a: string, b: string): number {
  const most = Math.min(a.length, b.length, MAX_LINE_LENGTH);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (end < most - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}

/** Each line of the shorter run gets the line of the longer that is most like it, in order. */
function pairUp(removed: Line[], added: Line[]): void {
  const [few, many] = removed.length <= added.length ? [removed, added] : [added, removed];
  let next = 0;
  for (const [index, line] of few.entries()) {
    const slack = Math.min(MAX_SLACK, many.length - next - (few.length - index));
    const scores = many
      .slice(next, next + slack + 1)
      .map(({ text }) => slack && likeness(line.text.trim(), text.trim()));
    next += scores.indexOf(Math.max(...scores));
    line.counterpart = many[next++] as Line;
    line.counterpart.counterpart = line;
  }
}

/** `id` is the hunk's, among all hunks. */
export function linesOf(hunk: DiffHunk, id: string): Line[] {
  const numbers = newLineNumbers(hunk);
  const last = numbers[hunk.lines.findLastIndex((line) => /^[+ ]/.test(line))] ?? 1;
  const [before, after] = ['-', '+'].map((side): Passage => ({ id: id + side, lines: [] })) as [Passage, Passage];
  let oldNumber = hunk.oldStart;
  const lines = hunk.lines.map((line, index): Line => {
    const [sign, text] = [line[0] as Line['sign'], line.slice(1)];
    const passage = sign === '-' ? before : after;
    const indexInPassage = passage.lines.length;
    const isOld = sign === '-' || sign === ' ';
    if (isOld) before.lines.push(text);
    if (sign === '+' || sign === ' ') after.lines.push(text);
    const newNumber = Math.min(numbers[index] as number, last);
    return {
      sign,
      text,
      oldNumber: isOld ? oldNumber++ : 0,
      newNumber,
      passage,
      indexInPassage,
      counterpart: undefined,
    };
  });
  const code = lines.filter(({ sign }) => sign !== '\\');
  const signs = code.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    const middle = index + removed.length;
    pairUp(code.slice(index, middle), code.slice(middle, middle + added.length));
  }
  return lines;
}

/** One line for each row of two columns. A removed line that has a counterpart is in that one's row. */
export function sideBySide(lines: Line[]): Line[] {
  const rows: Line[] = [];
  let waiting: Line[] = [];
  let taken = 0;
  const takeRemoved = (until?: Line): void => {
    while (taken < waiting.length) {
      const line = waiting[taken] as Line;
      if (line.counterpart && line !== until) return;
      taken++;
      if (!line.counterpart) rows.push(line);
    }
    [waiting, taken] = [[], 0];
  };
  for (const line of lines) {
    if (line.sign === '-') waiting.push(line);
    else {
      takeRemoved();
      rows.push(line);
      takeRemoved(line.counterpart);
    }
  }
  takeRemoved();
  return rows;
}

/** Notes which lines of a file with conflicts are git's markers, and which side those between them are from. */
export function markConflicts(lines: Line[]): void {
  let side: ConflictSide | undefined;
  for (const line of lines) {
    line.counterpart = undefined;
    if (line.sign === '-') continue;
    const marker = /^([<|=>])\1{6,}(?:\s|$)/.exec(line.text)?.[1] as keyof typeof MARKERS | undefined;
    const isMarker = marker !== undefined && (marker === '<' || side !== undefined);
    const next = isMarker ? MARKERS[marker] : side;
    const own = next ?? side;
    if (own) line.conflict = { side: own, isMarker };
    side = next;
  }
}

/** The parts of a line that its counterpart lacks. */
export function changedWords({ sign, text, counterpart }: Line): Range[] {
  if (!counterpart) return [];
  const wordsOf = (line: string): string[] => line.slice(0, MAX_LINE_LENGTH).match(WORDS) ?? [];
  const before = wordsOf(sign === '-' ? text : counterpart.text);
  const after = wordsOf(sign === '-' ? counterpart.text : text);
  const ranges: Range[] = [];
  let [at, common, all] = [0, 0, 0];
  for (const { value, added, removed } of diffArrays(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? []) {
    const part = value.join('');
    const weight = part.trim().length * (added || removed ? 1 : 2);
    all += weight;
    if (!added && !removed) common += weight;
    else if (added !== (sign === '+')) continue;
    else {
      const previous = ranges.at(-1);
      // Words that only a space divides are one change.
      if (previous && !text.slice(previous[1], at).trim()) previous[1] = at + part.length;
      else ranges.push([at, at + part.length]);
    }
    at += part.length;
  }
  return common >= all * MIN_COMMON_SHARE ? ranges : [];
}
