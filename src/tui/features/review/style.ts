import { counted } from '../../../base/wording/counted.ts';
import { type CommentView, linesLabel } from '../../../protocol/review.ts';
import { type Cells, emptyCells, sliceCells } from '../../../vt/cells.ts';
import { BOLD, ITALIC, PLAIN } from '../../../vt/style.ts';
import {
  addText,
  blanks,
  cellsOf,
  joined,
  keepingEnd,
  lengthOf,
  padded,
  restyled,
  wrapWords,
} from '../../core/cells/lines.ts';
import { styleOf } from '../../core/cells/styles.ts';
import type { FileImages } from '../../core/images/file-images.ts';
import type { InkColor, Theme } from '../../core/theme.ts';
import { lineRows, tint } from './code.ts';
import type { File, Item, LineItem } from './items.ts';
import type { Line, Range } from './lines.ts';
import type { Syntax } from './syntax.ts';

const MIN_DIGITS = 3;
/** The columns before the sign of a line that has one short number. */
export const GUTTER = MIN_DIGITS + 2;
/** From this width on, a line has its old number as well as its new one, and the viewed mark has its word. */
const WIDE = 76;
const KEPT_ITEMS = 400;
const MAX_IMAGE_ROWS = 16;
const LETTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R', conflicted: 'U' };
const VIEWED = 'Viewed ';
/** At the end of a comment's first row, and of a file's head. */
const MARK_WIDTH = 3;

/** Turns items into rows of one width, each once. The first column is left to the cursor. */
export class Styler {
  private readonly styled = new Map<Item, Cells[]>();
  private readonly syntaxRevision: number;
  private readonly imagesRevision: number;

  constructor(
    readonly theme: Theme,
    readonly width: number,
    private readonly syntax: Syntax,
    private readonly images: FileImages,
  ) {
    this.syntaxRevision = syntax.revision;
    this.imagesRevision = images.revision;
  }

  suits(theme: Theme, width: number): boolean {
    const isCurrent = this.syntaxRevision === this.syntax.revision && this.imagesRevision === this.images.revision;
    return isCurrent && theme === this.theme && width === this.width;
  }

  rowsOf(item: Item): Cells[] {
    const { styled } = this;
    const rows = styled.get(item) ?? this.style(item);
    styled.set(item, rows);
    if (styled.size > KEPT_ITEMS) styled.delete(styled.keys().next().value as Item);
    return rows;
  }

  /** The columns that have a line's numbers. */
  numbersOf(item: LineItem): Range[] {
    const { digits, isSplit } = item;
    const one = Math.max(MIN_DIGITS, digits) + 1;
    const middle = this.width >> 1;
    return isSplit
      ? [
          [0, 1 + one],
          [middle + 1, middle + 2 + one],
        ]
      : [[0, 1 + one * (this.hasBothNumbers(item) ? 2 : 1)]];
  }

  /** Whether a column is that of a comment's close mark, or of a file's viewed mark. */
  isOnMark({ kind }: Item, x: number): boolean {
    const word = kind === 'file' && this.width >= WIDE ? VIEWED.length : 0;
    return (kind === 'file' || kind === 'comment') && x >= this.width - MARK_WIDTH - word;
  }

  private style(item: Item): Cells[] {
    const { theme, width } = this;
    const { glyphs } = theme;
    const muted = styleOf(theme.muted);
    switch (item.kind) {
      case 'line':
        return item.isSplit ? this.splitLine(item) : this.line(item);
      case 'comment':
        return this.comment(item.comment, !item.file);
      case 'entry':
        return [this.fileRow(item.file, item.isViewed, emptyCells())];
      case 'file': {
        const label = ` ${item.isViewed ? glyphs.check : glyphs.ring} ${width >= WIDE ? VIEWED : ''}`;
        const mark = cellsOf(label, styleOf(item.isViewed ? theme.success : theme.muted, theme.hover));
        return [this.fileRow(item.file, item.isViewed, mark, theme.hover, BOLD)];
      }
      case 'link':
        return [padded(cellsOf(`   ${item.text}`, styleOf(theme.accent)), width)];
      case 'hunk': {
        const rule = (length: number): Cells =>
          cellsOf(glyphs.dashedRule.repeat(Math.max(0, length)), styleOf(theme.faint));
        const heading = item.text.trim().slice(0, width - GUTTER - 4);
        const start = joined(blanks(1), rule(GUTTER), cellsOf(heading && ` ${heading} `, { ...muted, flags: ITALIC }));
        return [joined(start, rule(width - lengthOf(start) - 1))];
      }
      case 'note': {
        const rows = wrapWords(cellsOf(item.text, { ...muted, flags: ITALIC }), width - 4);
        return rows.map((row) => joined(blanks(3), row));
      }
      case 'image': {
        const rows = this.images.rowsOf(item.file.path, { width: width - 4, height: MAX_IMAGE_ROWS });
        return rows.length > 0 ? rows.map((row) => joined(blanks(3), row)) : [blanks(3)];
      }
      case 'summary': {
        const { files, viewedCount } = item;
        const sum = (side: 'added' | 'removed'): number => files.reduce((all, file) => all + file[side], 0);
        const title = cellsOf(` ${counted(files.length, 'file')} changed`, { ...PLAIN, flags: BOLD });
        if (viewedCount > 0) addText(title, ` ${glyphs.separator} ${viewedCount} viewed`, muted);
        return [emptyCells(), joined(title, blanks(1), this.counts({ added: sum('added'), removed: sum('removed') }))];
      }
      default:
        return [emptyCells()];
    }
  }

  private counts({ added, removed }: Pick<File, 'added' | 'removed'>, background?: InkColor): Cells {
    return joined(
      cellsOf(added ? ` +${added}` : '', styleOf(this.theme.success, background)),
      cellsOf(removed ? ` -${removed} ` : ' ', styleOf(this.theme.danger, background)),
    );
  }

  private fileRow(file: File, isViewed: boolean, end: Cells, background?: InkColor, flags = 0): Cells {
    const { theme, width } = this;
    const { success, danger, warning, accent } = theme;
    const colors = { added: success, deleted: danger, modified: warning, renamed: accent, conflicted: danger };
    const muted = styleOf(theme.muted, background);
    const isTicked = isViewed && lengthOf(end) === 0;
    const letter = isTicked
      ? cellsOf(` ${theme.glyphs.check} `, muted)
      : cellsOf(` ${LETTERS[file.status]} `, styleOf(colors[file.status], background, flags));
    const tag = cellsOf(file.status === 'conflicted' ? '  conflict' : '', styleOf(danger, background, BOLD));
    const facts = joined(tag, blanks(1, muted), this.counts(file, background));
    const split = file.path.lastIndexOf('/') + 1;
    const nameStyle = isViewed ? muted : styleOf(undefined, background, flags);
    const path = addText(cellsOf(file.path.slice(0, split), muted), file.path.slice(split), nameStyle);
    const room = Math.max(2, width - lengthOf(letter) - lengthOf(facts) - lengthOf(end));
    const name = keepingEnd(path, room, cellsOf(theme.glyphs.ellipsis, muted));
    return joined(padded(joined(letter, name, facts), width - lengthOf(end), muted), end);
  }

  private rowsOfLine({ file, digits }: LineItem, line: Line, numbers: number[], width: number): Cells[] {
    const { theme } = this;
    const margin = numbers.map((each) => `${each || ''} `.padStart(Math.max(MIN_DIGITS, digits) + 1)).join('');
    return lineRows(line, theme.syntax ? this.syntax.tokensOf(file.path, line) : [], ` ${margin}`, width, theme);
  }

  private hasBothNumbers({ file }: LineItem): boolean {
    return this.width >= WIDE && file.status !== 'added' && file.status !== 'deleted';
  }

  private line(item: LineItem): Cells[] {
    const { line } = item;
    const newNumber = line.sign === '-' ? 0 : line.newNumber;
    const numbers = this.hasBothNumbers(item) ? [line.oldNumber, newNumber] : [newNumber || line.oldNumber];
    return this.rowsOfLine(item, line, numbers, this.width);
  }

  private splitLine(item: LineItem): Cells[] {
    const { theme, width } = this;
    const { line } = item;
    const before = line.sign === '+' ? line.counterpart : line;
    const [leftWidth, rightWidth] = [width >> 1, width - (width >> 1) - 1];
    const left = before ? this.rowsOfLine(item, before, [before.oldNumber], leftWidth) : [];
    const right = line.sign === '-' ? [] : this.rowsOfLine(item, line, [line.newNumber], rightWidth);
    const divider = cellsOf(theme.glyphs.divider, styleOf(theme.raised ?? theme.faint));
    const filler = (rows: Cells[], length: number): Cells =>
      blanks(length, rows[0]?.styles[0] ?? styleOf(undefined, theme.panel));
    return Array.from({ length: Math.max(left.length, right.length) }, (_, index) =>
      joined(left[index] ?? filler(left, leftWidth), divider, right[index] ?? filler(right, rightWidth)),
    );
  }

  private comment(comment: CommentView, isInSummary: boolean): Cells[] {
    const { theme, width } = this;
    const color = comment.is_stale ? theme.warning : theme.accent;
    const background = tint(theme, color, 0.14);
    const plain = styleOf(undefined, background);
    const indent = isInSummary ? 1 : GUTTER;
    const room = Math.max(1, width - indent - 2 - MARK_WIDTH);
    const noun = comment.end_line > comment.start_line ? 'Lines ' : 'Line ';
    const place = comment.file_path
      ? `${isInSummary ? `${comment.file_path}:` : noun}${linesLabel(comment)}`
      : 'Overall';
    const title = cellsOf(
      comment.is_stale ? `${place} ${theme.glyphs.separator} stale` : place,
      styleOf(color, background, BOLD),
    );
    const rows = [title, ...comment.text.split(/\r?\n/).map((line) => cellsOf(line, plain))];
    return rows
      .flatMap((row) => wrapWords(row, room))
      .map((row, index) =>
        joined(
          blanks(indent),
          cellsOf(`${theme.glyphs.colorBar} `, styleOf(color, background)),
          padded(row, room, plain),
          cellsOf(index === 0 ? ` ${theme.glyphs.close} ` : '   ', styleOf(theme.muted, background)),
        ),
      );
  }

  /** A row as it looks under the cursor, or within a range. */
  chosen(row: Cells, item: Item, focused: boolean): Cells {
    const { theme, width } = this;
    const { bg } = styleOf(undefined, focused ? theme.selection : theme.raised);
    const ranges: Range[] = item.kind === 'line' ? this.numbersOf(item) : [[0, item.kind === 'comment' ? 1 : width]];
    let lit = row;
    for (const [from, to] of bg ? ranges : []) {
      lit = restyled(lit, (style) => ({ ...style, bg, fg: item.kind === 'line' ? 0 : style.fg }), from, to);
    }
    return this.marked(lit, theme.glyphs.pointer, focused ? theme.accent : theme.muted);
  }

  marked(row: Cells, glyph: string, color: InkColor): Cells {
    return joined(cellsOf(glyph, { ...styleOf(color), bg: row.styles[0]?.bg ?? 0 }), sliceCells(row, 1));
  }
}
