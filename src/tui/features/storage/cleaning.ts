import { sizeText } from '../../../base/wording/sizes.ts';
import type { ParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { type Item, isCache, nameOf } from './rows.ts';

type Outcome = ResultOf<'storage.clean'>;

/** It names each item, so nothing that turns up later can go with them. */
export function requestFor(items: Item[]): ParamsOf<'storage.clean'> {
  return {
    paths: items.filter((item) => !isCache(item)).map(({ path }) => path),
    items: items.filter(isCache).map(({ id }) => id),
    ignore_grace_period: true,
    include_external: items.some(({ blocker }) => blocker === 'external'),
  };
}

export function removedAmong(items: Item[], { removed, caches_removed }: Outcome): Item[] {
  return items.filter((item) =>
    isCache(item) ? caches_removed.some(({ id }) => id === item.id) : removed.includes(item.path),
  );
}

const freedBy = (outcome: Outcome): string => sizeText(outcome.reclaimed_bytes + outcome.caches_reclaimed_bytes);

/** What a clean did, in a sentence or two. */
export function reportOf(items: Item[], outcome: Outcome): string {
  const removed = removedAmong(items, outcome);
  const kept = items.filter((item) => !removed.includes(item));
  const reason = [...outcome.kept, ...outcome.caches_kept][0]?.reason;
  const others = kept.length > 1 ? ` ${kept.length} were kept.` : '';
  return [
    ...(removed.length > 0 ? [`Reclaimed ${freedBy(outcome)}: removed ${removed.map(nameOf).join(', ')}.`] : []),
    ...(kept[0] ? [`Kept ${nameOf(kept[0])}: it ${reason}.${others}`] : []),
  ].join(' ');
}
