import { wrapCells } from './cells.ts';
import { type Chunk, linesIn } from './chunks.ts';
import { CONTINUED, packCells, plainText, styledText, unpackWithTabs, visibleText, withoutStyles } from './packed.ts';
import { joinRows } from './reflow.ts';
import type { VirtualTerminal } from './terminal.ts';
import type { ScreenRow } from './xterm/screen.ts';

function textOf(packed: string, escapes: boolean): string {
  return escapes ? styledText(packed) : plainText(packed);
}

/** Not a regular expression, which would take quadratic time over a long run of inner spaces. */
export function withoutTrailingSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

export const isBlank = (packed: string): boolean => plainText(packed).trim() === '';

/** Each ends in a newline, but for one that history cut for its length. */
export function joinLines(lines: string[], textOf: (packed: string) => string): string {
  return lines.map((line) => textOf(line) + (line.endsWith(CONTINUED) ? '' : '\n')).join('');
}

/** The end of a terminal, without the blank rows below it. Later output changes none of it. */
export function lastLines(
  terminal: VirtualTerminal,
  count: number,
  withHistory: boolean,
): { chunks: Chunk[]; from: number; recent: string[] } {
  const { history } = terminal;
  const onScreen = withHistory ? terminal.recentLines() : joinRows(terminal.screen.readRows());
  const recent = onScreen.slice(0, onScreen.findLastIndex((line) => !isBlank(line)) + 1).slice(-count);
  const from = withHistory ? Math.max(history.firstId, history.endId - (count - recent.length)) : history.endId;
  const chunks = from < history.endId ? history.save().chunks : [];
  return {
    chunks: chunks.filter(({ firstId, lineCount }) => lineCount > 0 && firstId + lineCount > from),
    from,
    recent,
  };
}

/** The screen's lines as they look: wraps are joined, and blank rows at the end are left out. */
export function screenLines(terminal: VirtualTerminal): string[] {
  return lastLines(terminal, Infinity, false).recent.map((line) => withoutTrailingSpaces(visibleText(line)));
}

/**
 * Lines as they were printed: wraps are joined, and blank rows at the end are left out. The text comes in pieces, each
 * quick to make, and is that of the moment when the first was asked for.
 */
export function* readText(
  terminal: VirtualTerminal,
  { scrollback, lines, escapes }: { scrollback: boolean; lines?: number; escapes: boolean },
): Generator<string> {
  const { chunks, from, recent } = lastLines(terminal, lines ?? Infinity, scrollback || lines !== undefined);
  const trimmed = (line: string): string =>
    line.endsWith(CONTINUED) ? textOf(line, escapes) : withoutTrailingSpaces(textOf(line, escapes));
  let held = '';
  for (const chunk of chunks) {
    yield held;
    held = joinLines(linesIn([chunk], from, Infinity), trimmed);
  }
  yield (held + joinLines(recent, trimmed)).replace(/\n$/, '');
}

/** No cell is shorter in packed form than half its width, so most lines are known to fit with no unpacking. */
export function surelyFits(packed: string, cols: number): boolean {
  return packed.length * (packed.includes('\x0e') ? 2 : 1) <= cols;
}

/** Anything but characters that take one cell each. */
const NOT_SIMPLE = /[\0-\x1f\ud800-\udfff]/;

function wrapLine(line: string, cols: number, escapes: boolean): string[] {
  if (surelyFits(line, cols)) return [line];
  const packed = escapes ? line : withoutStyles(line);
  if (NOT_SIMPLE.test(packed)) return wrapCells(unpackWithTabs(packed), cols).map(packCells);
  const rows = [packed.slice(0, cols)];
  for (let at = cols; at < packed.length; at += cols) rows.push(packed.slice(at, at + cols));
  return rows;
}

/** The screen's rows, and then history's at the screen's width: a chunk at a time, the newest chunk first. */
function* pagesOfRows({ history, screen }: VirtualTerminal, escapes: boolean): Generator<ScreenRow[]> {
  const { cols, startsMidLine } = screen;
  const { chunks, firstId, openLine } = history.save();
  const rowsOf = (line: string, continues: boolean): ScreenRow[] =>
    wrapLine(line, cols, escapes).map((packed, index, all) => ({
      packed,
      continues: continues || index < all.length - 1,
    }));
  yield screen.readRows();
  if (openLine !== null) yield rowsOf(openLine, startsMidLine);
  for (const chunk of chunks.reverse()) {
    const page: ScreenRow[] = [];
    for (const line of linesIn([chunk], firstId, Infinity)) page.push(...rowsOf(line, line.endsWith(CONTINUED)));
    if (page.length > 0) yield page;
  }
}

interface Capture {
  start: number;
  end: number;
  join: boolean;
  keepSpaces?: boolean;
  escapes: boolean;
}

/**
 * Rows `start` to `end`, inclusive and clamped, in pieces as from `readText`. Row 0 tops the screen, and history is
 * negative. Each page becomes text before the next is read, since rows take many times the memory of their text.
 */
export function* captureRows(terminal: VirtualTerminal, capture: Capture): Generator<string> {
  const { start, end, join, keepSpaces, escapes } = capture;
  const rowText = ({ packed, continues }: ScreenRow, isLast: boolean): string => {
    const text = textOf(packed, escapes);
    if (!join) return `${keepSpaces ? text : withoutTrailingSpaces(text)}\n`;
    return continues && !isLast ? text : `${text}\n`;
  };
  let top = terminal.screen.rows;
  const last = Math.min(Math.max(start, end), top - 1);
  const first = Math.min(start, end, last);
  const pieces: string[] = [];
  let oldest: ScreenRow | undefined;
  for (const page of pagesOfRows(terminal, escapes)) {
    top -= page.length;
    oldest = page[0];
    const from = Math.max(first, top);
    const chosen = page.slice(from - top, Math.max(0, last + 1 - top));
    pieces.push(chosen.map((row, index) => rowText(row, from + index === last)).join(''));
    if (top <= first) break;
    yield '';
  }
  if (oldest && last < top) yield rowText(oldest, true);
  yield* pieces.reverse();
}
