import { cp, lstat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { errnoOf } from '../../../protocol/errors.ts';
import type { DiffFile } from '../../../protocol/review.ts';
import { withScratch } from '../../host/disk/files.ts';
import { commitOf } from '../../host/git/branches.ts';
import { untouched, withDisabledFilter } from '../../host/git/filters.ts';
import { Git } from '../../host/git/run.ts';
import { submodulesOf } from '../../host/git/submodules.ts';
import { type RawPath, readablePath, WorkTree } from '../../host/git/work-tree.ts';
import { BINARY, FILE_START, idOf, parseDiff, TOO_LARGE } from './parse.ts';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_DIFF_MB = 16;
const MAX_UNTRACKED = 10_000;
/** Whatever the person's own settings, the output has one form. */
const FORMAT = [
  '--full-index',
  '--no-color',
  '--no-relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--find-renames',
  '--unified=3',
];
/** Git calls a file over the threshold binary, without reading it. */
const SETTINGS = [
  `core.bigFileThreshold=${MAX_FILE_BYTES}`,
  'core.ignoreStat=false',
  'core.quotePath=true',
  'diff.suppressBlankEmpty=false',
];
const WITH_SETTINGS = { GIT_CONFIG_PARAMETERS: SETTINGS.map((setting) => `'${setting}'`).join(' ') };

const withoutLines = (): Pick<DiffFile, 'added' | 'removed' | 'hunks'> => ({ added: 0, removed: 0, hunks: [] });

/** What git prints for a file whose filter did not run is no true diff. */
async function withoutFiltered(tree: WorkTree, base: string, files: DiffFile[]): Promise<DiffFile[]> {
  const present = files.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
  const filters = await withDisabledFilter(tree.git, present);
  if (filters.size === 0) return files;
  const unchanged = await untouched(tree.git, [...filters.keys()]);
  for (const path of await tree.records('diff', ['--cached', '--name-only', base, '--'])) {
    unchanged.delete(readablePath(path));
  }
  return files.flatMap((file) => {
    if (!filters.has(file.path)) return file;
    const note = `Not compared: it needs this repository's own filter, ${filters.get(file.path)}`;
    return unchanged.has(file.path) ? [] : { ...file, ...withoutLines(), notes: [...file.notes, note] };
  });
}

/** Some, such as a file that the other side has deleted, do not differ from the base. */
async function withConflicts(tree: WorkTree, files: DiffFile[]): Promise<DiffFile[]> {
  const entries = await tree.records('ls-files', ['--unmerged']);
  const paths = new Set(entries.map((entry) => readablePath(entry.slice(entry.indexOf('\t') + 1))));
  const conflicts = [...paths].map((path): DiffFile => {
    const file = files.find((each) => each.path === path) ?? { id: path, path, notes: [], ...withoutLines() };
    return { ...file, id: idOf(`U${file.id}`), status: 'conflicted', notes: ['Unresolved conflict', ...file.notes] };
  });
  return [...conflicts, ...files.filter(({ path }) => !paths.has(path))];
}

/** Reads the changes of a work tree and its submodules, within one set of limits. */
export class ChangeReader {
  /** What git printed for the work tree itself, without the last line break. */
  patch: string | undefined;
  private room = { bytes: MAX_DIFF_MB * 1024 * 1024, untracked: MAX_UNTRACKED };

  constructor(private readonly fetch: { isAsked: boolean }) {}

  /** What a limit has left out. */
  get omission(): string | null {
    const { bytes, untracked } = this.room;
    const cut = bytes <= 0 && `the diff ends at ${MAX_DIFF_MB} MB`;
    return [cut, untracked < 0 && `${-untracked} untracked files are left out`].filter(Boolean).join(', and ') || null;
  }

  /** From a commit, or from nothing, to the files as they are on disk. */
  async read(git: Git, commit: string | null, showsUntracked = true): Promise<DiffFile[]> {
    const tree = new WorkTree(git.withFetch(this.fetch));
    const [base, others, submodules] = await Promise.all([
      commit ?? tree.run('hash-object', ['-t', 'tree', '--stdin']),
      showsUntracked ? tree.records('ls-files', ['--others', '--exclude-standard']) : [],
      submodulesOf(git),
    ]);
    const untracked = others.filter((path) => !path.endsWith('/'));
    const parsed = await this.withUntracked(tree, base, untracked.slice(0, Math.max(0, this.room.untracked)));
    this.room.untracked -= untracked.length;
    const files = await withConflicts(tree, await withoutFiltered(tree, base, parsed));
    for (const submodule of submodules) {
      if (this.room.bytes <= 0) break;
      const inner = await Git.open(submodule.root);
      const pinned = (await git.run('rev-parse', ['--verify', `${base}:${submodule.path}`])).stdout;
      // A submodule that is new has only its own edits to show.
      const from = (pinned && (await commitOf(inner, pinned))) || (await commitOf(inner, 'HEAD'));
      for (const file of await this.read(inner, from ?? null, submodule.showsUntracked)) {
        files.push({ ...file, id: idOf(submodule.path + file.id), path: `${submodule.path}/${file.path}` });
      }
    }
    return files;
  }

  /** Between two trees of `store`, which holds the files of the work tree `tree`. */
  async between(tree: WorkTree, store: WorkTree, from: string, to: string): Promise<DiffFile[]> {
    return withConflicts(tree, await this.diff(store, [from, to], WITH_SETTINGS));
  }

  /** With untracked files in a copy of the index, git shows them as added, and sees which were only moved. */
  private withUntracked(tree: WorkTree, base: string, untracked: RawPath[]): Promise<DiffFile[]> {
    return withScratch(async (scratch) => {
      const copy = join(scratch, 'index');
      const env = { GIT_INDEX_FILE: copy, ...WITH_SETTINGS };
      const index = resolve(tree.root, await tree.run('rev-parse', ['--git-path', 'index'], { encoding: 'utf8' }));
      // By the index's own time, git knows which entries are too new to trust.
      await cp(index, copy, { preserveTimestamps: true, dereference: true }).catch((error: unknown) => {
        if (errnoOf(error) !== 'ENOENT') throw error;
      });
      // Any id will do: an entry without times makes git read the file itself.
      const input = Buffer.from(untracked.map((path) => `100644 ${base}\t${path}\0`).join(''), 'latin1');
      if (untracked.length > 0) await tree.run('update-index', ['-z', '--index-info'], { env, input });
      return this.diff(tree, [base], env);
    });
  }

  private async diff(tree: WorkTree, revisions: string[], env: Record<string, string>): Promise<DiffFile[]> {
    const options = {
      env,
      maxBuffer: this.room.bytes,
      encoding: 'utf8',
      mayBeCut: true,
      stripFinalNewline: false,
    } as const;
    const output = await tree.run('diff', [...FORMAT, ...revisions, '--'], options);
    this.room.bytes -= output.length;
    const patch = output.slice(0, this.room.bytes > 0 ? -1 : Math.max(0, output.lastIndexOf(FILE_START)));
    this.patch ??= patch;
    const files = await parseDiff(patch);
    await inBatches(files, async ({ path, notes }) => {
      const stats = notes.includes(BINARY) ? await lstat(join(tree.root, path)).catch(() => undefined) : undefined;
      if (stats && stats.size > MAX_FILE_BYTES) notes[notes.indexOf(BINARY)] = TOO_LARGE;
    });
    return files;
  }
}
