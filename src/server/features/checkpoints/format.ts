import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { withScratch } from '../../host/disk/files.ts';
import { asInput, type RawPath, type WorkTree } from '../../host/git/work-tree.ts';
import type { SavedFile, Scan, Snapshot } from './scan.ts';
import type { Store } from './store.ts';

/* A checkpoint is a commit without parents. Its tree has the files, and its message what a tree cannot hold. */

const REFS = 'refs/programa/checkpoints';
const REF = /^refs\/programa\/checkpoints\/([\w-]+)\/([\w-]+)\/(\w+)\/(\d+)-(turn|before_revert|before_undo)$/;
const VERSION = 2;
const READABLE = /^\{"version":[12],/;
const LINK_MODE = '120000';
export const UNSAFE_PATH = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;
const IDENTITY = {
  GIT_AUTHOR_NAME: 'programa',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'programa',
  GIT_COMMITTER_EMAIL: '',
};

export interface Owner {
  workspaceId: string;
  surfaceId: string;
}

export interface Checkpoint extends Owner {
  ref: string;
  commit: string;
  /** When it was made, in Unix milliseconds. It is also its id. */
  time: number;
  kind: 'turn' | 'before_revert' | 'before_undo';
  /** Of the work tree's root. One work tree's files are no use to another. */
  treeKey: string;
}

export interface Stored extends Snapshot {
  time: number;
  /** Of its files. They tell one that was renamed since from one that was moved in. */
  inodes: Set<number>;
}

/** Version 1 lacks the optional fields. */
interface Manifest extends Partial<Pick<Snapshot, 'leftOut' | 'ignored' | 'sparse' | 'head'>> {
  version: number;
  usualMode: number;
  otherModes: [RawPath, number][];
  leftAlone: RawPath[];
  inodes: number[];
}

export const keyOf = (root: string): string => createHash('sha256').update(root).digest('hex').slice(0, 12);

/** All in the repository, newest first. */
export async function listCheckpoints(tree: WorkTree): Promise<Checkpoint[]> {
  const lines = (await tree.run('for-each-ref', ['--format=%(objectname) %(refname)', REFS])).split('\n');
  const checkpoints = lines.flatMap((line) => {
    const [commit = '', ref = ''] = line.split(' ');
    const [, workspaceId, surfaceId, treeKey, time, kind] = REF.exec(ref) ?? [];
    if (!workspaceId || !surfaceId || !treeKey) return [];
    return [{ ref, commit, workspaceId, surfaceId, treeKey, time: Number(time), kind: kind as Checkpoint['kind'] }];
  });
  return checkpoints.sort((a, b) => b.time - a.time);
}

export async function deleteCheckpoints(tree: WorkTree, checkpoints: Checkpoint[]): Promise<void> {
  const input = asInput(checkpoints.map(({ ref }) => `delete ${ref}`));
  await tree.run('update-ref', ['--no-deref', '--stdin'], { input });
}

function manifestOf({ files, leftAlone, ...notes }: Scan): Manifest {
  const counts = new Map<number, number>();
  for (const { mode } of files.values()) if (mode !== 'link') counts.set(mode, (counts.get(mode) ?? 0) + 1);
  const usualMode = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0o644;
  const otherModes: Manifest['otherModes'] = [];
  for (const [path, { mode }] of files) if (mode !== 'link' && mode !== usualMode) otherModes.push([path, mode]);
  const inodes = Array.from(files.values(), ({ inode }) => inode);
  return { version: VERSION, usualMode, otherModes, leftAlone: [...leftAlone], inodes, ...notes };
}

function gitModeOf({ mode }: SavedFile): string {
  if (mode === 'link') return LINK_MODE;
  return mode & 0o100 ? '100755' : '100644';
}

export function writeTree(store: Store, { files }: Snapshot): Promise<string> {
  const tree = store.own;
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const entries: string[] = [];
    await inBatches(files, ([path, file]) => entries.push(`${gitModeOf(file)} ${file.oid}\t${path}\0`));
    await tree.run('update-index', ['-z', '--index-info'], { env, input: Buffer.from(entries.join(''), 'latin1') });
    // Git passes over a name that it dislikes, and a revert would take that file for a new one.
    if ((await tree.records('ls-files', [], { env })).length !== files.size) {
      throw new ProgramaError('unavailable', 'git cannot store the name of one of the files');
    }
    // It fails if the store lacks any of the contents, which most turns need not ask about.
    return tree.run('write-tree', [], { env }).catch(async () => {
      await store.complete(Array.from(files.values(), ({ oid }) => oid));
      return tree.run('write-tree', [], { env });
    });
  });
}

export async function writeCheckpoint(
  store: Store,
  snapshot: Scan,
  { workspaceId, surfaceId, time, kind }: Owner & Pick<Checkpoint, 'time' | 'kind'>,
): Promise<Checkpoint> {
  const { own } = store;
  const input = Buffer.from(`programa checkpoint\n\n${JSON.stringify(manifestOf(snapshot))}\n`);
  const commit = await own.run('commit-tree', [await writeTree(store, snapshot)], { input, env: IDENTITY });
  const treeKey = keyOf(own.root);
  const ref = `${REFS}/${workspaceId}/${surfaceId}/${treeKey}/${time}-${kind}`;
  await own.run('update-ref', ['--no-deref', ref, commit, '']);
  return { ref, commit, workspaceId, surfaceId, treeKey, time, kind };
}

const unusable = (why: string): ProgramaError => new ProgramaError('unavailable', `the checkpoint ${why}`);

export async function readManifest({ own }: Store, { commit }: Checkpoint): Promise<Manifest> {
  const text = await own.run('cat-file', ['commit', commit], { encoding: 'utf8' });
  const json = text.slice(text.lastIndexOf('\n') + 1);
  if (!READABLE.test(json)) throw unusable('is in a format that this release cannot read');
  return JSON.parse(json);
}

export async function readCheckpoint(store: Store, checkpoint: Checkpoint): Promise<Stored> {
  const [manifest, entries] = await Promise.all([
    readManifest(store, checkpoint),
    store.own.records('ls-tree', ['-r', '--full-tree', checkpoint.commit]),
  ]);
  const modes = new Map(manifest.otherModes);
  const files: Snapshot['files'] = new Map();
  await inBatches(entries, (entry) => {
    const [, mode, oid, path] = /^(\d+) blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    if (!oid || !path || UNSAFE_PATH.test(path)) throw unusable('holds a path that is not safe to write');
    files.set(path, { oid, mode: mode === LINK_MODE ? 'link' : (modes.get(path) ?? manifest.usualMode) & 0o777 });
  });
  const { leftOut = [], ignored = [], sparse, head } = manifest;
  const sets = { leftAlone: new Set(manifest.leftAlone), inodes: new Set(manifest.inodes) };
  return { files, time: checkpoint.time, leftOut, ignored, sparse, head, ...sets };
}
