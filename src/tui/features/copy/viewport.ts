import { clamp, type Point } from '../../../base/geometry.ts';
import type { Query } from '../../../vt/find-text.ts';
import { comparePositions, type Position, type Selection } from '../../../vt/selection.ts';
import { lineEnd, type Motion, pathAround } from './motions.ts';
import type { PagedText } from './paged-text.ts';
import { after, atColumn, characterAt, columnOf, earlier, later, rowAt, rowsFrom } from './rows.ts';

export type ModeKeys = 'vi' | 'emacs';

/** The fixed end of a selection. The cursor is the other. */
export interface Mark {
  anchor: Position;
  /** `cell` takes in the cursor's cell, and `gap` ends before it. `line` leaves out the last newline, and `lines` has it. */
  unit: 'cell' | 'gap' | 'path' | 'line' | 'lines';
}

/** A place in a snapshot: what is in view, the cursor and the selection. Positions hold at any width. */
export class Viewport {
  height = 1;
  top: Position;
  cursor: Position;
  mark: Mark | undefined;
  isBlock = false;
  /** Set in copy mode, which has a cursor and takes the keys. */
  keys: ModeKeys | undefined;
  /** Its matches are highlighted. */
  pattern: Query = '';

  /** The column that moving up and down aims for, across shorter rows. */
  private goalX: number | undefined;

  constructor(public text: PagedText) {
    this.top = text.outline.screenTop;
    this.cursor = text.outline.cursor;
  }

  /** Changes are made to a copy, since reading a line that is not here yet cuts them short. */
  copy(): Viewport {
    return Object.assign(new Viewport(this.text), this);
  }

  get rows(): Position[] {
    return rowsFrom(this.text, this.top, this.height);
  }

  get isAtBottom(): boolean {
    return comparePositions(this.top, this.lowestTop(this.top)) >= 0;
  }

  /** Within the view, if it is in view. */
  get cursorPoint(): Point | undefined {
    const { text, cursor } = this;
    const row = rowAt(text, cursor);
    const y = this.rows.findIndex((other) => comparePositions(other, row) === 0);
    return y < 0 ? undefined : { x: Math.min(columnOf(text, cursor), text.cols - 1), y };
  }

  get selection(): Selection | undefined {
    const { text, mark, cursor } = this;
    if (!mark) return undefined;
    const [start, last] = [earlier(mark.anchor, cursor), later(mark.anchor, cursor)];
    if (mark.unit === 'path') return { start: pathAround(text, start)[0], end: pathAround(text, last)[1] };
    if (mark.unit === 'line') return { start: { ...start, cell: 0 }, end: lineEnd(text, last) };
    if (mark.unit === 'lines') return { start: { ...start, cell: 0 }, end: { line: last.line + 1, cell: 0 } };
    const endOf = (at: Position): Position => (mark.unit === 'cell' ? after(text, at) : at);
    if (!this.isBlock) return { start, end: endOf(last) };
    const left = Math.min(columnOf(text, start), columnOf(text, last));
    const right = Math.max(...[start, last].map((at) => columnOf(text, at) + endOf(at).cell - at.cell));
    return { start: rowAt(text, start), end: after(text, rowAt(text, last)), block: { left, right, cols: text.cols } };
  }

  /** The character at a point of the view. Below the last row, that is the end of the text. */
  positionAt({ x, y }: Point): Position {
    const { text, rows } = this;
    const row = rows[clamp(y, 0, this.height - 1)];
    return row ? atColumn(text, row, clamp(x, 0, text.cols - 1)) : lineEnd(text, rows.at(-1) as Position);
  }

  moveTo(position: Position): void {
    this.goalX = undefined;
    this.placeCursor(position);
    this.reveal();
  }

  /** Like `moveTo`, but a place that is out of view comes to the middle, with what surrounds it. */
  leapTo(position: Position): void {
    this.cursor = position;
    if (!this.cursorPoint) this.setTop(rowAt(this.text, position, -Math.floor(this.height / 2)));
    this.moveTo(position);
  }

  move(motion: Motion, count = 1): void {
    let at = this.cursor;
    for (let done = 0; done < count; done++) {
      const next = motion(this.text, at);
      if (comparePositions(next, at) === 0) break;
      at = next;
    }
    this.moveTo(at);
  }

  moveRows(count: number): void {
    this.moveToRow(rowAt(this.text, this.cursor, count));
    this.reveal();
  }

  /** Makes moving up and down keep to the ends of lines. */
  stickToEnd(): void {
    this.goalX = Number.POSITIVE_INFINITY;
  }

  /** Down if positive. In copy mode the cursor stays in view. */
  scroll(count: number): void {
    this.setTop(rowAt(this.text, this.top, count));
    if (!this.keys || this.cursorPoint) return;
    this.moveToRow(this.rows.at(comparePositions(this.cursor, this.top) < 0 ? 0 : -1) as Position);
  }

  /** Moves the view and the cursor together. */
  page(count: number): void {
    this.setTop(rowAt(this.text, this.top, count));
    this.moveRows(count);
  }

  setTop(row: Position): void {
    this.top = earlier(row, this.lowestTop(row));
  }

  /** Scrolls as little as brings the cursor into view. */
  reveal(): void {
    if (this.cursorPoint) return;
    this.top = rowAt(this.text, this.cursor, comparePositions(this.cursor, this.top) < 0 ? 0 : 1 - this.height);
  }

  /** Starts a selection at the cursor. */
  select(unit: Mark['unit'] = this.keys === 'emacs' ? 'gap' : 'cell'): void {
    this.mark = { anchor: this.cursor, unit };
  }

  unselect(): void {
    this.mark = undefined;
    this.isBlock = false;
  }

  /** Where the screen began, or lower if its lines no longer fit. `near` saves fetching the end when that is far off. */
  private lowestTop(near: Position): Position {
    const { screenTop, lastId } = this.text.outline;
    const screenRow = near.line < screenTop.line ? screenTop : rowAt(this.text, screenTop);
    if (comparePositions(near, screenRow) < 0) return screenRow;
    return later(screenRow, rowAt(this.text, { line: lastId, cell: Number.POSITIVE_INFINITY }, 1 - this.height));
  }

  private moveToRow(row: Position): void {
    this.goalX ??= columnOf(this.text, this.cursor);
    this.placeCursor(atColumn(this.text, row, this.goalX));
  }

  /** vi's cursor is on a character, and emacs's may follow the last. The corner of a block may be anywhere. */
  private placeCursor({ line, cell }: Position): void {
    const lineLast = this.text.length(line) - (this.keys === 'vi' ? 1 : 0);
    // Padding may wrap into rows of nothing but spaces, which the cursor must be able to pass through.
    const last = this.isBlock ? cell : Math.max(rowAt(this.text, { line, cell }).cell, lineLast);
    this.cursor = characterAt(this.text, line, Math.min(cell, last));
  }
}
