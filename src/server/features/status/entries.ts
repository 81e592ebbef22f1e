import { clamp } from '../../../base/geometry.ts';
import { removeFrom } from '../../model/order.ts';
import type { Ranked, Sidebar } from '../../model/reports.ts';

export const MAX_ENTRIES = 128;
const MAX_PRIORITY = 9999;

/** True if there was one. */
export function removeEntry(list: { key: string }[], key: string): boolean {
  const index = list.findIndex((entry) => entry.key === key);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}

export function rank(key: string, priority: number): Ranked {
  return { key, priority: clamp(priority, -MAX_PRIORITY, MAX_PRIORITY), updatedAt: Date.now() / 1000 };
}

/** An update keeps its place, so that rows do not jump. A full list loses the entry that was written longest ago. */
export function putEntry<Entry extends Ranked>(list: Entry[], entry: Entry): void {
  const index = list.findIndex(({ key }) => key === entry.key);
  if (list[index]?.priority === entry.priority) {
    list[index] = entry;
    return;
  }
  removeEntry(list, entry.key);
  if (list.length === MAX_ENTRIES) {
    const stalest = list.reduce((oldest, other) => (other.updatedAt < oldest.updatedAt ? other : oldest));
    removeFrom(list, stalest);
  }
  list.splice(list.findLastIndex(({ priority }) => priority >= entry.priority) + 1, 0, entry);
}

export function clearStatus({ statuses, pids }: Sidebar, key: string): void {
  removeEntry(statuses, key);
  removeEntry(pids, key);
}
