import { createHash } from 'node:crypto';
import { parsePatch, type StructuredPatch } from 'diff';
import { gather } from '../../../base/scheduling/gather.ts';
import type { DiffFile } from '../../../protocol/review.ts';

export const FILE_START = '\ndiff --git ';
export const BINARY = 'Binary file';
export const TOO_LARGE = 'Too large to show';
const MAX_FILE_LINES = 50_000;
/** No line of a file can begin like this, since each has a sign before it. */
const HUNK_HEADING = /\n@@ [^@\n]*@@ ?([^\n]*)/g;
const KINDS: Record<string, string> = { '120000': 'Symbolic link', '160000': 'Submodule' };

export const idOf = (text: string): string => createHash('sha1').update(text).digest('base64url').slice(0, 16);

function statusOf({ isCreate, isDelete, isRename }: StructuredPatch): DiffFile['status'] {
  if (isCreate) return 'added';
  if (isDelete) return 'deleted';
  return isRename ? 'renamed' : 'modified';
}

/** The library trims a name, and git does not quote one for its spaces. */
function namesOf(text: string, patch: StructuredPatch): [string, string] {
  const header = text.slice(FILE_START.length - 1, text.indexOf('\n'));
  const same = header.startsWith('"') ? undefined : header.slice('a/'.length, header.length >> 1);
  const name = (side: string, parsed = ''): string =>
    (patch.isRename ? new RegExp(`\nrename ${side} ([^"\n].*)`).exec(text)?.[1] : same) ?? parsed.slice('a/'.length);
  return [name('from', patch.oldFileName), name('to', patch.newFileName)];
}

function parseFile(text: string): DiffFile {
  const patch = parsePatch(text)[0] as StructuredPatch;
  const { oldMode, newMode, isBinary, isRename } = patch;
  const [oldPath, newPath] = namesOf(text, patch);
  const headings = Array.from(text.matchAll(HUNK_HEADING), ([, heading = '']) => heading);
  const hunks = patch.hunks.map(({ oldStart, newStart, lines }, index) => {
    return { oldStart, newStart, heading: headings[index] ?? '', lines };
  });
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (sign: string): number => lines.filter((line) => line[0] === sign).length;
  const isTooLong = lines.length > MAX_FILE_LINES;
  const notes = [
    isRename && `Renamed from ${oldPath}`,
    oldMode && newMode && `Mode ${oldMode.slice(-3)} is now ${newMode.slice(-3)}`,
    KINDS[newMode ?? oldMode ?? ''],
    isBinary && BINARY,
    isTooLong && TOO_LARGE,
  ].filter((note) => typeof note === 'string');
  return {
    id: idOf(text),
    mode: newMode ?? oldMode,
    path: patch.isDelete ? oldPath : newPath,
    status: statusOf(patch),
    notes: notes.length + hunks.length > 0 ? notes : ['Empty file'],
    added: count('+'),
    removed: count('-'),
    hunks: isTooLong ? [] : hunks,
  };
}

/** The output of `git diff`, without its last line break, as a patch for each file. */
export const splitPatch = (text: string): string[] =>
  `\n${text}`
    .split(FILE_START)
    .slice(1)
    .map((part) => `${FILE_START.trimStart()}${part}\n`);

function* filesIn(text: string): Generator<DiffFile> {
  for (const part of splitPatch(text)) yield parseFile(part);
}

/** The output of `git diff`, a few files at a time. */
export const parseDiff = async (text: string): Promise<DiffFile[]> => gather(filesIn(text), (files) => files);
