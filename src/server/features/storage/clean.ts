import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { Core } from '../../core/core.ts';
import { emptyFolder, isMissing, measure, measureParts, UNMEASURED } from '../../host/disk/disk.ts';
import { pathUsers } from '../../host/open-paths.ts';
import { KeptFolder } from '../worktrees/kept.ts';
import { allRecords, dropRecord, noteUse } from '../worktrees/records.ts';
import { deleteWorktree, type Removed, worktreeTurns } from '../worktrees/remove.ts';
import { Repo } from '../worktrees/repo.ts';
import { type Cache, cacheObstacle, findCaches } from './caches.ts';
import type { Job } from './job.ts';
import type { Obstacle } from './obstacle.ts';
import { directoriesOf, type Found, findWorktrees, nameOf, worktreesAround } from './scan.ts';
import { isOpen, judgeWorktree, type Waivers } from './worktree-verdict.ts';

type Request = ParsedParamsOf<'storage.clean'>;
type Outcome = Removed | Obstacle;

const WORKTREES = 'worktrees';

const failure = (error: unknown): Obstacle => ({ blocker: 'busy', reason: `was not removed: ${messageOf(error)}` });

/** No earlier scan is trusted: each worktree is judged anew, just before it goes. */
async function cleanWorktree(
  core: Core,
  found: Found,
  request: Waivers & { dry_run?: boolean },
  job: Job,
): Promise<Outcome> {
  const { path } = found.worktree;
  const size = await measure(path, job.signal);
  return worktreeTurns(async () => {
    const repo = await Repo.open(path);
    const subject = { repo, worktree: repo.find({ path }), size };
    const verdict = await judgeWorktree(core, subject, request, pathUsers);
    job.checkWanted();
    if (verdict.obstacle) return verdict.obstacle;
    if (!request.dry_run) return deleteWorktree(verdict.removal);
    return { freedBytes: size.bytes - (await measureParts(path, verdict.ignored)) };
  });
}

/** It takes a turn, since a removal may still be filling it. */
const cleanKept = (kept: KeptFolder, { dry_run }: Request): Promise<Outcome> =>
  worktreeTurns(async () => ({ freedBytes: dry_run ? (await kept.measure()).bytes : await kept.discard() }));

async function cleanCache(cache: Cache, { dry_run }: Request, job: Job): Promise<Outcome> {
  const size = await measure(cache.path, job.signal);
  const obstacle = await cacheObstacle(cache, size, pathUsers);
  job.checkWanted();
  return obstacle ?? { freedBytes: dry_run ? size.bytes : await emptyFolder(cache.path) };
}

function checkAmong(param: string, given: string[] | undefined, known: string[]): void {
  const unknown = given?.find((value) => !known.includes(value));
  if (unknown !== undefined) throw new ProgramaError('invalid_params', `${param}: the scan has no "${unknown}"`);
}

interface Selection {
  worktrees: Found[];
  caches: Cache[];
  keptFolders: KeptFolder[];
}

/** With no selection at all, the worktrees. An empty list selects nothing. A kept folder goes only by its path. */
async function select(core: Core, request: Request): Promise<Selection> {
  const { items, paths } = request;
  const categories = request.categories ?? (items || paths ? [] : [WORKTREES]);
  const [worktrees, caches] = [await findWorktrees(core), await findCaches()];
  const keptFolders = (await KeptFolder.all()).filter(({ path }) => paths?.includes(path));
  const known = { paths: worktrees.map(({ worktree }) => worktree.path), ids: caches.map(({ id }) => id) };
  checkAmong('categories', categories, [WORKTREES, ...caches.map(({ category }) => category)]);
  checkAmong('items', items, known.ids);
  checkAmong('paths', paths, [...known.paths, ...keptFolders.map(({ path }) => path)]);
  return {
    keptFolders,
    worktrees: worktrees.filter(({ worktree }) => categories.includes(WORKTREES) || paths?.includes(worktree.path)),
    caches: caches.filter(({ id, category }) => categories.includes(category) || items?.includes(id)),
  };
}

export async function cleanStorage(core: Core, request: Request, job: Job): Promise<ResultOf<'storage.clean'>> {
  const { worktrees, caches, keptFolders } = await select(core, request);
  const result: ResultOf<'storage.clean'> = {
    ...{ dry_run: request.dry_run, removed: [], removed_worktrees: [], kept: [], reclaimed_bytes: 0 },
    ...{ caches_removed: [], caches_kept: [], caches_reclaimed_bytes: 0 },
  };
  const folders = [
    ...worktrees.map((found) => ({ ...found.worktree, clean: () => cleanWorktree(core, found, request, job) })),
    ...keptFolders.map((kept) => ({ path: kept.path, branch: null, clean: () => cleanKept(kept, request) })),
  ];
  job.plan(folders.length + caches.length);
  for (const { path, branch, clean } of folders) {
    job.step(nameOf({ path, branch }));
    const outcome = await clean().catch(failure);
    if ('freedBytes' in outcome) {
      result.removed.push(path);
      if (outcome.kept) result.removed_worktrees.push({ path, ...outcome.kept.fields });
      result.reclaimed_bytes += outcome.freedBytes;
    } else result.kept.push({ path, ...outcome });
  }
  for (const cache of caches) {
    const { id } = cache;
    job.step(cache.title);
    const outcome = await cleanCache(cache, request, job).catch(failure);
    if ('freedBytes' in outcome) {
      result.caches_removed.push({ id });
      result.caches_reclaimed_bytes += outcome.freedBytes;
    } else result.caches_kept.push({ id, ...outcome });
  }
  return result;
}

/** The automatic clean-up: kept folders that have expired, and worktrees that we recorded, with nothing waived. */
export async function sweep(core: Core, job: Job, onRemoved: () => void): Promise<void> {
  for (const kept of (await KeptFolder.all()).filter(({ hasExpired }) => hasExpired)) {
    await kept.discard().catch((error) => core.log.error('storage', error));
    onRemoved();
  }
  const records = await allRecords();
  for (const { path, repo } of records) {
    if (isOpen(core, path)) await noteUse(path);
    // With the repository missing too, their volume may only be unplugged.
    else if ((await isMissing(path)) && !(await isMissing(repo))) await dropRecord(path);
  }
  if (!core.settings.values['worktrees.autoRemoveMerged']) return;
  for (const found of await worktreesAround(directoriesOf(records))) {
    const { path } = found.worktree;
    if (!records.some((record) => record.path === path)) continue;
    // Git rules out most of them, which spares the disk a walk.
    const { obstacle } = await judgeWorktree(core, { ...found, size: UNMEASURED }, {}, async () => []);
    if (obstacle) continue;
    const outcome = await cleanWorktree(core, found, {}, job).catch(failure);
    if ('freedBytes' in outcome) {
      const rest = outcome.kept ? `, and kept some of it in ${outcome.kept.path}` : '';
      core.log.info('storage', `removed the merged worktree ${path}${rest}`);
      onRemoved();
    } else if (outcome.blocker === 'busy') await noteUse(path);
  }
}
