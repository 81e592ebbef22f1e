import type { Core } from '../../core/core.ts';
import { isAlive } from '../../host/processes.ts';
import type { Sidebar } from '../../model/reports.ts';
import { allWorkspaces } from '../../model/state.ts';
import { clearStatus, MAX_ENTRIES, removeEntry } from './entries.ts';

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
