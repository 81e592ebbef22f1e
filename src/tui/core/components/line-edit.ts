import { safeText } from '../../../vt/safe-text.ts';
import type { KeyPress } from '../ink/keys.ts';
import { graphemesOf } from '../ink/to-cells.ts';

/** In characters. What a paste has beyond it is left out. */
export const MAX_LINE_LENGTH = 4096;

/** A line being edited, split at the cursor. */
export interface Line {
  before: string;
  after: string;
  /** What `C-y` puts back. */
  killed: string;
}

export const lineOf = (text: string): Line => ({ before: safeText(text), after: '', killed: '' });
export const textOf = ({ before, after }: Line): string => before + after;

/* Each gives a distance from the cursor, in code units: negative is to the left. */
type Reach = (line: Line) => number;
const leftRun = (text: string, isPart: RegExp): number => {
  const glyphs = graphemesOf(text);
  const wordEnd = glyphs.findLastIndex((glyph) => isPart.test(glyph));
  const start = glyphs.findLastIndex((glyph, index) => index < wordEnd && !isPart.test(glyph)) + 1;
  return -glyphs.slice(start).join('').length;
};
const charLeft: Reach = ({ before }) => -(graphemesOf(before).at(-1)?.length ?? 0);
const charRight: Reach = ({ after }) => graphemesOf(after)[0]?.length ?? 0;
const wordLeft: Reach = ({ before }) => leftRun(before, /[\p{L}\p{N}]/u);
const spacedWordLeft: Reach = ({ before }) => leftRun(before, /\S/);
const wordRight: Reach = ({ after }) => /^[^\p{L}\p{N}]*[\p{L}\p{N}\p{M}]*/u.exec(after)?.[0].length ?? 0;
const start: Reach = ({ before }) => -before.length;
const end: Reach = ({ after }) => after.length;

export function withCursorAt(line: Line, offset: number): Line {
  const text = textOf(line);
  return { ...line, before: text.slice(0, offset), after: text.slice(offset) };
}

type Edit = (line: Line) => Line;
const move =
  (reach: Reach): Edit =>
  (line) =>
    withCursorAt(line, line.before.length + reach(line));
const kill =
  (reach: Reach): Edit =>
  (line) => {
    const [from, to] = [line.before.length, line.before.length + reach(line)].sort((a, b) => a - b);
    const text = textOf(line);
    return { before: text.slice(0, from), after: text.slice(to), killed: text.slice(from, to) || line.killed };
  };
const erase =
  (reach: Reach): Edit =>
  (line) => ({ ...kill(reach)(line), killed: line.killed });

function insert(line: Line, text: string): Line {
  const room = Math.max(0, MAX_LINE_LENGTH - textOf(line).length);
  const fitting = text.slice(0, room).replace(/[\ud800-\udbff]$/, '');
  return { ...line, before: line.before + safeText(fitting) };
}

const EDITS: [keys: string[], Edit][] = [
  [['Left', 'C-b'], move(charLeft)],
  [['Right', 'C-f'], move(charRight)],
  [['M-b', 'C-Left', 'M-Left'], move(wordLeft)],
  [['M-f', 'C-Right', 'M-Right'], move(wordRight)],
  [['Home', 'C-a'], move(start)],
  [['End', 'C-e'], move(end)],
  [['BSpace', 'S-BSpace', 'C-h'], erase(charLeft)],
  [['DC', 'C-d'], erase(charRight)],
  [['C-w'], kill(spacedWordLeft)],
  [['M-BSpace', 'C-BSpace'], kill(wordLeft)],
  [['M-d', 'C-DC'], kill(wordRight)],
  [['C-u'], kill(start)],
  [['C-k'], kill(end)],
  [['C-y'], (line) => insert(line, line.killed)],
];

/** The line after a key, as readline would have it. Undefined if the key does not edit. */
export function editLine(line: Line, { name, text }: KeyPress): Line | undefined {
  const edit = EDITS.find(([keys]) => keys.includes(name))?.[1];
  if (edit) return edit(line);
  if (name === 'Paste') return insert(line, (text ?? '').slice(0, 2 * MAX_LINE_LENGTH).replace(/[\r\n]{1,2}$/, ''));
  return text && safeText(text) === text ? insert(line, text) : undefined;
}
