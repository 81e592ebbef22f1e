import { existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches } from '../../../../base/scheduling/batches.ts';
import { stampOf } from '../../../host/disk/files.ts';
import { commitOf } from '../../../host/git/branches.ts';
import { untouched, withDisabledFilter } from '../../../host/git/filters.ts';
import type { Git, GitOptions } from '../../../host/git/run.ts';
import { quotedPath, rawPath, readablePath, WorkTree } from '../../../host/git/work-tree.ts';
import { gitOutput } from '../../worktrees/repo.ts';

/* A task's files as a commit, without touching its index or adding an object to the repository. */

/** Past these, uncommitted files are left out. */
const MAX_FILES = 5000;
const MAX_BYTES = 8 * 1024 * 1024;
/** So that the same files always give the same commit. */
const NOBODY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'programa'],
    [`GIT_${role}_EMAIL`, 'programa@localhost'],
    [`GIT_${role}_DATE`, '@4000000000 +0000'],
  ]),
);

export interface Snapshot {
  head: string;
  /** `head` itself if nothing is uncommitted. */
  commit: string;
  tree: string;
  /** How many files. */
  uncommitted: number;
  isMerging: boolean;
  /** It changes whenever an uncommitted file does. */
  stamp: string;
}

/** Has git write objects to the first folder, and read them from all. */
export const withObjects = (own: string, ...others: string[]): GitOptions => ({
  env: {
    GIT_OBJECT_DIRECTORY: own,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: others.map((folder) => quotedPath(rawPath(folder))).join(':'),
  },
});

/** Each with its stamp. */
async function changedFiles(tree: WorkTree): Promise<Map<string, string>> {
  const entries = await tree.records('status', ['--porcelain', '--no-renames', '--untracked-files=all']);
  const edited = entries.filter((entry) => entry.startsWith(' M')).map((entry) => readablePath(entry.slice(3)));
  const unchanged = await untouched(tree.git, [...(await withDisabledFilter(tree.git, edited)).keys()]);
  const found = new Map<string, string>();
  await inBatches(entries.slice(0, MAX_FILES), async (entry) => {
    const path = entry.slice(3);
    const stats = await lstat(tree.pathTo(path)).catch(() => undefined);
    if (path.endsWith('/') || unchanged.has(readablePath(path)) || (stats?.size ?? 0) > MAX_BYTES) return;
    found.set(path, stats ? stampOf(stats) : '');
  });
  return found;
}

export interface Place {
  gitDirectory: string;
  /** The git directory that all worktrees share, and its objects. */
  common: string;
  objects: string;
  /** For the snapshot's own objects. It is emptied for each new one. */
  scratch: string;
}

export async function takeSnapshot(git: Git, place: Place, last: Snapshot | undefined): Promise<Snapshot> {
  const { gitDirectory, objects, scratch } = place;
  const files = new WorkTree(git);
  const [changed, ids] = await Promise.all([
    changedFiles(files),
    gitOutput(git, 'rev-list', ['-1', '--format=%T', 'HEAD', '--']),
  ]);
  const [, head = '', headTree = ''] = ids.split(/\s/);
  const merging = existsSync(join(gitDirectory, 'MERGE_HEAD')) ? await commitOf(git, 'MERGE_HEAD') : undefined;
  const stamp = [head, merging, ...[...changed].map(String).sort()].join('\n');
  if (stamp === last?.stamp) return last;
  await rm(scratch, { recursive: true, force: true });
  // Not with its parents, which must stay gone if the worktree has just been removed.
  await mkdir(scratch);
  const own = { head, stamp, uncommitted: changed.size, isMerging: merging !== undefined };
  if (changed.size === 0 && !merging) return { ...own, commit: head, tree: headTree };

  const index = join(scratch, 'index');
  const { atime, mtime } = await stat(join(gitDirectory, 'index'));
  await copyFile(join(gitDirectory, 'index'), index);
  // Git reads a file again if it is as new as the index.
  await utimes(index, atime, mtime);
  const env = { ...withObjects(scratch, objects).env, ...NOBODY, GIT_INDEX_FILE: index };
  const input = Buffer.from([...changed.keys()].map((path) => `${path}\0`).join(''), 'latin1');
  await files.run('update-index', ['--add', '--remove', '--replace', '-z', '--stdin'], { env, input });
  const tree = await files.run('write-tree', ['--missing-ok'], { env });
  await rm(index);
  const parents = [head, ...(merging ? [merging] : [])].flatMap((parent) => ['-p', parent]);
  return { ...own, tree, commit: await files.run('commit-tree', [...parents, '-m', 'Uncommitted', tree], { env }) };
}
