import { clamp } from '../../base/geometry.ts';
import { ProgramaError } from '../../protocol/errors.ts';

interface Pinnable {
  pinned: boolean;
}

/** Puts an item at an index of a list, as nearly as keeps the pinned ones first. Returns where it went. */
export function placeAt<Item extends Pinnable>(list: Item[], item: Item, index: number): number {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
  const pinnedCount = list.filter(({ pinned }) => pinned).length;
  const at = item.pinned ? clamp(index, 0, pinnedCount) : clamp(index, pinnedCount, list.length);
  list.splice(at, 0, item);
  return at;
}

export function setPinned<Item extends Pinnable>(list: Item[], item: Item, pinned: boolean): void {
  item.pinned = pinned;
  placeAt(list, item, list.indexOf(item));
}

export interface Position<Item> {
  index?: number;
  before?: Item;
  after?: Item;
}

/** The index that an item should have in a list. With nothing asked for, the end. */
export function indexFor<Item>(list: Item[], item: Item, { index, before, after }: Position<Item>): number {
  const anchor = before ?? after;
  if (anchor === undefined) return index ?? list.length;
  if (anchor === item) return list.indexOf(item);
  return list.filter((other) => other !== item).indexOf(anchor) + (before === undefined ? 1 : 0);
}

export function requireExactlyOne(params: Record<string, unknown>): void {
  if (Object.values(params).filter((value) => value !== undefined).length === 1) return;
  throw new ProgramaError('invalid_params', `give exactly one of ${Object.keys(params).join(', ')}`);
}

/** Removes an item. Returns the one that takes its index, or the previous one if it was last. */
export function removeFrom<Item>(list: Item[], item: Item): Item | undefined {
  const index = list.indexOf(item);
  list.splice(index, 1);
  return list[index] ?? list[index - 1];
}
