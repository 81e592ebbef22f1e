import { wrapCells } from './cells.ts';
import { CONTINUED, packCells, plainText, styledText, unpackCells } from './packed.ts';
import { joinRows } from './reflow.ts';
import type { VirtualTerminal } from './terminal.ts';
import type { ScreenRow } from './xterm/screen.ts';

/** History is read backwards in pages of this many lines, until there is enough. */
const PAGE_LINES = 2000;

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

/** Lines as they were printed: wraps are joined, and blank rows at the end are left out. */
export function readText(
  terminal: VirtualTerminal,
  options: { scrollback: boolean; lines?: number; escapes: boolean },
): string {
  const { lines: limit = Number.POSITIVE_INFINITY, escapes } = options;
  const withHistory = options.scrollback || options.lines !== undefined;
  const onScreen = withHistory ? terminal.recentLines() : joinRows(terminal.screen.readRows());
  onScreen.length = onScreen.findLastIndex((line) => !isBlank(line)) + 1;
  const { history } = terminal;
  const older = withHistory ? history.lines(history.endId - Math.max(0, limit - onScreen.length)) : [];
  const all = [...older, ...onScreen].slice(-limit);
  return all
    .map((line, index) => {
      const text = textOf(line, escapes);
      if (line.endsWith(CONTINUED)) return text;
      return withoutTrailingSpaces(text) + (index < all.length - 1 ? '\n' : '');
    })
    .join('');
}

/** No cell is shorter in packed form than half its width, so most lines are known to fit with no unpacking. */
export function surelyFits(packed: string, cols: number): boolean {
  return packed.length * (packed.includes('\x0e') ? 2 : 1) <= cols;
}

function wrapLine(line: string, cols: number, continues: boolean): ScreenRow[] {
  const rows = surelyFits(line, cols) ? [line] : wrapCells(unpackCells(line), cols).map(packCells);
  return rows.map((packed, index) => ({ packed, continues: continues || index < rows.length - 1 }));
}

/** The last `count` rows of history at the screen's width, or all of them if it has fewer. */
function historyRows({ history, screen }: VirtualTerminal, count: number): ScreenRow[] {
  if (count <= 0) return [];
  const pages = history.hasOpenLine ? [wrapLine(history.openLine, screen.cols, false)] : [];
  const lastOpenRow = pages[0]?.at(-1);
  if (lastOpenRow) lastOpenRow.continues = screen.startsMidLine;
  for (let to = history.endId, found = 0; to > history.firstId && found < count; to -= PAGE_LINES) {
    const lines = history.lines(to - Math.min(PAGE_LINES, count), to);
    const page = lines.flatMap((line) => wrapLine(line, screen.cols, line.endsWith(CONTINUED)));
    pages.unshift(page);
    found += page.length;
  }
  return pages.flat().slice(-count);
}

/** Rows `start` to `end`, inclusive and clamped. Row 0 tops the screen, and history is negative. */
export function captureRows(
  terminal: VirtualTerminal,
  { start, end, join, escapes }: { start: number; end: number; join: boolean; escapes: boolean },
): string {
  const older = historyRows(terminal, -Math.min(start, end));
  const rows = [...older, ...terminal.screen.readRows()];
  const indexOf = (row: number): number => Math.max(0, Math.min(rows.length - 1, row + older.length));
  const chosen = rows.slice(indexOf(Math.min(start, end)), indexOf(Math.max(start, end)) + 1);
  if (join)
    return joinRows(chosen)
      .map((line) => `${textOf(line, escapes)}\n`)
      .join('');
  return chosen.map(({ packed }) => `${withoutTrailingSpaces(textOf(packed, escapes))}\n`).join('');
}
