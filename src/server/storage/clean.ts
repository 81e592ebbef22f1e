import { messageOf, ProgramaError } from '../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../protocol/methods/index.ts';
import { pathUsers } from '../machine/open-paths.ts';
import type { Server } from '../server.ts';
import { allRecords, dropRecord, noteUse } from '../worktrees/records.ts';
import { deleteWorktree, isMissing, worktreeTurns } from '../worktrees/remove.ts';
import { Repo } from '../worktrees/repo.ts';
import { type Cache, cacheObstacle, findCaches } from './caches.ts';
import { emptyFolder, measure, UNMEASURED } from './disk.ts';
import type { Job } from './job.ts';
import type { Obstacle } from './obstacle.ts';
import { type Found, findWorktrees, nameOf, worktreesAround } from './scan.ts';
import { isOpen, judgeWorktree, type Waivers } from './worktree-verdict.ts';

type Request = ParsedParamsOf<'storage.clean'>;
/** The bytes freed, or why it was kept. */
type Outcome = number | Obstacle;

const WORKTREES = 'worktrees';

const failure = (error: unknown): Obstacle => ({ blocker: 'busy', reason: `was not removed: ${messageOf(error)}` });

/** No earlier scan is trusted: each worktree is judged anew, just before it goes. */
async function cleanWorktree(
  server: Server,
  found: Found,
  request: Waivers & { dry_run?: boolean },
  job: Job,
): Promise<Outcome> {
  const { path } = found.worktree;
  const size = await measure(path, job.signal);
  return worktreeTurns.run(async () => {
    const repo = await Repo.open(found.repo.commonDirectory);
    const subject = { repo, worktree: repo.find({ path }), size };
    const { obstacle } = await judgeWorktree(server, subject, request, pathUsers);
    job.checkWanted();
    return obstacle ?? (request.dry_run ? size.bytes : deleteWorktree(repo, path));
  });
}

async function cleanCache(cache: Cache, { dry_run }: Request, job: Job): Promise<Outcome> {
  const size = await measure(cache.path, job.signal);
  const obstacle = await cacheObstacle(cache, size, pathUsers);
  job.checkWanted();
  return obstacle ?? (dry_run ? size.bytes : emptyFolder(cache.path));
}

function checkAmong(param: string, given: string[] | undefined, known: string[]): void {
  const unknown = given?.find((value) => !known.includes(value));
  if (unknown !== undefined) throw new ProgramaError('invalid_params', `${param}: the scan has no "${unknown}"`);
}

/** With no selection at all, the worktrees. An empty list selects nothing. */
async function select(server: Server, request: Request): Promise<{ worktrees: Found[]; caches: Cache[] }> {
  const { items, paths } = request;
  const categories = request.categories ?? (items || paths ? [] : [WORKTREES]);
  const [worktrees, caches] = [await findWorktrees(server), await findCaches()];
  const known = { paths: worktrees.map(({ worktree }) => worktree.path), ids: caches.map(({ id }) => id) };
  checkAmong('categories', categories, [WORKTREES, ...caches.map(({ category }) => category)]);
  checkAmong('items', items, known.ids);
  checkAmong('paths', paths, known.paths);
  return {
    worktrees: worktrees.filter(({ worktree }) => categories.includes(WORKTREES) || paths?.includes(worktree.path)),
    caches: caches.filter(({ id, category }) => categories.includes(category) || items?.includes(id)),
  };
}

export async function cleanStorage(server: Server, request: Request, job: Job): Promise<ResultOf<'storage.clean'>> {
  const { worktrees, caches } = await select(server, request);
  const result: ResultOf<'storage.clean'> = {
    ...{ dry_run: request.dry_run, removed: [], kept: [], reclaimed_bytes: 0 },
    ...{ caches_removed: [], caches_kept: [], caches_reclaimed_bytes: 0 },
  };
  job.plan(worktrees.length + caches.length);
  for (const found of worktrees) {
    const { path } = found.worktree;
    job.step(nameOf(found.worktree));
    const outcome = await cleanWorktree(server, found, request, job).catch(failure);
    if (typeof outcome === 'number') {
      result.removed.push(path);
      result.reclaimed_bytes += outcome;
    } else result.kept.push({ path, ...outcome });
  }
  for (const cache of caches) {
    const { id } = cache;
    job.step(cache.title);
    const outcome = await cleanCache(cache, request, job).catch(failure);
    if (typeof outcome === 'number') {
      result.caches_removed.push({ id });
      result.caches_reclaimed_bytes += outcome;
    } else result.caches_kept.push({ id, ...outcome });
  }
  return result;
}

/** The automatic clean-up: only worktrees that we recorded, and with nothing waived. */
export async function sweep(server: Server, job: Job): Promise<void> {
  const records = await allRecords();
  for (const { path, repo } of records) {
    if (isOpen(server, path)) await noteUse(path);
    // With the repository missing too, their volume may only be unplugged.
    else if ((await isMissing(path)) && !(await isMissing(repo))) await dropRecord(path);
  }
  if (!server.settings.values['worktrees.autoRemoveMerged']) return;
  for (const found of await worktreesAround(records.map(({ repo }) => repo))) {
    const { path } = found.worktree;
    if (!records.some((record) => record.path === path)) continue;
    // Git rules out most of them, which spares the disk a walk.
    const { obstacle } = await judgeWorktree(server, { ...found, size: UNMEASURED }, {}, async () => []);
    if (obstacle) continue;
    const outcome = await cleanWorktree(server, found, {}, job).catch(failure);
    if (typeof outcome === 'number') {
      server.log.info('storage', `removed the merged worktree ${path}`);
      server.storage.forget();
    } else if (outcome.blocker === 'busy') await noteUse(path);
  }
}
