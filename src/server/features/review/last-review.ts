import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { withScratch } from '../../host/disk/files.ts';
import { Git } from '../../host/git/run.ts';
import { quotedPath, rawPath, WorkTree } from '../../host/git/work-tree.ts';
import { ChangeReader } from './changes.ts';
import { type Diff, withId } from './diff.ts';
import { LAST_REVIEW, withNotes } from './notes.ts';
import { splitPatch } from './parse.ts';

/*
 * The files as they were last reviewed, as a git tree. Only the objects that the repository lacks are stored, and in a
 * folder of their own, so that no push sends them.
 */

const OBJECTS = 'objects';
const borrowing = (folder: string): Record<string, string> => ({
  GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedPath(rawPath(folder)),
});

/** A file whose bytes the patch does not hold stays as in the base, so that all of it is new if it changes. */
const LACKS_BYTES = /\nBinary files |\ufffd/;

/** From the diff that was shown and not from the disk, where the agent may have written more since. */
function writeTree(tree: WorkTree, { baseCommit, patch }: Diff, objects: Record<string, string>): Promise<string> {
  return withScratch(async (scratch) => {
    const env = { ...objects, GIT_INDEX_FILE: join(scratch, 'index') };
    const base = baseCommit ? await tree.run('ls-tree', ['-z', '-r', '--full-tree', baseCommit]) : '';
    await tree.run('update-index', ['-z', '--index-info'], { env, input: Buffer.from(base, 'latin1') });
    const input = Buffer.from(
      splitPatch(patch)
        .filter((part) => !LACKS_BYTES.test(part))
        .join(''),
    );
    if (input.length > 0) await tree.run('apply', ['--whitespace=nowarn'], { env, input });
    // A partial clone does not have the contents of every file.
    return tree.run('write-tree', ['--missing-ok'], { env });
  });
}

export function saveLastReview(root: string, whole: Diff): Promise<void> {
  return withNotes(root, async (notes) => {
    const tree = await WorkTree.open(root);
    const real = resolve(root, await tree.run('rev-parse', ['--git-path', OBJECTS], { encoding: 'utf8' }));
    const own = join(notes.folder, OBJECTS);
    await notes.write(LAST_REVIEW, []);
    await rm(own, { recursive: true, force: true });
    await mkdir(own);
    const id = await writeTree(tree, whole, { GIT_OBJECT_DIRECTORY: own, ...borrowing(real) });
    const files = whole.files.map(({ path, id }): [string, string] => [path, id]);
    await notes.write(LAST_REVIEW, [{ time: Math.floor(Date.now() / 1000), tree: id, files }]);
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
