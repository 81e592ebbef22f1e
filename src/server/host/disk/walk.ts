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
import { dirname, resolve } from 'node:path';
import { errnoOf } from '../../../protocol/errors.ts';
import { BUILD_FOLDERS, foldersOf } from './files.ts';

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

/** With `parts`, only those paths below the root count. */
export function measureTree(root: string, timeLimitMs: number, mountTable = MOUNT_TABLE, parts?: string[]): Measure {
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

  for (const path of parts?.map((part) => rawPath(resolve(root, part))) ?? [top]) attempt(path, false);
  return result;
}

/** One that fails does not stop the others, and its error is thrown after them. */
function tryEach(names: string[], work: (name: string) => void): void {
  let failure: unknown;
  for (const name of names) {
    try {
      work(name);
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
}

/** Deletes at and below one folder. It throws if there is something that it may not or cannot remove. */
class Remover {
  freed = 0;
  readonly top: string;
  private readonly isMount: (path: string, stats: Stats) => boolean;

  constructor(root: string, mountTable: string) {
    if (realpathSync(root) !== root || root === '/') throw new Error(`${root} is not a plain folder`);
    this.top = rawPath(root);
    this.isMount = mountTest(root, mountPoints(this.top, mountTable));
  }

  /** Undefined if nothing is there. */
  look(path: string): Stats | undefined {
    const stats = lstatSync(bytesOf(path), { throwIfNoEntry: false });
    if (stats && this.isMount(path, stats)) throw new Error(`${bytesOf(path)} is a mounted volume`);
    return stats;
  }

  remove(path: string, keepsFolder = false): void {
    for (let pass = 1; ; pass++) {
      try {
        this.removeOnce(path, keepsFolder);
        return;
      } catch (error) {
        if (pass === REMOVAL_PASSES || !['ENOTEMPTY', 'ENOENT'].includes(errnoOf(error) ?? '')) throw error;
      }
    }
  }

  private removeOnce(path: string, keepsFolder: boolean): void {
    const stats = this.look(path);
    if (!stats) return;
    if (stats.isDirectory()) {
      // Some tools make their folders read-only.
      if ((stats.mode & 0o700) !== 0o700) chmodSync(bytesOf(path), stats.mode | 0o700);
      // A kept folder that could not be emptied keeps its record, so that it is tried again.
      const names = namesIn(path);
      const removeAll = (some: string[]): void => tryEach(some, (name) => this.removeOnce(`${path}/${name}`, false));
      removeAll(names.filter((name) => name !== 'record.json'));
      removeAll(names.filter((name) => name === 'record.json'));
      if (keepsFolder) return;
      rmdirSync(bytesOf(path));
    } else {
      unlinkSync(bytesOf(path));
    }
    if (stats.isDirectory() || stats.nlink === 1) this.freed += stats.blocks * BLOCK_BYTES;
  }
}

/** Returns the bytes freed. */
export function removeTree(root: string, keepsRoot: boolean, mountTable = MOUNT_TABLE): number {
  const remover = new Remover(root, mountTable);
  remover.remove(remover.top, keepsRoot);
  return remover.freed;
}

export interface Pruned {
  freedBytes: number;
  /** Nothing but folders is left. */
  isEmpty: boolean;
}

const holdsFile = (folder: string): boolean =>
  namesIn(folder).some(
    (name) => !lstatSync(bytesOf(`${folder}/${name}`)).isDirectory() || holdsFile(`${folder}/${name}`),
  );

/**
 * Deletes the named folders, which end in a slash, and the named files unless they have changed since that time. A folder
 * that this empties goes too.
 */
export function pruneTree(root: string, names: string[], since: number): Pruned {
  const remover = new Remover(root, MOUNT_TABLE);
  const doomed = new Set(names);
  const onTheWay = new Set(names.flatMap(foldersOf));

  const pruneIn = (folder: string): void =>
    tryEach(namesIn(`${remover.top}/${folder}`), (name) => prune(folder + name));

  function prune(name: string): void {
    const path = `${remover.top}/${name}`;
    const stats = remover.look(path);
    if (!stats?.isDirectory()) {
      if (stats && doomed.has(name) && stats.mtimeMs < since) remover.remove(path);
    } else if (doomed.has(`${name}/`)) remover.remove(path);
    else if (onTheWay.has(name)) {
      pruneIn(`${name}/`);
      if (namesIn(path).length === 0) rmdirSync(bytesOf(path));
    }
  }

  try {
    pruneIn('');
    return { freedBytes: remover.freed, isEmpty: !holdsFile(remover.top) };
  } catch {
    // Such as what a container wrote as root. It stays with what is kept.
    return { freedBytes: remover.freed, isEmpty: false };
  }
}
