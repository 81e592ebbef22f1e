import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ProgramaError } from '../../../protocol/errors.ts';
import { foldersOf, look, obstacleTo, occupantOf, stampOf, withScratch } from '../../host/disk/files.ts';
import { asInput, type RawPath, readablePath, type WorkTree } from '../../host/git/work-tree.ts';
import { type Changes, emptiedFolders } from './plan.ts';
import type { SavedFile, Scan, Snapshot } from './scan.ts';
import type { Store } from './store.ts';

const MAX_HEADER_BYTES = 128;

interface Wanted extends SavedFile {
  path: RawPath;
  read(): AsyncIterable<Buffer> | Buffer;
}

/** Has git copy out all contents before any file changes, so that a damaged checkpoint changes none. */
async function unpack(tree: WorkTree, target: Snapshot, paths: RawPath[], outputFile: string): Promise<Wanted[]> {
  const files = paths.map((path) => ({ path, ...(target.files.get(path) as SavedFile) }));
  const input = asInput(files.map(({ oid }) => oid));
  await tree.run('cat-file', ['--batch'], { input, outputFile });
  const handle = await open(outputFile);
  try {
    const wanted: Wanted[] = [];
    let position = 0;
    for (const file of files) {
      const head = (await handle.read(Buffer.alloc(MAX_HEADER_BYTES), { position })).buffer.toString('latin1');
      const [header, size] = /^\w+ blob (\d+)\n/.exec(head) ?? [];
      if (!header) throw new ProgramaError('unavailable', `the checkpoint has lost ${readablePath(file.path)}`);
      const start = position + header.length;
      const end = start + Number(size) - 1;
      wanted.push({
        ...file,
        read: () => (end < start ? Buffer.alloc(0) : createReadStream(outputFile, { start, end })),
      });
      position = end + 2;
    }
    if ((await handle.stat()).size !== position)
      throw new ProgramaError('unavailable', 'could not read the checkpoint');
    return wanted;
  } finally {
    await handle.close();
  }
}

/** Looked at again just before each change, since a program may have written since the files were saved. */
async function isAsSaved(tree: WorkTree, now: Scan, path: RawPath): Promise<boolean> {
  if (await obstacleTo(tree, path)) return false;
  const stats = await look(tree, path);
  return (stats && stampOf(stats)) === now.files.get(path)?.stamp;
}

async function makeRoom(tree: WorkTree, path: RawPath): Promise<void> {
  for (let obstacle = await obstacleTo(tree, path); obstacle; obstacle = await obstacleTo(tree, path)) {
    // This fails if anything is there.
    await mkdir(tree.pathTo(obstacle.path));
  }
  if ((await occupantOf(tree, path)) !== 'folder') return;
  for (const folder of (await emptiedFolders(tree, path, new Set())) ?? []) await rmdir(tree.pathTo(folder));
}

/** A new file takes the name, so nothing is written through a link of either kind, and none is left half written. */
async function restore(tree: WorkTree, now: Scan, { path, mode, read }: Wanted): Promise<boolean> {
  await makeRoom(tree, path);
  const draft = tree.pathTo(`${path.slice(0, path.lastIndexOf('/') + 1)}.programa-${randomBytes(8).toString('hex')}`);
  try {
    if (mode === 'link') await symlink(await buffer(read() as AsyncIterable<Buffer>), draft);
    else {
      const handle = await open(draft, 'wx', 0o600);
      await writeFile(handle, read())
        .then(() => handle.chmod(mode))
        .finally(() => handle.close());
    }
    if (!(await isAsSaved(tree, now, path))) return false;
    await rename(draft, tree.pathTo(path));
    return true;
  } finally {
    await rm(draft, { force: true });
  }
}

async function remove(tree: WorkTree, now: Scan, path: RawPath): Promise<boolean> {
  if (!(await isAsSaved(tree, now, path))) return false;
  await unlink(tree.pathTo(path));
  return true;
}

async function removeEmptyFolders(tree: WorkTree, deleted: RawPath[]): Promise<void> {
  for (const folder of [...new Set(deleted.flatMap(foldersOf))].sort().reverse()) {
    if (!(await obstacleTo(tree, folder))) await rmdir(tree.pathTo(folder)).catch(() => {});
  }
}

/** Carries out a plan, and says what was done. A file that cannot be changed is skipped, and stops no other. */
export function applyRevert({ tree, own }: Store, now: Scan, target: Snapshot, plan: Changes): Promise<Changes> {
  return withScratch(async (scratch) => {
    const wanted = await unpack(own, target, plan.restored, join(scratch, 'contents'));
    const done: Changes = { restored: [], deleted: [], skipped: [...plan.skipped] };
    const note = async (list: RawPath[], path: RawPath, change: Promise<boolean>): Promise<unknown> =>
      ((await change.catch(() => false)) ? list : done.skipped).push(path);
    for (const path of plan.deleted) await note(done.deleted, path, remove(tree, now, path));
    for (const file of wanted) await note(done.restored, file.path, restore(tree, now, file));
    await removeEmptyFolders(tree, done.deleted);
    return done;
  });
}
