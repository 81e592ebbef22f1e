import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf } from '../../../protocol/errors.ts';

/** Something is there already, or the original has gone or is not ours to read. */
const PASSED_OVER = ['EEXIST', 'ENOTDIR', 'ENOENT', 'EACCES'];

function attempt(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!PASSED_OVER.includes(errnoOf(error) ?? '')) throw error;
  }
}

function copy(from: string, to: string): void {
  const stats = lstatSync(from);
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else if (stats.isFile()) {
    copyFileSync(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    // Else a build would take its old output for new.
    utimesSync(to, stats.atime, stats.mtime);
  } else if (stats.isDirectory()) {
    attempt(() => mkdirSync(to));
    if (!lstatSync(to).isDirectory()) return;
    for (const name of readdirSync(from)) attempt(() => copy(join(from, name), join(to, name)));
  }
}

/** Copies files and folders, by reflink where there is one. It overwrites nothing, and writes through no link. It blocks. */
export function copyParts(source: string, target: string, names: string[]): void {
  for (const name of names.map((each) => each.replace(/\/$/, ''))) {
    attempt(() => {
      let folder = target;
      for (const part of dirname(name).split('/')) {
        folder = join(folder, part);
        attempt(() => mkdirSync(folder));
        if (realpathSync(folder) !== folder) return;
      }
      copy(join(source, name), join(target, name));
    });
  }
}
