import { inBatches } from '../../../base/scheduling/batches.ts';
import { foldersOf } from '../../host/disk/files.ts';
import type { RawPath, WorkTree } from '../../host/git/work-tree.ts';

/* Which paths a checkpoint takes, as git sees them. */

export const MB = 1024 * 1024;
/** Larger files are left out: a copy of each would fill the disk. */
export const MAX_BYTES = { tracked: 100 * MB, untracked: 10 * MB, lfs: MB };
const MAX_UNTRACKED = 5000;
const SUBMODULE_MODE = '160000';

export interface Listing {
  /** The size up to which each is saved. */
  limits: Map<RawPath, number>;
  untracked: Set<RawPath>;
  /** Tracked paths that a sparse checkout need not have on disk. */
  optional: Set<RawPath>;
  ignored: RawPath[];
  /** Other repositories, and untracked paths past the limit. */
  leftOut: Set<RawPath>;
}

/** The fullest untracked folders go first, so that an unignored `node_modules` does not crowd out a person's notes. */
async function limitUntracked({ limits, untracked, leftOut }: Listing): Promise<void> {
  if (untracked.size <= MAX_UNTRACKED) return;
  const trackedFolders = new Set<RawPath>();
  await inBatches(limits.keys(), (path) => {
    for (const folder of foldersOf(path)) trackedFolders.add(folder);
  });
  const groups = new Map<RawPath, RawPath[]>();
  await inBatches(untracked, (path) => {
    const outermost = foldersOf(path).find((folder) => !trackedFolders.has(folder)) ?? path;
    if (!groups.get(outermost)?.push(path)) groups.set(outermost, [path]);
  });
  for (const [outermost, paths] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    if (untracked.size <= MAX_UNTRACKED) return;
    leftOut.add(outermost);
    for (const path of paths) untracked.delete(path);
  }
}

export async function listPaths(tree: WorkTree): Promise<Listing> {
  const [status, index, lfs] = await Promise.all([
    tree.records('status', ['--porcelain', '--untracked-files=all', '--ignored=matching', '--no-renames']),
    tree.records('ls-files', ['--stage', '-t']),
    tree.records('ls-files', ['--', ':(attr:filter=lfs)']),
  ]);
  const listing: Listing = {
    limits: new Map(),
    untracked: new Set(),
    optional: new Set(),
    ignored: [],
    leftOut: new Set(),
  };
  const { limits, untracked, optional, ignored, leftOut } = listing;
  await inBatches(status, (record) => {
    const path = record.slice(3).replace(/\/$/, '');
    if (record.startsWith('!')) ignored.push(path);
    else if (record.endsWith('/')) leftOut.add(path);
    else if (record.startsWith('?')) untracked.add(path);
  });
  await inBatches(index, (record) => {
    const path = record.slice(record.indexOf('\t') + 1);
    if (record.startsWith(SUBMODULE_MODE, 2)) leftOut.add(path);
    else limits.set(path, MAX_BYTES.tracked);
    if (record.startsWith('S')) optional.add(path);
  });
  for (const path of lfs) if (limits.has(path)) limits.set(path, MAX_BYTES.lfs);
  await limitUntracked(listing);
  for (const path of untracked) limits.set(path, MAX_BYTES.untracked);
  return listing;
}
