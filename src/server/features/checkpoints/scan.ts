import type { Stats } from 'node:fs';
import { access, constants, readlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { look, type Obstacles, obstacleTo, stampOf, withScratch } from '../../host/disk/files.ts';
import { commitOf } from '../../host/git/branches.ts';
import { type RawPath, rawPath } from '../../host/git/work-tree.ts';
import { type IgnoredFile, noteIgnored } from './ignored.ts';
import { listPaths, MAX_BYTES, MB } from './listing.ts';
import type { Store } from './store.ts';

const MAX_UNTRACKED_TOTAL = 100 * MB;
/** File times can be this coarse, so a newer file could change again and keep its stamp. */
const SETTLED_MS = 2000;
const REMEMBERED_TREES = 8;
const USER_ID = process.getuid?.();

export interface SavedFile {
  oid: string;
  /** A file's permission bits. */
  mode: number | 'link';
}

export interface Snapshot<File extends SavedFile = SavedFile> {
  files: Map<RawPath, File>;
  /** What was there but is not saved, with all below it: ignored paths, and those of `leftOut`. */
  leftAlone: Set<RawPath>;
  /** Not saved, though git does not ignore it: other repositories, and what is past a limit or cannot be read. */
  leftOut: RawPath[];
  ignored: IgnoredFile[];
  /** Files and folders of the commit `head` that a sparse checkout had not brought in. */
  sparse?: RawPath[];
  head?: string;
}

export interface ScannedFile extends SavedFile {
  stamp: string;
  inode: number;
  /** Both in Unix milliseconds. The first is 0 where the file system does not record it. */
  bornAt: number;
  writtenAt: number;
}

export type Scan = Snapshot<ScannedFile>;

/** By root, the latest used last. Only files with another stamp are read again. */
const remembered = new Map<string, Scan['files']>();

export const forgetScans = (root: string): boolean => remembered.delete(root);

/** The object id of each file's bytes as they are, or of a link's text. */
function hash(store: Store, files: [RawPath, Stats][], write: boolean): Promise<string[]> {
  return withScratch(async (scratch) => {
    const paths = files.map(([path]) => path);
    await inBatches(files.entries(), async ([index, [path, stats]]) => {
      if (!stats.isSymbolicLink()) return;
      const copy = join(scratch, String(index));
      await writeFile(copy, await readlink(store.tree.pathTo(path), 'buffer'));
      paths[index] = rawPath(copy);
    });
    return store.hash(paths, { write });
  });
}

const isOursToRead = (stats: Stats): boolean => stats.uid === USER_ID && (stats.mode & 0o400) !== 0;

/** The largest of the files, as many as must go for the rest to fit. */
function overTotal(files: [RawPath, Stats][]): RawPath[] {
  let total = 0;
  return files
    .sort((a, b) => a[1].size - b[1].size)
    .flatMap(([path, { size }]) => {
      total += size;
      return total > MAX_UNTRACKED_TOTAL ? [path] : [];
    });
}

export interface ScanOptions {
  /** Put the files' contents into the store. */
  write: boolean;
  /** Paths to take even if they are ignored or crowded out by now. */
  also?: Map<RawPath, unknown>;
}

/** The files as they are now. */
export async function scan(store: Store, { write, also = new Map() }: ScanOptions): Promise<Scan> {
  const { tree } = store;
  const settledBefore = Date.now() - SETTLED_MS;
  const [{ limits, untracked, optional, ignored, leftOut }] = await Promise.all([listPaths(tree), store.create()]);
  await inBatches(also.keys(), (path) => limits.has(path) || limits.set(path, MAX_BYTES.untracked));
  const found = new Map<RawPath, Stats>();
  const sparse = new Set<RawPath>();
  const folders: Obstacles = new Map();

  const find = async (path: RawPath, limit: number): Promise<void> => {
    const obstacle = await obstacleTo(tree, path, folders);
    if (obstacle?.occupant === 'repository') leftOut.add(obstacle.path);
    const stats = obstacle ? undefined : await look(tree, path);
    if (!stats && optional.has(path)) sparse.add(obstacle?.occupant === 'nothing' ? obstacle.path : path);
    if (!stats || stats.isDirectory()) return;
    const fits = (stats.isFile() || stats.isSymbolicLink()) && stats.size <= limit;
    // This throws for a file that we may not read, such as one that a container has left.
    if (stats.isFile() && !isOursToRead(stats)) await access(tree.pathTo(path), constants.R_OK);
    if (fits) found.set(path, stats);
    else leftOut.add(path);
  };
  await inBatches(limits, ([path, limit]) => find(path, limit).catch(() => leftOut.add(path)));
  for (const path of overTotal([...found].filter(([each]) => untracked.has(each) && !also.has(each)))) {
    found.delete(path);
    leftOut.add(path);
  }

  const before = remembered.get(tree.root);
  const files: Scan['files'] = new Map();
  const settled: Scan['files'] = new Map();
  const unread: [RawPath, Stats][] = [];
  await inBatches(found, ([path, stats]) => {
    const known = before?.get(path);
    if (known?.stamp === stampOf(stats)) for (const map of [files, settled]) map.set(path, known);
    else unread.push([path, stats]);
  });
  const [oids, ignoredFiles, head] = await Promise.all([
    unread.length > 0 ? hash(store, unread, write) : [],
    noteIgnored(tree, ignored),
    sparse.size > 0 ? commitOf(tree.git, 'HEAD') : undefined,
  ]);
  await inBatches(unread.entries(), ([index, [path, stats]]) => {
    const mode = stats.isSymbolicLink() ? ('link' as const) : stats.mode & 0o777;
    const origin = { inode: stats.ino, bornAt: stats.birthtimeMs, writtenAt: stats.mtimeMs };
    const file = { oid: oids[index] as string, mode, stamp: stampOf(stats), ...origin };
    files.set(path, file);
    if (write && stats.ctimeMs < settledBefore) settled.set(path, file);
  });
  remembered.delete(tree.root);
  remembered.set(tree.root, settled);
  for (const root of [...remembered.keys()].slice(0, -REMEMBERED_TREES)) remembered.delete(root);
  const leftAlone = new Set([...ignored, ...leftOut]);
  return { files, leftAlone, leftOut: [...leftOut].sort(), ignored: ignoredFiles, sparse: [...sparse], head };
}
