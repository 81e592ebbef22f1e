import { resolveLinks } from '../../base/files/text-file.ts';
import { counted } from '../../base/wording/counted.ts';
import { sizeOf, sizeText } from '../../base/wording/sizes.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { whereKept } from '../../protocol/wording/kept.ts';
import { defineCommand, type Family } from '../command.ts';
import { row, rowsOr } from '../output.ts';
import { absolutePath, offering, repeated, toggle } from '../params.ts';

const SIZE_WIDTH = 7;

type Scan = ResultOf<'storage.scan'>;

function itemRow(item: Scan['worktrees' | 'caches'][number], name: string | null): string {
  const verdict = item.blocker ? `[${item.blocker}: ${item.reason}]` : '[removable]';
  return row(false, sizeOf(item).padStart(SIZE_WIDTH), name ?? '(detached)', item.path, verdict);
}

function scanReport({ worktrees, caches, removed_worktrees, total_bytes, reclaimable_bytes, volume }: Scan): string {
  const free = volume ? `, ${sizeText(volume.available_bytes)} free of ${sizeText(volume.total_bytes)}` : '';
  const [worktreeRows, cacheRows] = [
    worktrees.map((worktree) => itemRow(worktree, worktree.branch)),
    caches.map((cache) => itemRow(cache, cache.id)),
  ];
  const removedRows = removed_worktrees.map((removed) => {
    const until = `[until ${removed.kept_until.slice(0, 10)}]`;
    return row(false, sizeOf(removed).padStart(SIZE_WIDTH), removed.branch ?? '(detached)', removed.kept_path, until);
  });
  return [
    ...['Worktrees', rowsOr('  None', worktreeRows), 'Caches', rowsOr('  None', cacheRows)],
    ...(removedRows.length > 0 ? ['Kept from removed worktrees', ...removedRows] : []),
    `${sizeText(total_bytes)} in all, ${sizeText(reclaimable_bytes)} reclaimable${free}`,
  ].join('\n');
}

function cleanReport(result: ResultOf<'storage.clean'>): string {
  const removed = [...result.removed, ...result.caches_removed.map(({ id }) => `the ${id} cache`)];
  const kept = [...result.kept, ...result.caches_kept.map((cache) => ({ ...cache, path: `the ${cache.id} cache` }))];
  const [remove, reclaim] = result.dry_run ? ['Would remove', 'Would reclaim'] : ['Removed', 'Reclaimed'];
  const bytes = result.reclaimed_bytes + result.caches_reclaimed_bytes;
  return [
    ...removed.map((name) => row(false, `${remove} ${name}`)),
    ...result.removed_worktrees.map(({ kept_path }) => row(false, whereKept(kept_path))),
    ...kept.map(({ path, blocker, reason }) => row(false, `Kept ${path}`, `[${blocker}: ${reason}]`)),
    `${reclaim} ${sizeText(bytes)} from ${counted(removed.length, 'item')}`,
  ].join('\n');
}

export const storage: Family = {
  title: 'Storage',
  commands: [
    defineCommand({
      name: 'storage scan',
      summary: 'Show the space that worktrees and caches take, and what can be cleaned',
      async run(_, { call, out }) {
        const result = await call('storage.scan', {});
        out.result(result, scanReport(result));
      },
    }),
    defineCommand({
      name: 'storage clean',
      summary: 'Remove merged, unused worktrees, or the caches and worktrees that you name',
      details: 'A worktree that is dirty, unmerged, open or busy is always kept.',
      example: 'storage clean --dry-run',
      params: {
        'dry-run': toggle('Show what would be removed, and remove nothing'),
        'include-external': toggle('Also worktrees that programa did not create'),
        now: toggle('Also worktrees that were used lately, or that hold ignored files such as .env'),
        caches: toggle('Every cache, in place of the worktrees'),
        item: repeated('id', 'This cache'),
        path: offering(
          'path',
          repeated(
            'dir',
            'This worktree, or this folder kept from one',
            (word) => resolveLinks(absolutePath(word)).target,
          ),
        ),
      },
      async run(args, { call, out }) {
        const all = args.caches && (await call('storage.scan', {})).caches.map(({ id }) => id);
        const result = await call('storage.clean', {
          dry_run: args['dry-run'],
          include_external: args['include-external'],
          ignore_grace_period: args.now,
          items: all ? [...all, ...(args.item ?? [])] : args.item,
          paths: args.path,
        });
        out.result(result, cleanReport(result));
      },
    }),
  ],
};
