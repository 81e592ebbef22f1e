import { createHash } from 'node:crypto';
import { cp, lstat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { errnoOf, ProgramaError } from '../../protocol/errors.ts';
import type { DiffFile, ReviewMode } from '../../protocol/review.ts';
import { withScratch } from '../checkpoints/disk.ts';
import { WorkTree } from '../git/work-tree.ts';
import { inBatches } from '../scheduling/batches.ts';
import { BINARY, FILE_START, parseDiff, TOO_LARGE } from './parse.ts';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_DIFF_MB = 16;
const MAX_UNTRACKED = 2000;
const FALLBACK_BASES = ['main', 'master'];
/** Whatever the person's own settings, the output has one form. */
const FORMAT = ['--no-color', '--no-relative', '--src-prefix=a/', '--dst-prefix=b/', '--find-renames', '--unified=3'];
/** Git calls a file over the threshold binary, without reading it. */
const SETTINGS = [
  `core.bigFileThreshold=${MAX_FILE_BYTES}`,
  'core.ignoreStat=false',
  'core.quotePath=true',
  'diff.suppressBlankEmpty=false',
];

export interface Comparison {
  mode: ReviewMode;
  baseBranch: string;
}

export interface Diff {
  id: string;
  files: DiffFile[];
  /** The one that was found, which may not be the one asked for. */
  baseBranch: string;
  /** What a limit has left out. */
  omission: string | null;
  generatedAt: number;
}

async function commitOf(tree: WorkTree, name: string): Promise<string | undefined> {
  const { exitCode, stdout } = await tree.git.run('rev-parse', ['--verify', '--end-of-options', `${name}^{commit}`]);
  return exitCode === 0 && /^\w+$/.test(stdout) ? stdout : undefined;
}

async function baseOf(tree: WorkTree, { mode, baseBranch }: Comparison): Promise<{ oid: string; name: string }> {
  const head = await commitOf(tree, 'HEAD');
  if (!head) return { oid: await tree.run('hash-object', ['-t', 'tree', '--stdin']), name: baseBranch };
  if (mode === 'uncommitted') return { oid: head, name: baseBranch };
  const names = [...new Set([baseBranch, ...FALLBACK_BASES])];
  for (const name of names) {
    const commit = await commitOf(tree, name);
    if (!commit) continue;
    const { exitCode, stdout } = await tree.git.run('merge-base', [commit, head]);
    if (exitCode !== 0) throw new ProgramaError('unavailable', `this branch shares no history with ${name}`);
    return { oid: stdout, name };
  }
  throw new ProgramaError('not_found', `there is no branch to compare with: tried ${names.join(', ')}`);
}

/** With untracked files in a copy of the index, git shows them as added, and sees which were only moved. */
function patchOf(tree: WorkTree, base: string, untracked: string[]): Promise<{ text: string; isCut: boolean }> {
  return withScratch(async (scratch) => {
    const copy = join(scratch, 'index');
    const env = { GIT_INDEX_FILE: copy, GIT_CONFIG_PARAMETERS: SETTINGS.map((setting) => `'${setting}'`).join(' ') };
    const index = resolve(tree.root, await tree.run('rev-parse', ['--git-path', 'index'], { encoding: 'utf8' }));
    // By the index's own time, git knows which entries are too new to trust.
    await cp(index, copy, { preserveTimestamps: true, dereference: true }).catch((error: unknown) => {
      if (errnoOf(error) !== 'ENOENT') throw error;
    });
    // Any id will do: an entry without times makes git read the file itself.
    const input = Buffer.from(untracked.map((path) => `100644 ${base}\t${path}\0`).join(''), 'latin1');
    if (untracked.length > 0) await tree.run('update-index', ['-z', '--index-info'], { env, input });
    const maxBuffer = MAX_DIFF_MB * 1024 * 1024;
    const output = await tree.run('diff', [...FORMAT, base, '--'], {
      env,
      maxBuffer,
      encoding: 'utf8',
      mayBeCut: true,
    });
    const isCut = output.length >= maxBuffer - 1;
    return { text: isCut ? output.slice(0, Math.max(0, output.lastIndexOf(FILE_START))) : output, isCut };
  });
}

/** From HEAD, or from where the branch began, to the files as they are on disk. */
export async function readDiff(root: string, comparison: Comparison): Promise<Diff> {
  const tree = await WorkTree.open(root);
  const [base, others] = await Promise.all([
    baseOf(tree, comparison),
    tree.records('ls-files', ['--others', '--exclude-standard']),
  ]);
  const untracked = others.filter((path) => !path.endsWith('/'));
  const { text, isCut } = await patchOf(tree, base.oid, untracked.slice(0, MAX_UNTRACKED));
  const files = await parseDiff(text);
  await inBatches(files, async ({ path, notes }) => {
    const stats = notes.includes(BINARY) ? await lstat(join(root, path)).catch(() => undefined) : undefined;
    if (stats && stats.size > MAX_FILE_BYTES) notes[notes.indexOf(BINARY)] = TOO_LARGE;
  });
  const left = untracked.length - MAX_UNTRACKED;
  const omissions = [isCut && `the diff ends at ${MAX_DIFF_MB} MB`, left > 0 && `${left} untracked files are left out`];
  return {
    id: createHash('sha1').update(text).digest('hex'),
    files,
    baseBranch: base.name,
    omission: omissions.filter(Boolean).join(', and ') || null,
    generatedAt: Math.floor(Date.now() / 1000),
  };
}
