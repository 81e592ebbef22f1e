import { createHash } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { buildFolderOf, look } from '../../host/disk/files.ts';
import type { RawPath, WorkTree } from '../../host/git/work-tree.ts';

/*
 * An ignored file is not saved, but a turn can move it to a name that is not ignored, and then save it anew as editors
 * do. It then looks like a file that the turn made, so a checkpoint notes enough to see that it has gone.
 */

const MAX_LOOKS = 1000;
const DIGEST_BYTES = 16 * 1024;
const DIGEST_LENGTH = 8;
/** These come and go by themselves. */
const DISPOSABLE = /(\.(log|pyc|o|sw[a-p]|tmp|pid|lock|tsbuildinfo|DS_Store)|-(wal|shm|journal)|~)$/;

export interface IgnoredFile {
  path: RawPath;
  identity: string;
  /** Of its first `length` bytes. Too short to give them away. */
  digest: string | undefined;
  length: number;
}

/** A rename keeps it. The inode alone would not do, as a new file may get one that was just freed. */
export const identityOf = (inode: number, bornAt: number): string => `${inode} ${bornAt}`;

async function digestOf(tree: WorkTree, path: RawPath, length: number): Promise<string | undefined> {
  try {
    const handle = await open(tree.pathTo(path), constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const { buffer } = await handle.read(Buffer.alloc(length)).finally(() => handle.close());
    return createHash('sha256').update(buffer).digest('hex').slice(0, DIGEST_LENGTH);
  } catch {
    return undefined;
  }
}

/** The files at and below the ignored paths, the shallowest first, but for what a build makes. */
export async function noteIgnored(tree: WorkTree, paths: RawPath[]): Promise<IgnoredFile[]> {
  const files: IgnoredFile[] = [];
  const note = async (path: RawPath, { ino, birthtimeMs, size }: Stats): Promise<void> => {
    const length = Math.min(size, DIGEST_BYTES);
    files.push({ path, identity: identityOf(ino, birthtimeMs), digest: await digestOf(tree, path, length), length });
  };
  for (let level = paths, room = MAX_LOOKS; level.length > 0 && room > 0; ) {
    const wanted = level.filter((path) => !DISPOSABLE.test(path) && !buildFolderOf(`${path}/`)).slice(0, room);
    const below: RawPath[][] = [];
    await inBatches(wanted, async (path) => {
      const stats = await look(tree, path).catch(() => undefined);
      if (stats?.isFile() && stats.size > 0) await note(path, stats);
      if (!stats?.isDirectory()) return;
      const names = await readdir(tree.pathTo(path), 'latin1').catch((): string[] => []);
      if (!names.includes('.git')) below.push(names.slice(0, room).map((name) => `${path}/${name}`));
    });
    room -= wanted.length;
    level = below.flat();
  }
  return files;
}

/**
 * Those of the new files that may be an ignored file under another name. If one has gone, and no file is known to be
 * it, any of them may.
 */
export async function mayBeMoved(
  tree: WorkTree,
  ignored: IgnoredFile[],
  present: Set<string>,
  newFiles: RawPath[],
): Promise<RawPath[]> {
  const found: RawPath[] = [];
  for (const { path, identity, digest, length } of ignored) {
    if (present.has(identity) || (await look(tree, path).catch(() => true))) continue;
    const before = found.length;
    await inBatches(newFiles, async (file) => digest === (await digestOf(tree, file, length)) && found.push(file));
    if (!digest || found.length === before) return newFiles;
  }
  return found;
}
