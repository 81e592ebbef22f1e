import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './run.ts';

/* Files whose filter we do not run. Git compares their bytes on disk with the filtered ones, and sees a change. */

/** More would not fit on a command line. */
const MAX_ASKED = 500;
const INDEX_ENTRY = /([^\0]+)\0.*\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+).*\n?/g;

/** Those of the paths that use such a filter, each with its name. */
export async function withDisabledFilter(git: Git, paths: string[]): Promise<Map<string, string>> {
  const { disabledFilters } = git;
  if (disabledFilters.length === 0 || paths.length === 0) return new Map();
  const input = Buffer.from(paths.map((path) => `${path}\0`).join(''));
  const { stdout } = await git.run('check-attr', ['--stdin', '-z', 'filter'], { input });
  const pairs = Array.from(stdout.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g), ([, path = '', name = '']) => {
    return [path, name] as const;
  });
  return new Map(pairs.filter(([, name]) => disabledFilters.includes(name)));
}

/**
 * Those of the paths that nothing has written since git last read them. Git itself reads a file again if that was
 * within a second of the index, as after any quick commit.
 */
export async function untouched(git: Git, paths: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  if (paths.length === 0) return found;
  const env = { GIT_LITERAL_PATHSPECS: '1' };
  const { stdout } = await git.run('ls-files', ['--debug', '-z', '--', ...paths.slice(0, MAX_ASKED)], { env });
  for (const [, path = '', seconds = '', nanoseconds = '', size = ''] of stdout.matchAll(INDEX_ENTRY)) {
    const stats = await lstat(join(git.directory, path), { bigint: true }).catch(() => undefined);
    const writtenAt = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
    if (stats?.mtimeNs === writtenAt && stats.size === BigInt(size)) found.add(path);
  }
  return found;
}
