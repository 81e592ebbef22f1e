import { join } from 'node:path';
import { locateRepository } from './locate.ts';
import type { Git } from './run.ts';

/*
 * Git would look inside submodules with their configuration, which the guard has not seen. So it is told not to, and
 * we go into each with a guard of its own.
 */

const GITLINK = /(?<=^|\0)160000 \w+ 0\t([^\0]+)/g;

export interface Submodule {
  path: string;
  /** Of its work tree. */
  root: string;
  /** False if the person has told git to overlook these. */
  showsUntracked: boolean;
}

/** Those that are checked out, and whose edits git is not told to overlook. */
export async function submodulesOf(git: Git): Promise<Submodule[]> {
  const paths = Array.from(
    (await git.run('ls-files', ['--stage', '-z'])).stdout.matchAll(GITLINK),
    ([, path = '']) => path,
  );
  if (paths.length === 0) return [];
  const listing = (await git.run('config', ['--file', '.gitmodules', '--list', '-z'])).stdout;
  const declared = Array.from(listing.matchAll(/([^\n\0]+)\n([^\0]*)/g), ([, key = '', value = '']) => ({
    key,
    value,
  }));
  const submodules: Submodule[] = [];
  for (const path of paths) {
    const pathKey = declared.find(({ key, value }) => key.endsWith('.path') && value === path)?.key;
    const key = pathKey?.replace(/path$/, 'ignore') ?? '';
    const ignore =
      git.setting(key) ?? declared.find((each) => each.key === key)?.value ?? git.setting('diff.ignoresubmodules');
    const root = join(git.directory, path);
    if (ignore === 'dirty' || ignore === 'all' || (await locateRepository(root))?.root !== root) continue;
    if (root.startsWith(`${git.directory}/`)) submodules.push({ path, root, showsUntracked: ignore !== 'untracked' });
  }
  return submodules;
}
