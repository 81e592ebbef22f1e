import { type Item, indexOfSame, takesCursor } from './items.ts';

/** Rows kept in view around the cursor. The top one is under the file's name. */
const MARGIN = 2;

export interface Slot {
  index: number;
  /** Which of the item's rows. */
  row: number;
}

/** The cursor and the part in view. It measures only what it passes, so its cost does not grow with the diff. */
export class Scroller {
  items: Item[] = [];
  cursor = 0;
  /** The other end of a range. */
  anchor: number | undefined;
  height = 1;
  private top: Slot = { index: 0, row: 0 };

  constructor(private readonly heightOf: (item: Item) => number) {}

  get item(): Item | undefined {
    return this.items[this.cursor];
  }

  /** The first and last index of the range, or the cursor's twice. */
  get range(): [number, number] {
    const { cursor, anchor = cursor } = this;
    return [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  }

  /** Stays on the same lines, as far as they are still there. */
  setItems(items: Item[]): void {
    const follow = (index: number): number => indexOfSame(items, this.items[index], index);
    this.top.index = follow(this.top.index);
    this.cursor = follow(this.cursor);
    if (this.anchor !== undefined) this.anchor = follow(this.anchor);
    this.items = items;
    if (this.item && !takesCursor(this.item))
      this.cursor = this.next(-1, takesCursor) ?? this.next(1, takesCursor) ?? 0;
  }

  slots(): Slot[] {
    if (this.items.length === 0) return [];
    const lastTop = this.stepped(this.lastSlotOf(this.items.length - 1), 1 - this.height);
    this.top.row = Math.min(this.top.row, this.lastSlotOf(this.top.index).row);
    if (isBefore(lastTop, this.top)) this.top = lastTop;
    const slots = [this.top];
    while (slots.length < this.height) {
      const last = slots.at(-1) as Slot;
      const next = this.stepped(last, 1);
      if (!isBefore(last, next)) break;
      slots.push(next);
    }
    return slots;
  }

  /** The cursor comes along, if it would be left behind. */
  scroll(rows: number): void {
    this.top = this.stepped(this.top, rows);
    const shown = this.slots()
      .slice(this.top.index > 0 ? 1 : 0)
      .filter(({ index }) => takesCursor(this.items[index] as Item));
    if (this.anchor !== undefined || shown.some(({ index }) => index === this.cursor)) return;
    this.cursor = shown.at(this.cursor <= this.top.index ? 0 : -1)?.index ?? this.cursor;
  }

  /** The nearest item before or after the cursor that passes a test. */
  next(step: 1 | -1, test: (item: Item, index: number) => boolean, from = this.cursor): number | undefined {
    for (let index = from + step; index >= 0 && index < this.items.length; index += step) {
      if (test(this.items[index] as Item, index)) return index;
    }
    return undefined;
  }

  moveTo(index: number | undefined, toTop = false): void {
    if (index === undefined || !this.items[index]) return;
    this.cursor = index;
    const highest = this.stepped({ index, row: 0 }, toTop ? 0 : -MARGIN);
    const lowest = this.stepped(this.stepped(this.lastSlotOf(index), MARGIN), 1 - this.height);
    if (isBefore(this.top, lowest)) this.top = lowest;
    if (toTop || isBefore(highest, this.top)) this.top = highest;
  }

  private lastSlotOf(index: number): Slot {
    const item = this.items[index];
    return { index, row: item ? this.heightOf(item) - 1 : 0 };
  }

  /** So many rows on, or as far as there are any. */
  private stepped(from: Slot, rows: number): Slot {
    let slot = from;
    for (let left = Math.abs(rows); left > 0; left--) {
      const { index, row } = slot;
      if (rows < 0 && row > 0) slot = { index, row: row - 1 };
      else if (rows < 0 && index > 0) slot = this.lastSlotOf(index - 1);
      else if (rows > 0 && row < this.lastSlotOf(index).row) slot = { index, row: row + 1 };
      else if (rows > 0 && index < this.items.length - 1) slot = { index: index + 1, row: 0 };
    }
    return slot;
  }
}

const isBefore = (a: Slot, b: Slot): boolean => a.index < b.index || (a.index === b.index && a.row < b.row);
