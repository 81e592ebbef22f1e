import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readFile, rename, rm, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ProgramaError } from '../../../protocol/errors.ts';
import { type DiffFile, type DiffHunk, rangeOf } from '../../../protocol/review.ts';
import { look, obstacleTo, stampOf } from '../../host/disk/files.ts';
import { rawPath, WorkTree } from '../../host/git/work-tree.ts';
import { newId } from '../../model/create.ts';
import { UNSAFE_PATH } from '../checkpoints/format.ts';
import { DISCARDS, type ItemOf, withNotes } from './notes.ts';

/*
 * Discarding a hunk, and undoing that. Only the hunk's own lines are replaced, and only if they still read as they were
 * shown. Files are handled with one character for each byte, so the rest stays as it is in any encoding.
 */

const KEPT = 20;
const MAX_BYTES = 16 * 1024 * 1024;
const PLAIN_MODES = [undefined, '100644', '100755'];

type Discard = ItemOf<typeof DISCARDS>;

interface OnDisk {
  /** Null if there is no file. */
  text: string | null;
  stamp?: string;
  permissions?: number;
}

const changed = (path: string): ProgramaError =>
  new ProgramaError('stale', `those lines of ${path} have changed meanwhile, so it was left as it is`);

async function readOnDisk(tree: WorkTree, path: string): Promise<OnDisk> {
  const obstacle = await obstacleTo(tree, rawPath(path));
  const stats = await look(tree, rawPath(path));
  if (
    UNSAFE_PATH.test(path) ||
    obstacle?.occupant === 'file' ||
    (stats && (!stats.isFile() || stats.size > MAX_BYTES))
  ) {
    throw new ProgramaError('not_supported', `${path} is not a plain text file in the work tree`);
  }
  if (!stats) return { text: null };
  return {
    text: await readFile(join(tree.root, path), 'latin1'),
    stamp: stampOf(stats),
    permissions: stats.mode & 0o7777,
  };
}

/** The old or the new lines of a hunk, as bytes. */
function sideOf({ lines }: DiffHunk, sign: '-' | '+', lineEnd: string): string {
  const own = lines.map((line, index) =>
    line[0] === sign || line[0] === ' ' ? line.slice(1) + (lines[index + 1]?.[0] === '\\' ? '' : lineEnd) : '',
  );
  return Buffer.from(own.join('')).toString('latin1');
}

/** The text with whole lines replaced: those at `line`, else the only ones that read so. Undefined if there are none. */
function replaced(
  text: string | null,
  from: string | null,
  to: string | null,
  line: number,
): string | null | undefined {
  if (text === from) return to;
  if (!text || !from || to === null) return undefined;
  const mustEndFile = !from.endsWith('\n') || (to !== '' && !to.endsWith('\n'));
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const isAt = (start: number): boolean =>
    text.startsWith(from, start) && (!mustEndFile || start + from.length === text.length);
  const expected = starts[line - 1];
  const [start, another] = expected !== undefined && isAt(expected) ? [expected] : starts.filter(isAt);
  if (start === undefined || another !== undefined) return undefined;
  return text.slice(0, start) + to + text.slice(start + from.length);
}

async function write(tree: WorkTree, { path, permissions }: Discard, was: OnDisk, text: string | null): Promise<void> {
  const full = join(tree.root, path);
  const draft = join(dirname(full), `.programa-${randomBytes(8).toString('hex')}`);
  try {
    if (text !== null) {
      await mkdir(dirname(full), { recursive: true });
      await writeFile(draft, text, { encoding: 'latin1', flag: 'wx', mode: 0o600 });
      await chmod(draft, was.permissions ?? permissions);
    }
    const stats = await look(tree, rawPath(path));
    if ((stats && stampOf(stats)) !== was.stamp) throw changed(path);
    await (text === null ? unlink(full) : rename(draft, full));
  } finally {
    await rm(draft, { force: true });
  }
}

async function hunkAt(tree: WorkTree, { path, status, mode, hunks }: DiffFile, line: number): Promise<DiffHunk> {
  const refusal = (why: string): ProgramaError =>
    new ProgramaError('not_supported', `cannot discard from ${path}: ${why}`);
  if (status === 'conflicted') throw refusal('it has a conflict to resolve');
  if (!PLAIN_MODES.includes(mode) || hunks.length === 0) throw refusal('it has no lines of text to take back');
  const hunk = hunks.find((each) => line >= rangeOf(each)[0] && line <= rangeOf(each)[1]);
  if (!hunk) throw new ProgramaError('not_found', `line ${line} of ${path} is in no hunk`);
  if (`${path}${hunk.lines.join('')}`.includes('\ufffd')) throw refusal('it is not UTF-8');
  const [, , filter] = await tree.records('check-attr', ['filter', '--', path]);
  if (filter !== 'unspecified' && filter !== 'unset') throw refusal(`the filter ${filter} stores it in another form`);
  return hunk;
}

/** Returns the id to undo it by. */
export function discard(root: string, file: DiffFile, line: number): Promise<string> {
  return withNotes(root, async (notes) => {
    const { path, status, mode } = file;
    const tree = await WorkTree.open(root);
    const hunk = await hunkAt(tree, file, line);
    const onDisk = await readOnDisk(tree, path);
    const permissions = onDisk.permissions ?? (mode === '100755' ? 0o755 : 0o644);
    // Where git converts line ends, the diff lacks the carriage returns that the file has.
    for (const lineEnd of ['\n', '\r\n']) {
      const before = status === 'deleted' ? null : sideOf(hunk, '+', lineEnd);
      const after = status === 'added' ? null : sideOf(hunk, '-', lineEnd);
      const text = replaced(onDisk.text, before, after, hunk.newStart);
      if (text === undefined) continue;
      const record = { id: newId(), path, line: hunk.newStart, before, after, permissions };
      const earlier = await notes.read(DISCARDS);
      await notes.write(DISCARDS, [...earlier, record].slice(-KEPT));
      await write(tree, record, onDisk, text).catch(async (error: unknown) => {
        await notes.write(DISCARDS, earlier);
        throw error;
      });
      return record.id;
    }
    throw changed(path);
  });
}

/** Returns the file's path. Lines that cannot go back are given to `keep`, which names the paste buffer that has them. */
export function undoDiscard(root: string, id: string | undefined, keep: (text: string) => string): Promise<string> {
  return withNotes(root, async (notes) => {
    const all = await notes.read(DISCARDS);
    const record = id === undefined ? all.at(-1) : all.find((each) => each.id === id.toUpperCase());
    if (!record)
      throw new ProgramaError('not_found', id ? `no such discard: ${id.slice(0, 80)}` : 'nothing has been discarded');
    const { path, line, before, after } = record;
    const tree = await WorkTree.open(root);
    const onDisk = await readOnDisk(tree, path);
    const text = replaced(onDisk.text, after, before, line);
    const others = all.filter((each) => each !== record);
    if (text === undefined) {
      // It goes to the back, or no earlier discard could be undone by key.
      await notes.write(DISCARDS, [record, ...others]);
      const kept = before
        ? `. What was discarded is in paste buffer ${keep(Buffer.from(before, 'latin1').toString())}`
        : '';
      throw new ProgramaError('stale', changed(path).message + kept);
    }
    await write(tree, record, onDisk, text);
    await notes.write(DISCARDS, others);
    return path;
  });
}
