import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { inBatches } from '../../../base/scheduling/batches.ts';
import type { DiffFile } from '../../../protocol/review.ts';
import { look, type Obstacles, obstacleTo, withScratch } from '../../host/disk/files.ts';
import { Git } from '../../host/git/run.ts';
import { quotedPath, type RawPath, rawPath, WorkTree } from '../../host/git/work-tree.ts';
import { ChangeReader, MAX_FILE_BYTES } from './changes.ts';
import { type Diff, withId } from './diff.ts';
import { LAST_REVIEW, withNotes } from './notes.ts';

/*
 * The files as they were last reviewed, as a git tree. Only the objects that the repository lacks are stored, and in a
 * folder of their own, so that no push sends them.
 */

const OBJECTS = 'objects';
const borrowing = (folder: string): Record<string, string> => ({
  GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedPath(rawPath(folder)),
});

/** Those that are still as they were shown. One that was written since has not been reviewed. */
async function asShown(tree: WorkTree, files: DiffFile[], readAt: number): Promise<DiffFile[]> {
  const kept: DiffFile[] = [];
  const known: Obstacles = new Map();
  await inBatches(files, async (file) => {
    const path = rawPath(file.path);
    const obstacle = await obstacleTo(tree, path, known);
    if (obstacle && obstacle.occupant !== 'nothing') return;
    const stats = await look(tree, path);
    const isSame = stats && !stats.isDirectory() && stats.size <= MAX_FILE_BYTES && stats.ctimeMs <= readAt;
    if (file.status === 'deleted' ? !stats : isSame) kept.push(file);
  });
  return kept;
}

/** The base's tree, with these files as they are on disk. */
function writeTree(
  tree: WorkTree,
  base: string[],
  files: DiffFile[],
  objects: Record<string, string>,
): Promise<string> {
  const joined = (records: RawPath[]): Buffer => Buffer.from(records.map((each) => `${each}\0`).join(''), 'latin1');
  const paths = files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path)).map(rawPath);
  return withScratch(async (scratch) => {
    const env = { ...objects, GIT_INDEX_FILE: join(scratch, 'index') };
    await tree.run('update-index', ['-z', '--index-info'], { env, input: joined(base) });
    await tree.run('update-index', ['-z', '--add', '--remove', '--replace', '--stdin'], { env, input: joined(paths) });
    // A partial clone does not have the contents of every file.
    return tree.run('write-tree', ['--missing-ok'], { env });
  });
}

export function saveLastReview(root: string, whole: Diff): Promise<void> {
  return withNotes(root, async (notes) => {
    const tree = await WorkTree.open(root);
    const [base, real] = await Promise.all([
      whole.baseCommit ? tree.records('ls-tree', ['-r', '--full-tree', whole.baseCommit]) : [],
      tree.run('rev-parse', ['--git-path', OBJECTS], { encoding: 'utf8' }),
    ]);
    const own = join(notes.folder, OBJECTS);
    await notes.write(LAST_REVIEW, []);
    await rm(own, { recursive: true, force: true });
    await mkdir(own);
    const objects = { GIT_OBJECT_DIRECTORY: own, ...borrowing(resolve(root, real)) };
    // The agent may write while git reads, so the files are looked at again afterwards.
    for (let files = await asShown(tree, whole.files, whole.readAt); ; ) {
      const id = await writeTree(tree, base, files, objects);
      const { length } = files;
      files = await asShown(tree, files, whole.readAt);
      if (files.length < length) continue;
      const ids = whole.files.map(({ path, id }): [string, string] => [path, id]);
      return notes.write(LAST_REVIEW, [{ time: Math.floor(Date.now() / 1000), tree: id, files: ids }]);
    }
  });
}

/** Before the first review, or once git has collected the base of the last, all of the task is new. */
export function readSinceLastReview(root: string, whole: Diff): Promise<Diff> {
  return withNotes(root, async (notes) => {
    const [last] = await notes.read(LAST_REVIEW);
    const git = await Git.open(root, borrowing(join(notes.folder, OBJECTS)));
    const reader = new ChangeReader({ isAsked: false });
    const changed = last && (await reader.read(git, last.tree).catch(() => undefined));
    if (!last || !changed) return { ...whole, mode: 'new' };
    // What came with the base, when that was merged in, is in the task's diff neither then nor now.
    const [before, now] = [new Map(last.files), new Map(whole.files.map(({ path, id }) => [path, id]))];
    const files = changed.filter(({ path }) => before.get(path) !== now.get(path));
    return { ...whole, ...withId(files), mode: 'new', since: last.time, omission: reader.omission };
  });
}
