import { wrapCells } from './cells.ts';
import { type Chunk, linesIn } from './chunks.ts';
import { CONTINUED, packCells, plainText, styledText, unpackCells } from './packed.ts';
import { joinRows } from './reflow.ts';
import type { VirtualTerminal } from './terminal.ts';
import type { ScreenRow } from './xterm/screen.ts';

/** Rows are turned into text this many at a time. */
const PIECE_ROWS = 500;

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

/** The plain text of the screen's lines: wraps are joined, and blank rows at the end are left out. */
export function screenLines(terminal: VirtualTerminal): string[] {
  return lastLines(terminal, Infinity, false).recent.map((line) => withoutTrailingSpaces(plainText(line)));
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

function wrapLine(line: string, cols: number, continues: boolean): ScreenRow[] {
  const rows = surelyFits(line, cols) ? [line] : wrapCells(unpackCells(line), cols).map(packCells);
  return rows.map((packed, index) => ({ packed, continues: continues || index < rows.length - 1 }));
}

/** Returns the last `count` rows of history at the screen's width, or all if it has fewer. It rests after each chunk. */
function* historyRows({ history, screen }: VirtualTerminal, count: number): Generator<'', ScreenRow[]> {
  if (count <= 0) return [];
  const { cols, startsMidLine } = screen;
  const { chunks, firstId, openLine } = history.save();
  const pages = openLine === null ? [] : [wrapLine(openLine, cols, false)];
  const lastOpenRow = pages[0]?.at(-1);
  if (lastOpenRow) lastOpenRow.continues = startsMidLine;
  let found = 0;
  for (let chunk = chunks.pop(); chunk && found < count; chunk = chunks.pop()) {
    const lines = linesIn([chunk], firstId, Infinity).slice(found - count);
    const page = lines.flatMap((line) => wrapLine(line, cols, line.endsWith(CONTINUED)));
    pages.unshift(page);
    found += page.length;
    yield '';
  }
  // `flat` is many times slower.
  return ([] as ScreenRow[]).concat(...pages).slice(-count);
}

/** Rows `start` to `end`, inclusive and clamped, in pieces as from `readText`. Row 0 tops the screen, and history is negative. */
export function* captureRows(
  terminal: VirtualTerminal,
  {
    start,
    end,
    join,
    keepSpaces,
    escapes,
  }: { start: number; end: number; join: boolean; keepSpaces?: boolean; escapes: boolean },
): Generator<string> {
  const onScreen = terminal.screen.readRows();
  const older = yield* historyRows(terminal, -Math.min(start, end));
  const rows = older.concat(onScreen);
  const indexOf = (row: number): number => Math.max(0, Math.min(rows.length - 1, row + older.length));
  const chosen = rows.slice(indexOf(Math.min(start, end)), indexOf(Math.max(start, end)) + 1);
  const rowText = (row: ScreenRow): string => {
    const text = textOf(row.packed, escapes);
    if (!join) return `${keepSpaces ? text : withoutTrailingSpaces(text)}\n`;
    return row.continues && row !== chosen.at(-1) ? text : `${text}\n`;
  };
  for (let at = 0; at < chosen.length; at += PIECE_ROWS)
    yield chosen
      .slice(at, at + PIECE_ROWS)
      .map(rowText)
      .join('');
}
