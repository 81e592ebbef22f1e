import { clamp } from '../../../base/geometry.ts';
import type { Core } from '../../core/core.ts';
import { isAlive } from '../../host/processes.ts';
import { removeFrom } from '../../model/order.ts';
import type { Ranked, Sidebar } from '../../model/reports.ts';
import { allWorkspaces } from '../../model/state.ts';

const MAX_ENTRIES = 128;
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

const CHECK_INTERVAL_MS = 1000;

/** Removes a status when its process ends. Nothing tells us of that, so we look, but only while there is such a status. */
export class StatusOwners {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly core: Core) {
    core.hooks.on('resumed', () => this.checkLater());
    // Whatever reported these has ended.
    core.hooks.on('restoring', (model) => {
      for (const { sidebar } of allWorkspaces(model).map(({ workspace }) => workspace)) {
        for (const { key } of [...sidebar.pids]) clearStatus(sidebar, key);
        sidebar.progress = null;
      }
    });
  }

  tie({ pids }: Sidebar, key: string, pid: number): void {
    removeEntry(pids, key);
    if (pids.push({ key, pid }) > MAX_ENTRIES) pids.shift();
    this.checkLater();
  }

  private checkLater(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.check();
    }, CHECK_INTERVAL_MS);
  }

  private check(): void {
    const sidebars = allWorkspaces(this.core.state).map(({ workspace }) => workspace.sidebar);
    const alive = new Set([...new Set(sidebars.flatMap(({ pids }) => pids.map(({ pid }) => pid)))].filter(isAlive));
    for (const sidebar of sidebars) {
      for (const { key } of sidebar.pids.filter(({ pid }) => !alive.has(pid))) {
        clearStatus(sidebar, key);
        this.core.publish();
      }
    }
    if (alive.size > 0) this.checkLater();
  }
}
