import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from '../paths.ts';

export function isUsable(path: string, kind: 'isFile' | 'isDirectory'): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path)[kind]();
  } catch {
    return false;
  }
}

export function findExecutable(name: string, searchPath: string, directory: string): string | undefined {
  const folders = name.includes('/') ? [''] : searchPath.split(':').filter(Boolean);
  return folders.map((folder) => resolve(directory, folder, expandHome(name))).find((path) => isUsable(path, 'isFile'));
}

/** Where this or another install of programa keeps its wrapper for an agent. */
export const isWrapperFolder = (folder: string): boolean => /\/dist\/wrappers\/[^/]+$/.test(folder);
