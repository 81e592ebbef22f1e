import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isUsable } from '../../../../base/files/executables.ts';
import { matchesGlob } from '../../../../protocol/tmux/glob.ts';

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
