import fuzzysort from 'fuzzysort';
import { useEffect, useMemo, useState } from 'react';
import type { AgentView } from '../../../protocol/agents.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { safeText } from '../../../vt/safe-text.ts';
import type { InkColor } from '../theme.ts';
import type { Fetched } from './list.tsx';

/** A search starts once typing has paused for this long. */
const SEARCH_DELAY_MS = 80;
const MAX_LABEL_LENGTH = 400;
/** Below this, a match is letters that happen to come in that order. */
const MIN_SCORE = 0.25;
/** Beside a good match, far weaker ones are only noise. */
const MIN_SHARE_OF_BEST = 0.55;

export interface PickerItem {
  label: string;
  /** Dim, after the label. It is searched too. */
  detail?: string;
  /** At the right: keys, or a count. */
  hint?: string;
  /** A mark or a short column before the label, and its colour. */
  glyph?: string;
  color?: InkColor;
  /** Its logo stands before the label, and its state at the right. */
  agent?: AgentView;
  /** Searched, but not shown. */
  keywords?: string;
  /** It follows the other matches while only one letter is typed, which says too little to name it. */
  secondary?: boolean;
  /** Why it cannot be chosen. */
  disabled?: string;
  /** Indexes in `label` to highlight. The picker sets these, unless the items come from `search`. */
  matches?: readonly number[];
  /** The picker has closed by then. */
  run(): unknown;
}

export interface PickerSource<Item> {
  /** Matched fuzzily against what is typed. */
  items?: readonly Item[] | (() => Promise<readonly Item[]>);
  /** In place of `items`, a source that does its own matching. `signal` aborts when its answer is no longer wanted. */
  search?(query: string, signal: AbortSignal): Promise<readonly Item[]>;
}

/** Best first. A match in the label counts for more than one in the detail or keywords. */
export function fuzzyMatches<Item extends PickerItem>(items: readonly Item[], query: string): readonly Item[] {
  if (query.trim() === '') return items;
  const labelled = items.map((item) => ({ ...item, label: safeText(item.label.slice(0, MAX_LABEL_LENGTH)) }));
  const results = fuzzysort.go(query, labelled, {
    keys: ['label', 'detail', 'keywords'],
    limit: 0,
    threshold: MIN_SCORE,
    scoreFn: (result) => Math.max(result[0]?.score ?? 0, result.score * 0.8) * (result.obj.disabled ? 0.9 : 1),
  });
  const least = (results[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const rank = ({ secondary, disabled }: PickerItem): number =>
    Number(query.trim().length === 1 && !!(secondary || disabled));
  return results
    .filter(({ score }) => score >= least)
    .sort((a, b) => rank(a.obj) - rank(b.obj))
    .map((result) => ({ ...result.obj, matches: [...(result[0]?.indexes ?? [])] }));
}

export function useFound<Item extends PickerItem>({ items, search }: PickerSource<Item>, query: string): Fetched<Item> {
  const load = typeof items === 'function' ? items : search;
  const [loaded, setLoaded] = useState<Fetched<Item>>({ items: [], loading: load !== undefined });
  const asked = search ? query : '';
  useEffect(() => {
    if (!load) return;
    const abort = new AbortController();
    const ask = async (): Promise<void> => {
      setLoaded((last) => ({ items: last.items, loading: true }));
      const outcome = await (async () => ({ items: await load(asked, abort.signal) }))().catch((error: unknown) => ({
        items: [],
        error: messageOf(error),
      }));
      if (!abort.signal.aborted) setLoaded({ ...outcome, loading: false });
    };
    const timer = setTimeout(ask, asked ? SEARCH_DELAY_MS : 0);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [load, asked]);

  const all = typeof items === 'object' ? items : loaded.items;
  const matching = useMemo(() => (search ? all : fuzzyMatches(all, query)), [search, all, query]);
  return { ...loaded, items: matching };
}
