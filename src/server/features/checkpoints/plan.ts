import { readdir } from 'node:fs/promises';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { isWithin, obstacleTo, occupantOf } from '../../host/disk/files.ts';
import { type RawPath, readablePath, type WorkTree } from '../../host/git/work-tree.ts';
import type { Stored } from './format.ts';
import { identityOf, mayBeMoved } from './ignored.ts';
import type { Scan, ScannedFile } from './scan.ts';

export interface Changes {
  restored: RawPath[];
  deleted: RawPath[];
  /** They differ from the checkpoint, but could only be put back at the cost of something that is not saved. */
  skipped: RawPath[];
}

const folded = (path: RawPath): string => readablePath(path).normalize().toLowerCase();

/** A folder and those in it, innermost first. Undefined if any holds a file that stays. */
export async function emptiedFolders(
  tree: WorkTree,
  folder: RawPath,
  going: Set<RawPath>,
): Promise<RawPath[] | undefined> {
  const folders: RawPath[] = [];
  for (const name of await readdir(tree.pathTo(folder), 'latin1')) {
    const path = `${folder}/${name}`;
    if (going.has(path)) continue;
    const inner = (await occupantOf(tree, path)) === 'folder' && (await emptiedFolders(tree, path, going));
    if (!inner) return undefined;
    folders.push(...inner);
  }
  return [...folders, folder];
}

/** Whether a file that is not there now can be made, once the files in `going` are gone. */
async function hasRoom(tree: WorkTree, path: RawPath, going: Set<RawPath>): Promise<boolean> {
  const obstacle = await obstacleTo(tree, path);
  if (obstacle) return obstacle.occupant === 'nothing' || going.has(obstacle.path);
  const occupant = await occupantOf(tree, path);
  return occupant === 'nothing' || (occupant === 'folder' && !!(await emptiedFolders(tree, path, going)));
}

/**
 * Whether a file is older than the checkpoint without being one of its files: it was ignored then, or somewhere else.
 * A move from another volume makes a new file, which may reuse an inode, and only its time of writing shows its age.
 */
function wasMovedIn({ inode, bornAt, writtenAt }: ScannedFile, { time, inodes }: Stored): boolean {
  if (bornAt < time && inodes.has(inode)) return false;
  return Math.min(bornAt || writtenAt, writtenAt) < time;
}

/** What it takes to get from the files now to those of a checkpoint. Only files that `now` has saved are given up. */
export async function planRevert(tree: WorkTree, now: Scan, target: Stored): Promise<Changes> {
  const contents = new Set(Array.from(target.files.values(), ({ oid }) => oid));
  const isOnlyCopy = (file: ScannedFile): boolean => !contents.has(file.oid) && wasMovedIn(file, target);
  const restored: RawPath[] = [];
  // What the turn has made that is too large to save. It could not be brought back.
  const skipped = now.leftOut.filter((path) => !target.files.has(path) && !isWithin(target.leftAlone, path));
  const going = new Set<RawPath>();
  await inBatches(now.files, ([path, file]) => {
    if (target.files.has(path) || isWithin(target.leftAlone, path)) return;
    if (isOnlyCopy(file)) skipped.push(path);
    else going.add(path);
  });
  const present = new Set(now.ignored.map(({ identity }) => identity));
  await inBatches(now.files.values(), ({ inode, bornAt }) => bornAt > 0 && present.add(identityOf(inode, bornAt)));
  const novel = [...going].filter((path) => !contents.has(now.files.get(path)?.oid ?? ''));
  for (const path of await mayBeMoved(tree, target.ignored, present, novel)) if (going.delete(path)) skipped.push(path);
  // Where the file system ignores case, a renamed file answers to its old name too, and is the only copy.
  const goingByStamp = new Map([...going].map((path) => [now.files.get(path)?.stamp, path]));
  await inBatches(target.files, async ([path, { oid, mode }]) => {
    const current = now.files.get(path);
    const alias = goingByStamp.get(current?.stamp);
    if (alias && folded(alias) === folded(path)) going.delete(alias);
    if (current?.oid === oid && current.mode === mode) return;
    const isFree = current ? !isOnlyCopy(current) : await hasRoom(tree, path, going);
    (isFree ? restored : skipped).push(path);
  });
  return { restored: restored.sort(), deleted: [...going].sort(), skipped: skipped.sort() };
}
