import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ProgramaError } from '../../protocol/errors.ts';
import type { RawPath, WorkTree } from '../git/work-tree.ts';
import { inBatches } from '../scheduling/batches.ts';
import { withScratch } from './disk.ts';
import type { SavedFile, Scan, Snapshot } from './scan.ts';

/* A checkpoint is a commit without parents. Its tree has the files, and its message what a tree cannot hold. */

const REFS = 'refs/programa/checkpoints';
const REF = /^refs\/programa\/checkpoints\/([\w-]+)\/([\w-]+)\/(\w+)\/(\d+)-(turn|before_revert|before_undo)$/;
const VERSION = 1;
const LINK_MODE = '120000';
const UNSAFE_PATH = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;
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
  /** When it was made, in Unix milliseconds. It is also its id. */
  time: number;
  kind: 'turn' | 'before_revert' | 'before_undo';
  /** Linked work trees share their refs, and one's files are no use to another. */
  isOfThisTree: boolean;
}

export interface Stored extends Snapshot {
  time: number;
  /** Of its files. They tell one that was renamed since from one that was moved in. */
  inodes: Set<number>;
}

interface Manifest {
  version: number;
  usualMode: number;
  otherModes: [RawPath, number][];
  leftAlone: RawPath[];
  inodes: number[];
}

const keyOf = ({ root }: WorkTree): string => createHash('sha256').update(root).digest('hex').slice(0, 12);

/** All in the repository, newest first. */
export async function listCheckpoints(tree: WorkTree): Promise<Checkpoint[]> {
  const refs = (await tree.run('for-each-ref', ['--format=%(refname)', REFS])).split('\n');
  const checkpoints = refs.flatMap((ref) => {
    const [, workspaceId, surfaceId, key, time, kind] = REF.exec(ref) ?? [];
    if (!workspaceId || !surfaceId) return [];
    const isOfThisTree = key === keyOf(tree);
    return [{ ref, workspaceId, surfaceId, time: Number(time), kind: kind as Checkpoint['kind'], isOfThisTree }];
  });
  return checkpoints.sort((a, b) => b.time - a.time);
}

export async function deleteCheckpoints(tree: WorkTree, checkpoints: Checkpoint[]): Promise<void> {
  if (checkpoints.length === 0) return;
  const input = Buffer.from(checkpoints.map(({ ref }) => `delete ${ref}\n`).join(''));
  await tree.run('update-ref', ['--no-deref', '--stdin'], { input });
}

function manifestOf({ files, leftAlone }: Scan): Manifest {
  const counts = new Map<number, number>();
  for (const { mode } of files.values()) if (mode !== 'link') counts.set(mode, (counts.get(mode) ?? 0) + 1);
  const usualMode = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0o644;
  const otherModes: Manifest['otherModes'] = [];
  for (const [path, { mode }] of files) if (mode !== 'link' && mode !== usualMode) otherModes.push([path, mode]);
  const inodes = Array.from(files.values(), ({ inode }) => inode);
  return { version: VERSION, usualMode, otherModes, leftAlone: [...leftAlone], inodes };
}

function gitModeOf({ mode }: SavedFile): string {
  if (mode === 'link') return LINK_MODE;
  return mode & 0o100 ? '100755' : '100644';
}

function writeTree(tree: WorkTree, { files }: Snapshot): Promise<string> {
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const entries: string[] = [];
    await inBatches(files, ([path, file]) => entries.push(`${gitModeOf(file)} ${file.oid}\t${path}\0`));
    await tree.run('update-index', ['-z', '--index-info'], { env, input: Buffer.from(entries.join(''), 'latin1') });
    // Git passes over a name that it dislikes, and a revert would take that file for a new one.
    if ((await tree.records('ls-files', [], { env })).length !== files.size) {
      throw new ProgramaError('unavailable', 'git cannot store the name of one of the files');
    }
    return tree.run('write-tree', [], { env });
  });
}

export async function writeCheckpoint(
  tree: WorkTree,
  snapshot: Scan,
  { workspaceId, surfaceId, time, kind }: Omit<Checkpoint, 'ref' | 'isOfThisTree'>,
): Promise<Checkpoint> {
  const input = Buffer.from(`programa checkpoint\n\n${JSON.stringify(manifestOf(snapshot))}\n`);
  const commit = await tree.run('commit-tree', [await writeTree(tree, snapshot)], { input, env: IDENTITY });
  const ref = `${REFS}/${workspaceId}/${surfaceId}/${keyOf(tree)}/${time}-${kind}`;
  await tree.run('update-ref', ['--no-deref', ref, commit, '']);
  return { ref, workspaceId, surfaceId, time, kind, isOfThisTree: true };
}

export async function readCheckpoint(tree: WorkTree, { ref, time }: Checkpoint): Promise<Stored> {
  const [commit, entries] = await Promise.all([
    tree.run('cat-file', ['commit', ref], { encoding: 'utf8' }),
    tree.records('ls-tree', ['-r', '--full-tree', ref]),
  ]);
  const unusable = (why: string): ProgramaError => new ProgramaError('unavailable', `the checkpoint ${why}`);
  const json = commit.slice(commit.lastIndexOf('\n') + 1);
  if (!json.startsWith(`{"version":${VERSION},`)) throw unusable('is in a format that this release cannot read');
  const manifest: Manifest = JSON.parse(json);
  const modes = new Map(manifest.otherModes);
  const files: Snapshot['files'] = new Map();
  await inBatches(entries, (entry) => {
    const [, mode, oid, path] = /^(\d+) blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    if (!oid || !path || UNSAFE_PATH.test(path)) throw unusable('holds a path that is not safe to write');
    files.set(path, { oid, mode: mode === LINK_MODE ? 'link' : (modes.get(path) ?? manifest.usualMode) & 0o777 });
  });
  return { files, leftAlone: new Set(manifest.leftAlone), time, inodes: new Set(manifest.inodes) };
}
