/* Turning the rows that an agent drew back into the text that it meant. */
import { textWidth } from '../../vt/width.ts';

export interface Surroundings {
  /** The terminal's width. */
  cols: number;
  /** What comes before the text: the lines above it, and the start of its first line. */
  before?: string;
  /** A text that the rows may have been drawn from. Where it has them, it settles which breaks are wraps. */
  source?: string;
}

interface Row {
  indent: number;
  /** Without its indent. */
  text: string;
  /** The column where it ended on the screen. */
  end: number;
  /** Line numbers tell for certain whether it goes on from the row above. */
  isWrap?: boolean;
}

/** Agents wrap up to this many columns short of the edge. */
const RIGHT_MARGIN = 4;
/** This much of the text on each side of a break is looked for in the source. */
const QUOTED = 24;

/** What stands before a message, a prompt or a tool's output. A bullet further in belongs to a list. */
const MARK = /^(?: ?[●⏺✦]|[•❯›✻]| {2}[◆⎿]\ufe0e?)(?=\s)/;
/** Gemini CLI, which has this mark, numbers the lines of code. */
const NUMBERS_CODE = /^✦/;
const BULLET = /^(?:[-*+•◦]|\d+[.)]) +/;
const STARTS_BLOCK = /^(?:#+ |[|\u2500-\u259f])/;
const ENDS_LINE = /[{\\|\u2500-\u259f]$|[=(){}'"].*;$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\u30fc\uff00-\uffef]/u;

const blanked = (text: string): string => ' '.repeat(textWidth(text));

/** Without marks and a scroll bar. A bar at the left goes only if every line has it, since `tree` draws some too. */
function withoutGutter(lines: string[], selected: string[], cols: number): string[] {
  const isBoxed = selected.every((line) => /^ *(?:[│┃▌▎]|$)/.test(line) && line.split('│').length <= 3);
  return lines.map((line) => {
    const bare = /[┃█]$/.test(line) && textWidth(line) >= cols - 1 ? line.slice(0, -1) : line;
    return (isBoxed ? bare.replace(/^ *[│┃▌▎]/, blanked).replace(/│$/, '') : bare).replace(MARK, blanked).trimEnd();
  });
}

function rowOf(line: string): Row {
  const indent = Math.max(0, line.search(/[^ ]/));
  return { indent, text: line.slice(indent), end: textWidth(line) };
}

const leastIndent = (rows: Row[]): number =>
  rows.reduce((least, { indent, text }) => (text ? Math.min(least, indent) : least), Number.POSITIVE_INFINITY);

/** Takes the numbers off each run of lines that counts up from 1, and brings its code to the margin. */
function removeLineNumbers(rows: Row[], margin: number): void {
  let next = 1;
  for (const row of rows) {
    const [numbered = '', number, spaces = ''] = /^(\d+)(?: ( *)|$)/.exec(row.text) ?? [];
    if (Number(number) === next && row.indent > margin) {
      Object.assign(row, { indent: margin + spaces.length, text: row.text.slice(numbered.length), isWrap: false });
      next++;
    } else if (row.text && next > 1 && row.indent > margin) {
      row.isWrap = true;
    } else {
      next = 1;
    }
  }
}

/** What the source has between two rows: a newline, a space or nothing. Undefined unless it has just one of them. */
function glueIn(source: string, above: Row, row: Row): string | undefined {
  if (above.text.length < QUOTED) return undefined;
  const [tail, head] = [above.text.slice(-QUOTED), row.text.slice(0, QUOTED)];
  const found = ['\n', ' ', ''].filter((glue) => source.includes(tail + glue + head));
  // A source that was itself read off the screen may have kept a wrap.
  return found.length === 1 && !(row.isWrap && found[0] === '\n') ? found[0] : undefined;
}

/**
 * A row goes on from the one above if its first word had no room there, and it starts where a wrapped row would: under
 * the words of a list's item, or at the margin. `first` is the row that began the line.
 */
function guessGlue(first: Row, above: Row, row: Row, margin: number, cols: number): string {
  const isUnspaced = UNSPACED.test(row.text.charAt(0)) && UNSPACED.test(above.text.slice(-1));
  const [word = ''] = isUnspaced ? row.text : row.text.split(' ', 1);
  const edge = cols - RIGHT_MARGIN;
  const bullet = BULLET.exec(first.text)?.[0];
  // After a row that is full, the space between two words may be drawn at the start of the next.
  const hasSpace = above.end === cols && row.indent === margin + 1;
  const isInPlace = hasSpace || row.indent === margin || (!!bullet && row.indent === first.indent + bullet.length);
  const isOwnLine = BULLET.test(row.text) || STARTS_BLOCK.test(row.text) || ENDS_LINE.test(above.text);
  const isWrap = above.end <= cols && above.end + 1 + textWidth(word) > edge && isInPlace && !isOwnLine;
  if (!(row.isWrap ?? isWrap)) return '\n';
  const lastWord = above.text.slice(above.text.lastIndexOf(' ') + 1);
  const isCutWord = above.end >= edge && textWidth(lastWord + word) > edge - row.indent;
  return !hasSpace && (isUnspaced || isCutWord || /\w[-/]$/.test(above.text)) ? '' : ' ';
}

/** The text with its wrapped rows joined, and without its gutter, its common indent and the blank lines around it. */
export function cleanText(text: string, { cols, before = '', source = '' }: Surroundings): string {
  const all = (before + text).split('\n');
  const firstLine = before.split('\n').length - 1;
  // The message that the text is part of shows where its margin is. If its start is gone, the top row may be a title bar.
  const marked = all.findLastIndex((line, y) => y <= firstLine && MARK.test(line));
  const start = marked < 0 ? Math.min(1, firstLine) : marked;
  const lines = withoutGutter(all.slice(start), all.slice(firstLine), cols);
  const rows = lines.map(rowOf);
  if (NUMBERS_CODE.test(all[start] as string)) removeLineNumbers(rows, (rows[0] as Row).indent);

  const flatSource = source.replace(/\s+/g, (spaces) => (spaces.includes('\n') ? '\n' : spaces));
  const kept: Row[] = [];
  let first: Row | undefined;
  let margin = Number.POSITIVE_INFINITY;
  for (const [y, row] of rows.entries()) {
    if (MARK.test(all[start + y] as string)) margin = row.indent;
    else if (row.text && !STARTS_BLOCK.test(row.text)) margin = Math.min(margin, row.indent);
    const above = rows[y - 1];
    const glue =
      first && above?.text && row.text
        ? (glueIn(flatSource, above, row) ?? guessGlue(first, above, row, margin, cols))
        : '\n';
    if (glue === '\n') first = row;
    const last = kept.at(-1);
    if (last && glue !== '\n') last.text += glue + row.text;
    else if (start + y >= firstLine) kept.push({ ...row, indent: first?.indent ?? 0 });
    if (start + y === firstLine) {
      const selected = (lines[y] as string).slice(before.length - before.lastIndexOf('\n') - 1);
      // Of a line that the text begins in the middle of, only the rest counts.
      if (selected.length < row.text.length) kept[0] = { ...(kept[0] as Row), text: selected.trimStart() };
    }
  }
  const indent = leastIndent(kept);
  return kept
    .map((row) => row.text && ' '.repeat(row.indent - indent) + row.text)
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}
