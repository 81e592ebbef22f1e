import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/* What can be learnt of a repository from its files, without the cost of starting git. */

export interface RepositoryPaths {
  /** Of the work tree. */
  root: string;
  gitDirectory: string;
}

const MAX_POINTER_BYTES = 8192;
export const SHORT_ID_LENGTH = 7;

/** Undefined for anything but a small, plain file: reading a pipe would never end. */
async function readPointer(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MAX_POINTER_BYTES ? (await readFile(path, 'utf8')).trim() : undefined;
  } catch {
    return undefined;
  }
}

async function repositoryAt(root: string): Promise<RepositoryPaths | undefined> {
  const dotGit = join(root, '.git');
  const stats = await stat(dotGit).catch(() => undefined);
  if (!stats) return undefined;
  // In a linked work tree or a submodule, it is a file that points at the directory.
  const target = stats.isDirectory() ? dotGit : /^gitdir: (.+)$/.exec((await readPointer(dotGit)) ?? '')?.[1];
  const gitDirectory = target && resolve(root, target);
  return gitDirectory && (await readPointer(join(gitDirectory, 'HEAD'))) ? { root, gitDirectory } : undefined;
}

export async function locateRepository(directory: string): Promise<RepositoryPaths | undefined> {
  let folder = await realpath(directory).catch(() => undefined);
  while (folder) {
    const paths = await repositoryAt(folder);
    if (paths) return paths;
    folder = folder === '/' ? undefined : dirname(folder);
  }
  return undefined;
}

/** The branch, or a detached HEAD's short id. Undefined where only git can tell, as when refs are kept in a reftable. */
export async function readHead({ gitDirectory }: RepositoryPaths): Promise<string | undefined> {
  const head = (await readPointer(join(gitDirectory, 'HEAD'))) ?? '';
  return /^[0-9a-f]{40,64}$/.test(head)
    ? head.slice(0, SHORT_ID_LENGTH)
    : /^ref: refs\/heads\/([^.].*)$/.exec(head)?.[1];
}
