import { finishesWithin } from '../../../base/runtime/time-limit.ts';
import type { Cells } from '../../../vt/cells.ts';
import { matchesIn, type Query } from '../../../vt/find-text.ts';
import type { Span } from '../../../vt/selection.ts';

/** The matches in each line. Undefined if a regular expression needed more than this time. */
export function matchesWithin(budgetMs: number, lines: Cells[], query: Query): Span[][] | undefined {
  let matches: Span[][] | undefined;
  const find = (): void => {
    matches = lines.map((cells) => matchesIn(cells, query));
  };
  if (typeof query === 'string') find();
  else finishesWithin(budgetMs, find);
  return matches;
}
