import type { Stats } from 'node:fs';
import { readlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramaError } from '../../protocol/errors.ts';
import { type RawPath, readablePath, type WorkTree } from '../git/work-tree.ts';
import { inBatches } from '../scheduling/batches.ts';
import { look, type Obstacles, obstacleTo, stampOf, withScratch } from './disk.ts';

const MB = 1024 * 1024;
const MAX_CHANGED_PATHS = 500;
const MAX_UNTRACKED_MB = 10;
/** Larger tracked files are left alone: a copy of each would fill the disk. */
const MAX_TRACKED_BYTES = { plain: 100 * MB, lfs: MB };
/** File times can be this coarse, so a newer file could change again and keep its stamp. */
const SETTLED_MS = 2000;
const REMEMBERED_TREES = 8;
const SUBMODULE_MODE = '160000';

export interface SavedFile {
  oid: string;
  /** A file's permission bits. */
  mode: number | 'link';
}

export interface Snapshot<File extends SavedFile = SavedFile> {
  files: Map<RawPath, File>;
  /** What was there but is not saved, with all below it: ignored paths, other repositories, very large files. */
  leftAlone: Set<RawPath>;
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

async function listPaths(tree: WorkTree): Promise<{ limits: Map<RawPath, number | null>; leftAlone: Set<RawPath> }> {
  const [status, index, lfs] = await Promise.all([
    tree.records('status', ['--porcelain', '--untracked-files=all', '--ignored=matching', '--no-renames']),
    tree.records('ls-files', ['--stage']),
    tree.records('ls-files', ['--', ':(attr:filter=lfs)']),
  ]);
  const changed = new Set(status.filter((record) => !record.startsWith('!')).map((record) => record.slice(3))).size;
  if (changed > MAX_CHANGED_PATHS) {
    throw new ProgramaError('limit_reached', `${changed} paths have changed, and the limit is ${MAX_CHANGED_PATHS}`);
  }
  // Null for an untracked file, whose size can stop the checkpoint.
  const limits = new Map<RawPath, number | null>();
  const leftAlone = new Set<RawPath>();
  await inBatches(status, (record) => {
    const path = record.slice(3).replace(/\/$/, '');
    if (record.startsWith('!') || record.endsWith('/')) leftAlone.add(path);
    else if (record.startsWith('?')) limits.set(path, null);
  });
  await inBatches(index, (record) => {
    const path = record.slice(record.indexOf('\t') + 1);
    if (record.startsWith(SUBMODULE_MODE)) leftAlone.add(path);
    else limits.set(path, MAX_TRACKED_BYTES.plain);
  });
  for (const path of lfs) if (limits.has(path)) limits.set(path, MAX_TRACKED_BYTES.lfs);
  return { limits, leftAlone };
}

const quoted = (path: RawPath): string =>
  `"${path.replace(/[^\w ./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"\n`;

/** The object id of each file's bytes as they are, or of a link's text. */
function hash(tree: WorkTree, files: [RawPath, Stats][], store: boolean): Promise<string[]> {
  return withScratch(async (scratch) => {
    const lines: string[] = [];
    await inBatches(files.entries(), async ([index, [path, stats]]) => {
      lines[index] = quoted(path);
      if (!stats.isSymbolicLink()) return;
      const copy = join(scratch, String(index));
      await writeFile(copy, await readlink(tree.pathTo(path), 'buffer'));
      lines[index] = quoted(Buffer.from(copy).toString('latin1'));
    });
    const args = [...(store ? ['-w'] : []), '--stdin-paths'];
    return (await tree.run('hash-object', args, { input: Buffer.from(lines.join('')) })).split('\n');
  });
}

export interface ScanOptions {
  /** Put the files' contents into the repository's objects. */
  store: boolean;
  /** Paths to take even if they are ignored by now. */
  also?: Iterable<RawPath>;
}

/** The files as they are now. Fails with `limit_reached` if they cannot be saved. */
export async function scan(tree: WorkTree, { store, also = [] }: ScanOptions): Promise<Scan> {
  const settledBefore = Date.now() - SETTLED_MS;
  const { limits, leftAlone } = await listPaths(tree);
  await inBatches(also, (path) => limits.has(path) || limits.set(path, null));
  const before = remembered.get(tree.root);
  const files: Scan['files'] = new Map();
  const settled: Scan['files'] = new Map();
  const unread: [RawPath, Stats][] = [];
  const folders: Obstacles = new Map();

  await inBatches(limits, async ([path, limit]) => {
    const obstacle = await obstacleTo(tree, path, folders);
    if (obstacle?.occupant === 'repository') leftAlone.add(obstacle.path);
    const stats = obstacle ? undefined : await look(tree, path);
    if (!stats || stats.isDirectory()) return;
    if (limit === null && stats.size > MAX_UNTRACKED_MB * MB) {
      throw new ProgramaError('limit_reached', `${readablePath(path)} is untracked and over ${MAX_UNTRACKED_MB} MB`);
    }
    const known = before?.get(path);
    if (!(stats.isFile() || stats.isSymbolicLink()) || (limit !== null && stats.size > limit)) leftAlone.add(path);
    else if (known?.stamp === stampOf(stats)) for (const map of [files, settled]) map.set(path, known);
    else unread.push([path, stats]);
  });

  const oids = unread.length > 0 ? await hash(tree, unread, store) : [];
  await inBatches(unread.entries(), ([index, [path, stats]]) => {
    const mode = stats.isSymbolicLink() ? ('link' as const) : stats.mode & 0o777;
    const origin = { inode: stats.ino, bornAt: stats.birthtimeMs, writtenAt: stats.mtimeMs };
    const file = { oid: oids[index] as string, mode, stamp: stampOf(stats), ...origin };
    files.set(path, file);
    if (store && stats.ctimeMs < settledBefore) settled.set(path, file);
  });
  remembered.delete(tree.root);
  remembered.set(tree.root, settled);
  for (const root of [...remembered.keys()].slice(0, -REMEMBERED_TREES)) remembered.delete(root);
  return { files, leftAlone };
}
