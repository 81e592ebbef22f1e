import { clamp } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import { type CommentView, type DiffFile, linesLabel } from '../../../protocol/review.ts';
import { type Cells, emptyCells, sliceCells } from '../../../vt/cells.ts';
import { BOLD, ITALIC, type Style } from '../../../vt/style.ts';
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
import type { InkColor, Theme } from '../../core/theme.ts';
import type { Item, LineItem } from './items.ts';

const MAX_LINE_LENGTH = 2000;
const TAB_WIDTH = 4;
/** From this width on, a line has its old number as well as its new one. */
const WIDE = 76;
const LETTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R', conflicted: 'U' };

/** Where the changed part of a line is, if most of the line is as it was. */
function changedPart(text: string, other: string | undefined): [number, number] {
  if (other === undefined) return [0, 0];
  const most = Math.min(text.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && text[start] === other[start]) start++;
  while (end < most - start && text.at(-1 - end) === other.at(-1 - end)) end++;
  if (text.slice(0, start).trim().length + end < most / 3) return [0, 0];
  // Whole words read better, and no character is cut in two.
  const isInWord = (at: number): boolean => /^[\w\x80-\uffff]{2}$/.test(text.slice(Math.max(0, at - 1), at + 1));
  let stop = text.length - end;
  while (isInWord(start)) start--;
  while (isInWord(stop)) stop++;
  return [start, stop];
}

function addCode(cells: Cells, text: string, style: Style): void {
  for (const [index, part] of text.split('\t').entries()) {
    if (index > 0) addText(cells, ' '.repeat(TAB_WIDTH - (lengthOf(cells) % TAB_WIDTH)), style);
    addText(cells, part, style);
  }
}

/** Turns items into rows of one width, each once. The first column is left to the cursor. */
export class Styler {
  /** The columns before a line's sign. */
  readonly gutter: number;
  private readonly styled = new WeakMap<Item, Cells[]>();

  constructor(
    readonly theme: Theme,
    readonly width: number,
    readonly digits: number,
  ) {
    this.gutter = 1 + (digits + 1) * (width >= WIDE ? 2 : 1);
  }

  rowsOf(item: Item): Cells[] {
    const rows = this.styled.get(item) ?? this.style(item);
    this.styled.set(item, rows);
    return rows;
  }

  private style(item: Item): Cells[] {
    const { theme, width, gutter } = this;
    const muted = styleOf(theme.muted);
    switch (item.kind) {
      case 'line':
        return this.line(item);
      case 'comment':
        return this.comment(item.comment, !item.file);
      case 'entry':
        return [this.fileRow(item.file, undefined, 0)];
      case 'file':
        return [this.fileRow(item.file, theme.raised, BOLD)];
      case 'hunk': {
        const dots = cellsOf(`${theme.glyphs.separator.repeat(3)} `.padStart(gutter), styleOf(theme.faint));
        return [joined(dots, cellsOf(`  ${item.text.trim().slice(0, width)}`, muted))];
      }
      case 'note': {
        const rows = wrapWords(cellsOf(item.text, { ...muted, flags: ITALIC }), width - gutter - 3);
        return rows.map((row) => joined(blanks(gutter + 2), row));
      }
      case 'summary': {
        const sum = (side: 'added' | 'removed'): number => item.files.reduce((all, file) => all + file[side], 0);
        const title = cellsOf(` ${counted(item.files.length, 'file')} changed`, muted);
        const counts = this.counts({ added: sum('added'), removed: sum('removed') });
        return item.files.length > 0
          ? [emptyCells(), joined(padded(title, width - lengthOf(counts)), counts)]
          : [emptyCells()];
      }
      default:
        return [emptyCells()];
    }
  }

  private tint(color: InkColor, share: number): InkColor {
    return this.theme.blends ? this.theme.fade(color, 1 - share) : undefined;
  }

  private counts({ added, removed }: Pick<DiffFile, 'added' | 'removed'>, background?: InkColor): Cells {
    return joined(
      cellsOf(added ? ` +${added}` : '', styleOf(this.theme.success, background)),
      cellsOf(removed ? ` -${removed} ` : ' ', styleOf(this.theme.danger, background)),
    );
  }

  private fileRow(file: DiffFile, background: InkColor, flags: number): Cells {
    const { theme, width } = this;
    const colors = {
      added: theme.success,
      deleted: theme.danger,
      modified: theme.warning,
      renamed: theme.accent,
      conflicted: theme.danger,
    };
    const letter = cellsOf(` ${LETTERS[file.status]} `, styleOf(colors[file.status], background, flags));
    const counts = this.counts(file, background);
    const muted = styleOf(theme.muted, background);
    const split = file.path.lastIndexOf('/') + 1;
    const path = addText(
      cellsOf(file.path.slice(0, split), muted),
      file.path.slice(split),
      styleOf(undefined, background, flags),
    );
    const room = Math.max(2, width - lengthOf(letter) - lengthOf(counts));
    const name = keepingEnd(path, room, cellsOf(theme.glyphs.ellipsis, muted));
    return joined(letter, padded(name, room, muted), counts);
  }

  private line({ sign, oldNumber, newNumber, counterpart, ...item }: LineItem): Cells[] {
    const { theme, width, gutter, digits } = this;
    const color = { '+': theme.success, '-': theme.danger, ' ': undefined }[sign];
    const background = color && this.tint(color, theme.isLight ? 0.1 : 0.13);
    const plain = styleOf(theme.blends ? undefined : color, background);
    const strong = theme.blends ? styleOf(undefined, this.tint(color, 0.3)) : { ...plain, flags: BOLD };
    // A carriage return shows only where it is the change.
    const hidesReturn = counterpart?.endsWith('\r') ?? true;
    const text = (hidesReturn ? item.text.replace(/\r$/, '') : item.text).slice(0, MAX_LINE_LENGTH);
    const [from, to] = changedPart(text, counterpart?.replace(/\r$/, '').slice(0, MAX_LINE_LENGTH));
    const code = emptyCells();
    addCode(code, text.slice(0, from), plain);
    addCode(code, text.slice(from, to), strong);
    addCode(code, text.slice(to), plain);
    const more = item.text.length - MAX_LINE_LENGTH;
    if (more > 0) addText(code, ` ${theme.glyphs.ellipsis} ${more} more`, styleOf(theme.muted, background));

    const both = [oldNumber || '', sign === '-' ? '' : newNumber];
    const numbers = (width >= WIDE ? both : [both[1] || oldNumber]).map((each) => `${each} `.padStart(digits + 1));
    const numberStyle = styleOf(color ?? theme.fade(theme.muted, 0.25), background);
    const first = cellsOf(` ${numbers.join('')}${sign} `, numberStyle);
    // The further rows of a long line keep its indentation.
    const room = Math.max(1, width - gutter - 3);
    const indent = clamp(
      code.glyphs.findIndex((glyph) => glyph !== ' '),
      0,
      room >> 1,
    );
    return wrapWords(sliceCells(code, indent), room - indent).map((row, index) => {
      const start = index === 0 ? joined(first, sliceCells(code, 0, indent)) : blanks(gutter + 2 + indent, plain);
      return padded(joined(start, row), width, plain);
    });
  }

  private comment(comment: CommentView, namesFile: boolean): Cells[] {
    const { theme, width, gutter } = this;
    const color = comment.is_stale ? theme.warning : theme.accent;
    const background = this.tint(color, 0.14);
    const plain = styleOf(undefined, background);
    const room = Math.max(1, width - gutter - 5);
    const noun = comment.end_line > comment.start_line ? 'Lines ' : 'Line ';
    const place = `${namesFile ? `${comment.file_path}:` : noun}${linesLabel(comment)}`;
    const title = cellsOf(
      comment.is_stale ? `${place} ${theme.glyphs.separator} stale` : place,
      styleOf(color, background, BOLD),
    );
    const rows = [title, ...comment.text.split(/\r?\n/).map((line) => cellsOf(line, plain))];
    return rows
      .flatMap((row) => wrapWords(row, room))
      .map((row, index) =>
        joined(
          blanks(gutter),
          cellsOf(`${theme.glyphs.colorBar} `, styleOf(color, background)),
          padded(row, room, plain),
          cellsOf(index === 0 ? ` ${theme.glyphs.close} ` : '   ', styleOf(theme.muted, background)),
        ),
      );
  }

  /** A row as it looks under the cursor, or within a range. */
  chosen(row: Cells, item: Item, focused: boolean): Cells {
    const { theme, gutter, width } = this;
    const { bg } = styleOf(undefined, focused ? theme.selection : theme.raised);
    const reach = item.kind === 'line' || item.kind === 'comment' ? gutter : width;
    const lit = bg
      ? restyled(row, (style) => ({ ...style, bg, fg: item.kind === 'line' ? 0 : style.fg }), 0, reach)
      : row;
    return this.marked(lit, theme.glyphs.pointer, focused ? theme.accent : theme.muted);
  }

  marked(row: Cells, glyph: string, color: InkColor): Cells {
    return joined(cellsOf(glyph, { ...styleOf(color), bg: row.styles[0]?.bg ?? 0 }), sliceCells(row, 1));
  }
}
