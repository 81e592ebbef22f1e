import { basename } from 'node:path';
import type { CacheUse, RemovedUse, WorktreeUse } from '../../../protocol/methods/storage.ts';
import type { Core } from '../../core/core.ts';
import { isMissing, measure, measureParts, sizeFields } from '../../host/disk/disk.ts';
import { pathUsers } from '../../host/open-paths.ts';
import { KeptFolder } from '../worktrees/kept.ts';
import { allRecords, type WorktreeRecord } from '../worktrees/records.ts';
import { Repo, type Worktree } from '../worktrees/repo.ts';
import { occupants } from '../worktrees/workspaces.ts';
import { cacheObstacle, findCaches } from './caches.ts';
import type { Job } from './job.ts';
import { type Users, verdictOf } from './obstacle.ts';
import { judgeWorktree } from './worktree-verdict.ts';

export interface Scan {
  worktrees: WorktreeUse[];
  caches: CacheUse[];
  removed_worktrees: RemovedUse[];
}

export interface Found {
  repo: Repo;
  worktree: Worktree;
}

const MAX_IGNORED_SHOWN = 5;

export const nameOf = ({ branch, path }: Pick<Worktree, 'branch' | 'path'>): string => branch ?? basename(path);
export const largestFirst = <Item extends { size_bytes: number }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => b.size_bytes - a.size_bytes);

/** The linked worktrees of the repositories that these directories are in. */
export async function worktreesAround(directories: string[]): Promise<Found[]> {
  const seen = new Set<string>();
  const found: Found[] = [];
  for (const directory of directories) {
    if (seen.has(directory)) continue;
    seen.add(directory);
    const repo = await Repo.open(directory).catch(() => undefined);
    if (!repo || found.some((other) => other.repo.commonDirectory === repo.commonDirectory)) continue;
    for (const { path } of repo.worktrees) seen.add(path);
    for (const worktree of repo.worktrees.slice(1))
      if (!(await isMissing(worktree.path))) found.push({ repo, worktree });
  }
  return found;
}

/** A bare repository may open only from one of its worktrees, under `safe.bareRepository`. */
export const directoriesOf = (records: WorktreeRecord[]): string[] => records.flatMap(({ repo, path }) => [repo, path]);

/** Those of every repository that we made a worktree in, or that a workspace is in. */
export async function findWorktrees(core: Core): Promise<Found[]> {
  const recorded = directoriesOf(await allRecords());
  return worktreesAround([...recorded, ...(await occupants(core)).flatMap(({ root }) => root ?? [])]);
}

async function measureKept(kept: KeptFolder, job: Job): Promise<RemovedUse> {
  const { path, branch } = kept.record;
  job.step(nameOf(kept.record));
  return { path, branch, ...kept.fields, ...sizeFields(await kept.measure(job.signal)) };
}

export async function scanStorage(core: Core, job: Job): Promise<Scan> {
  const [found, places, kept] = [await findWorktrees(core), await findCaches(), await KeptFolder.all()];
  job.plan(found.length + places.length + kept.length);
  let listed: ReturnType<Users> | undefined;
  const users: Users = () => {
    listed ??= pathUsers();
    return listed;
  };

  const worktrees: WorktreeUse[] = [];
  for (const { repo, worktree } of found) {
    const { path, branch } = worktree;
    job.step(nameOf(worktree));
    const size = await measure(path, job.signal);
    const { obstacle, ignored } = await judgeWorktree(core, { repo, worktree, size }, {}, users);
    const verdict = {
      removable: !obstacle,
      ...verdictOf(obstacle),
      ignored_files: ignored.slice(0, MAX_IGNORED_SHOWN),
      ignored_bytes: await measureParts(path, ignored),
    };
    worktrees.push({ path, branch, repo: repo.main.path, ...sizeFields(size), ...verdict });
  }
  const caches: CacheUse[] = [];
  for (const cache of places) {
    job.step(cache.title);
    const size = await measure(cache.path, job.signal);
    caches.push({ ...cache, ...sizeFields(size), ...verdictOf(await cacheObstacle(cache, size, users)) });
  }
  const removed: RemovedUse[] = [];
  for (const folder of kept) removed.push(await measureKept(folder, job));
  return { worktrees: largestFirst(worktrees), caches: largestFirst(caches), removed_worktrees: largestFirst(removed) };
}
