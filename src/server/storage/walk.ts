import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { errnoOf } from '../../protocol/errors.ts';
import { BUILD_FOLDERS } from './build-folders.ts';

/*
 * Walks over a folder, which follow no link and cross no mount. They block, so only `walker.ts` runs them.
 * Inside, a path has one character for each byte, since a file's name need not be UTF-8.
 */

export interface Measure {
  bytes: number;
  /** Time ran out, or something could not be read. */
  isPartial: boolean;
  /** It is a mount point, or has one below it. */
  hasMount: boolean;
  /** Of the newest file, in milliseconds. */
  changedAt: number;
  /** The bytes of each outermost build folder, by its path from the root. */
  buildFolders: Record<string, number>;
}

const BLOCK_BYTES = 512;
const MOUNT_TABLE = '/proc/self/mountinfo';
/** A program that still runs there may add files behind us. */
const REMOVAL_PASSES = 3;

const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1');
const rawPath = (path: string): string => Buffer.from(path).toString('latin1');
const namesIn = (folder: string): string[] => readdirSync(bytesOf(folder), 'latin1');

/** Those at or below a folder. A bind mount can have the device number of what surrounds it, and shows only here. */
function mountPoints(top: string, table: string): string[] {
  const lines = existsSync(table) ? readFileSync(table, 'latin1').split('\n') : [];
  const character = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  const points = lines.map((line) => line.split(' ')[4]?.replace(/\\([0-7]{3})/g, character) ?? '');
  return points.filter((point) => `${point}/`.startsWith(`${top}/`));
}

function mountTest(root: string, points: string[]): (path: string, stats: Stats) => boolean {
  const device = lstatSync(dirname(root)).dev;
  // On overlayfs, a file reports the device of its layer.
  return (path, stats) => points.includes(path) || (stats.isDirectory() && stats.dev !== device);
}

export function measureTree(root: string, timeLimitMs: number, mountTable = MOUNT_TABLE): Measure {
  const top = rawPath(root);
  const points = mountPoints(top, mountTable);
  const result: Measure = { bytes: 0, isPartial: false, hasMount: points.length > 0, changedAt: 0, buildFolders: {} };
  const isMount = mountTest(root, points);
  const deadline = performance.now() + timeLimitMs;
  const linked = new Set<number>();

  function visit(path: string, isInBuild: boolean): void {
    const stats = lstatSync(bytesOf(path));
    if (isMount(path, stats)) {
      result.hasMount = true;
      if (path !== top) return;
    }
    result.changedAt = Math.max(result.changedAt, stats.mtimeMs);
    if (stats.nlink > 1 && linked.has(stats.ino) && !stats.isDirectory()) return;
    if (stats.nlink > 1) linked.add(stats.ino);
    result.bytes += stats.blocks * BLOCK_BYTES;
    for (const name of stats.isDirectory() ? namesIn(path) : []) {
      if (performance.now() > deadline) throw new Error('out of time');
      const before = result.bytes;
      const isBuild = !isInBuild && BUILD_FOLDERS.has(name);
      attempt(`${path}/${name}`, isInBuild || isBuild);
      if (!isBuild) continue;
      result.buildFolders[bytesOf(`${path}/${name}`.slice(top.length + 1)).toString()] = result.bytes - before;
    }
  }

  function attempt(path: string, isInBuild: boolean): void {
    try {
      visit(path, isInBuild);
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT') result.isPartial = true;
    }
  }

  attempt(top, false);
  return result;
}

/** Returns the bytes freed. It throws at the first thing that it may not or cannot remove. */
export function removeTree(root: string, keepsRoot: boolean, mountTable = MOUNT_TABLE): number {
  if (realpathSync(root) !== root || root === '/') throw new Error(`${root} is not a plain folder`);
  const top = rawPath(root);
  const isMount = mountTest(root, mountPoints(top, mountTable));
  let freed = 0;

  function remove(path: string): void {
    const stats = lstatSync(bytesOf(path), { throwIfNoEntry: false });
    if (!stats) return;
    if (isMount(path, stats)) throw new Error(`${bytesOf(path)} is a mounted volume`);
    if (stats.isDirectory()) {
      // Some tools make their folders read-only.
      if ((stats.mode & 0o700) !== 0o700) chmodSync(bytesOf(path), stats.mode | 0o700);
      // A worktree that could not be emptied stays one, so that it can be removed later.
      const names = namesIn(path).sort((a, b) => Number(a === '.git') - Number(b === '.git'));
      for (const name of names) remove(`${path}/${name}`);
      if (path === top && keepsRoot) return;
      rmdirSync(bytesOf(path));
    } else {
      unlinkSync(bytesOf(path));
    }
    if (stats.isDirectory() || stats.nlink === 1) freed += stats.blocks * BLOCK_BYTES;
  }

  for (let pass = 1; ; pass++) {
    try {
      remove(top);
      return freed;
    } catch (error) {
      if (pass === REMOVAL_PASSES || !['ENOTEMPTY', 'ENOENT'].includes(errnoOf(error) ?? '')) throw error;
    }
  }
}
