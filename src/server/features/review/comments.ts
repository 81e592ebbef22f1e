import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramaError } from '../../../protocol/errors.ts';
import { type CommentView, type DiffFile, newLineNumbers } from '../../../protocol/review.ts';
import type { ReviewComment } from '../../model/state.ts';
import { MAX_FILE_BYTES } from './changes.ts';

/* A comment remembers the lines that it was written on, to follow them when they move and to know when they change. */

const MAX_QUOTED_LINES = 200;

const bare = (line: string): string => line.replace(/\r$/, '');

/** Undefined for a file that has no lines to speak of. */
async function linesOnDisk(root: string, { path, hunks }: DiffFile): Promise<string[] | undefined> {
  if (hunks.length === 0) return undefined;
  const full = join(root, path);
  try {
    const stats = await lstat(full);
    if (stats.isSymbolicLink()) return [await readlink(full)];
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    return (await readFile(full, 'utf8')).replace(/\n$/, '').split('\n').map(bare);
  } catch {
    return undefined;
  }
}

/** The lines as the diff shows them, since the file may have changed since. The disk has those between hunks. */
export async function quote(root: string, file: DiffFile, start: number, end: number): Promise<string[] | null> {
  const lines = await linesOnDisk(root, file);
  if (!lines) return null;
  for (const hunk of file.hunks) {
    for (const [index, number] of newLineNumbers(hunk).entries()) {
      const line = hunk.lines[index] as string;
      if (line[0] === '+' || line[0] === ' ') lines[number - 1] = bare(line.slice(1));
    }
  }
  if (end > lines.length) throw new ProgramaError('invalid_params', `${file.path} ends at line ${lines.length}`);
  return lines.slice(start - 1, Math.min(end, start - 1 + MAX_QUOTED_LINES));
}

function follow(comment: ReviewComment, quoted: string[], lines: string[]): void {
  const isAt = (start: number): boolean => quoted.every((line, index) => lines[start + index] === line);
  comment.is_stale = false;
  if (isAt(comment.start_line - 1)) return;
  const [place, another] = [...lines.keys()].filter(isAt);
  // Of two places that read alike, we cannot tell which was meant.
  if (place === undefined || another !== undefined) comment.is_stale = true;
  else {
    comment.end_line += place + 1 - comment.start_line;
    comment.start_line = place + 1;
  }
}

export async function followChanges(root: string, files: DiffFile[], comments: ReviewComment[]): Promise<void> {
  for (const path of new Set(comments.map(({ file_path }) => file_path).filter(Boolean))) {
    const file = files.findLast((each) => each.path === path);
    const lines = file && (await linesOnDisk(root, file));
    for (const comment of comments.filter(({ file_path }) => file_path === path)) {
      if (lines && comment.quoted) follow(comment, comment.quoted, lines);
      else comment.is_stale = !file || comment.quoted !== null;
    }
  }
}

/** Those on the whole, and then by file and line. */
export function commentViews(comments: ReviewComment[]): CommentView[] {
  const byPath = (a: CommentView, b: CommentView): number =>
    Number(a.file_path > b.file_path) - Number(a.file_path < b.file_path);
  return comments.map(({ quoted, ...view }) => view).sort((a, b) => byPath(a, b) || a.start_line - b.start_line);
}
