import { type DependencyList, useEffect, useState } from 'react';
import { messageOf } from '../../protocol/errors.ts';

/** What a `List` needs of items that come from the server. */
export interface Fetched<Item> {
  items: readonly Item[];
  loading?: boolean;
  error?: string;
}

/** Fetches at first, and again whenever one of `changes` does. The old items stay meanwhile. */
export function useFetched<Item>(
  fetch: () => Promise<Item[]>,
  changes: DependencyList,
): [Fetched<Item>, (fetched: Fetched<Item>) => void] {
  const [fetched, setFetched] = useState<Fetched<Item>>({ items: [], loading: true });
  useEffect(() => {
    fetch().then(
      (items) => setFetched({ items }),
      (error: unknown) => setFetched({ items: [], error: messageOf(error) }),
    );
  }, changes);
  return [fetched, setFetched];
}
