import { type File, type Item, takesCursor } from './items.ts';
import { Outline, type Position } from './outline.ts';

/** Rows kept in view around the cursor. The top one is under the file's name. */
const MARGIN = 2;

export interface Slot {
  position: Position;
  /** Which of the item's rows. */
  row: number;
}

export type Test = (item: Item, position: Position) => boolean;

/** The cursor and the part in view. It measures only what it passes, so its cost does not grow with the diff. */
export class Scroller {
  outline = new Outline([], { mode: 'task', viewed: [], comments: [] }, false);
  cursor: Position = 0;
  /** The other end of a range. */
  anchor: Position | undefined;
  height = 1;
  private top: Slot = { position: 0, row: 0 };

  constructor(private readonly heightOf: (item: Item) => number) {}

  get item(): Item {
    return this.outline.at(this.cursor);
  }

  /** The first and last of the range, or the cursor twice. */
  get range(): [Position, Position] {
    const { cursor, anchor = cursor } = this;
    return [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  }

  /** Stays on the same lines, as far as they are still there. */
  setOutline(outline: Outline): void {
    const follow = (position: Position): Position => outline.find(this.outline, position);
    this.top.position = follow(this.top.position);
    this.cursor = follow(this.cursor);
    if (this.anchor !== undefined) this.anchor = follow(this.anchor);
    this.outline = outline;
    if (!takesCursor(this.item)) this.cursor = this.next(1, takesCursor) ?? this.next(-1, takesCursor) ?? 0;
    if (this.cursor < this.top.position) this.moveTo(this.cursor);
  }

  toStart(): void {
    this.top = { position: 0, row: 0 };
    this.anchor = undefined;
    this.cursor = this.next(1, takesCursor, 0) ?? 0;
  }

  slots(): Slot[] {
    this.top.row = Math.min(this.top.row, this.lastSlotOf(this.top.position).row);
    const slots = [this.top];
    for (const step of [1, -1] as const) {
      while (slots.length < this.height) {
        const next = this.beside(slots.at(step > 0 ? -1 : 0) as Slot, step);
        if (!next) break;
        slots.splice(step > 0 ? slots.length : 0, 0, next);
      }
    }
    this.top = slots[0] as Slot;
    return slots;
  }

  /** The cursor comes along, if it would be left behind. */
  scroll(rows: number): void {
    this.top = this.stepped(this.top, rows);
    const shown = this.slots()
      .slice(this.top.position > 0 ? 1 : 0)
      .filter(({ position }) => takesCursor(this.outline.at(position)));
    if (this.anchor !== undefined || shown.some(({ position }) => position === this.cursor)) return;
    this.cursor = shown.at(this.cursor <= this.top.position ? 0 : -1)?.position ?? this.cursor;
  }

  /** The nearest item before or after the cursor that passes a test, in files that `enters` lets it into. */
  next(step: 1 | -1, test: Test, from = this.cursor, enters?: (file: File) => boolean): Position | undefined {
    const { outline } = this;
    let position = outline.after(from, step, enters);
    while (position !== undefined && !test(outline.at(position), position))
      position = outline.after(position, step, enters);
    return position;
  }

  moveTo(position: Position | undefined, toTop = false): void {
    if (position === undefined) return;
    this.cursor = position;
    const highest = this.stepped({ position, row: 0 }, toTop ? 0 : -MARGIN);
    const lowest = this.stepped(this.stepped(this.lastSlotOf(position), MARGIN), 1 - this.height);
    if (isBefore(this.top, lowest)) this.top = lowest;
    if (toTop || isBefore(highest, this.top)) this.top = highest;
  }

  private lastSlotOf(position: Position): Slot {
    return { position, row: this.heightOf(this.outline.at(position)) - 1 };
  }

  private beside({ position, row }: Slot, step: 1 | -1): Slot | undefined {
    if (step < 0 ? row > 0 : row < this.lastSlotOf(position).row) return { position, row: row + step };
    const next = this.outline.after(position, step);
    if (next === undefined) return undefined;
    return step < 0 ? this.lastSlotOf(next) : { position: next, row: 0 };
  }

  /** So many rows on, or as far as there are any. */
  private stepped(from: Slot, rows: number): Slot {
    let slot = from;
    for (let left = Math.abs(rows); left > 0; left--) slot = this.beside(slot, rows < 0 ? -1 : 1) ?? slot;
    return slot;
  }
}

const isBefore = (a: Slot, b: Slot): boolean => a.position < b.position || (a.position === b.position && a.row < b.row);
