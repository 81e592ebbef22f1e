import { homedir } from 'node:os';
import { join, relative } from 'node:path';

/** A file of the installed package. Every bundle lies directly in `dist`. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, '..', ...parts);
}

export function expandHome(path: string): string {
  return path === '~' || path.startsWith('~/') ? join(homedir(), path.slice(1)) : path;
}

export function abbreviateHome(path: string, home = homedir()): string {
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** It is that folder, or lies below it. */
export const isWithin = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

export function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    // It has been deleted.
    return '~';
  }
}
