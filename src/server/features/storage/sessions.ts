import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isWithin } from '../../../base/paths.ts';
import type { SessionUse } from '../../../protocol/methods/storage.ts';
import type { Core } from '../../core/core.ts';
import { oneLine } from '../../core/results/one-line.ts';
import { measure, sizeFields } from '../../host/disk/disk.ts';
import type { Measure } from '../../host/disk/walk.ts';
import { focusedSurface, workspaceTitle } from '../../model/state.ts';
import { occupants } from '../worktrees/workspaces.ts';
import type { Job } from './job.ts';
import { largestFirst } from './scan.ts';

const KEPT_MS = 2 * 60_000;
const LARGE_FOLDER_BYTES = 10e6;
const MAX_FOLDERS = 3;

/** The sizes of the directories that workspaces are in: a repository's root, or else the terminal's own. */
export class SessionSizes {
  private readonly measured = new Map<string, { at: number; size: Measure }>();

  constructor(private readonly core: Core) {}

  async list(refresh: boolean, job: Job): Promise<SessionUse[]> {
    for (const [path, { at }] of this.measured) if (refresh || Date.now() - at > KEPT_MS) this.measured.delete(path);
    const titles = await this.titlesByPath();
    job.plan(titles.size);
    const sessions: SessionUse[] = [];
    for (const [path, title] of titles) {
      if (!this.measured.has(path)) {
        job.step(title);
        const size = await measure(path, job.signal);
        job.checkWanted();
        this.measured.set(path, { at: Date.now(), size });
      }
      const { size } = this.measured.get(path) as { size: Measure };
      const all = Object.entries(size.buildFolders).map(([name, size_bytes]) => ({ name, size_bytes }));
      const folders = largestFirst(all.filter(({ size_bytes }) => size_bytes >= LARGE_FOLDER_BYTES));
      sessions.push({ title, path, ...sizeFields(size), folders: folders.slice(0, MAX_FOLDERS) });
    }
    return largestFirst(sessions);
  }

  private async titlesByPath(): Promise<Map<string, string>> {
    const home = await realpath(homedir());
    const titles = new Map<string, string>();
    for (const { workspace, root } of await occupants(this.core)) {
      const path = await realpath(root ?? focusedSurface(workspace).directory).catch(() => home);
      if (!isWithin(path, home) && !titles.has(path)) titles.set(path, oneLine(workspaceTitle(workspace)));
    }
    return titles;
  }
}
