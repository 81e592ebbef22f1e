export interface Page<Item> {
  items: Item[];
  /** Only when more remain. */
  nextOffset?: number;
}

/** The part of a list that `limit` and `offset` ask for. With no limit, all from the offset on. */
export function pageOf<Item>(all: readonly Item[], { limit, offset }: { limit?: number; offset: number }): Page<Item> {
  const end = offset + (limit ?? all.length);
  return { items: all.slice(offset, end), nextOffset: end < all.length ? end : undefined };
}
