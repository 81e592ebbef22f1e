import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A new version of a file is written here in full, before it takes the file's place. */
export const draftOf = (path: string): string => `${path}.new`;

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

/**
 * For a file that will be replaced again within seconds. Renaming over a file makes ext4 write the new one to the disk
 * at once, which would wear it for nothing. Between the two steps, `wholeVersionOf` finds the draft.
 */
export function swapIn(path: string): void {
  rmSync(path, { force: true });
  renameSync(draftOf(path), path);
}

/** The file outlasts the process as soon as this returns, but not yet a power cut. */
export function writeNow(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), PRIVATE_FOLDER);
  try {
    writeFileSync(draftOf(path), content, { mode: PRIVATE_FILE });
  } catch (error) {
    rmSync(draftOf(path), { force: true });
    throw error;
  }
  swapIn(path);
}

export const wholeVersionOf = (path: string): string | undefined => [path, draftOf(path)].find(existsSync);

/** Moves a file that cannot be used out of the way of new ones. Returns where it now is. */
export function setAside(path: string): string {
  const aside = `${path}.unreadable-${Date.now()}`;
  renameSync(path, aside);
  return aside;
}

/** For a server that has programs to take over, whatever the disk does. */
export function trySetAside(path: string): string {
  try {
    return setAside(path);
  } catch {
    // Then nothing can be written in its place either.
    return path;
  }
}
