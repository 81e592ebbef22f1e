import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isUsable } from '../../base/files/executables.ts';
import { errnoOf } from '../../protocol/errors.ts';
import { matchesGlob } from '../../protocol/tmux/glob.ts';
import { readInput } from '../caller.ts';
import { callerPath } from './values.ts';

const REASONS: Record<string, string> = {
  EACCES: 'Permission denied',
  EISDIR: 'Is a directory',
  ENOENT: 'No such file or directory',
  ENOSPC: 'No space left on device',
  ENOTDIR: 'Not a directory',
};

/** Uses a file of the caller's, and fails in tmux's words. */
export function withFile<Result>(path: string, use: (file: string) => Result): Result {
  try {
    return use(callerPath(path));
  } catch (error) {
    const reason = REASONS[errnoOf(error) ?? ''];
    throw reason ? new Error(`${reason}: ${callerPath(path)}`) : error;
  }
}

/** `-` is stdin. */
export const readFileOrInput = async (path: string): Promise<Buffer> =>
  path === '-' ? readInput() : withFile(path, (file) => readFileSync(file));

/** The paths that an absolute glob matches, in order. */
export function filesMatching(pattern: string): string[] {
  if (existsSync(pattern)) return [pattern];
  const glob = basename(pattern);
  const matches = (name: string): boolean => matchesGlob(glob, name) && (glob.startsWith('.') || !name.startsWith('.'));
  return filesMatching(dirname(pattern))
    .filter((folder) => isUsable(folder, 'isDirectory'))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter(matches)
        .sort()
        .map((name) => join(folder, name)),
    );
}
