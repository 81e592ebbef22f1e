import { counted } from '../../../base/wording/counted.ts';
import type { CommentView, DiffFile, DiffHunk } from '../../../protocol/review.ts';
import { type Line, linesOf, markConflicts, sideBySide } from './lines.ts';

/* What a review is made of. Each item takes one row or more, and is styled only when it comes into view. */

const MAX_LISTED = 12;
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** Its hunks are JSON until it comes into view: the collector would stop the client to visit a string for every line. */
export type File = Omit<DiffFile, 'hunks'> & { hunks: string };

export interface LineItem {
  kind: 'line';
  file: File;
  line: Line;
  /** Its row has the old line on the left and the new one on the right. */
  isSplit: boolean;
  /** Of the file's highest line number. */
  digits: number;
}

export type Item =
  | LineItem
  | { kind: 'blank'; file?: File }
  | { kind: 'summary'; file?: undefined; files: File[]; viewedCount: number }
  /** Choosing it presses its key. */
  | { kind: 'link'; file?: undefined; text: string; key: string }
  /** `entry` is a row of the list of files, and `file` the head of its diff. */
  | { kind: 'entry' | 'file'; file: File; isViewed: boolean }
  | { kind: 'hunk' | 'note'; file: File; text: string }
  | { kind: 'image'; file: File }
  | { kind: 'comment'; file?: File; comment: CommentView };

export const takesCursor = ({ kind }: Item): boolean =>
  ['line', 'entry', 'file', 'comment', 'link', 'image'].includes(kind);

/** `comments` are those on the whole, and on files that are not shown. */
export function summaryItems(files: File[], viewed: Set<string>, comments: CommentView[]): Item[] {
  const notes = comments.map((comment): Item => ({ kind: 'comment', comment }));
  if (files.length === 0) return [{ kind: 'blank' }, ...notes];
  const listed = files.length > MAX_LISTED ? files.slice(0, MAX_LISTED - 2) : files;
  const rest = files.length - listed.length;
  return [
    { kind: 'summary', files, viewedCount: viewed.size },
    ...listed.map((file): Item => ({ kind: 'entry', file, isViewed: viewed.has(file.id) })),
    ...(rest > 0 ? [{ kind: 'link', text: counted(rest, 'more file'), key: 'f' } as const] : []),
    ...notes,
    { kind: 'link', text: 'Add an overall comment', key: 'C' },
  ];
}

function diffItems(file: File, isWide: boolean): Item[] {
  const hunks = JSON.parse(file.hunks) as DiffHunk[];
  const lines = hunks.map((hunk, index) => linesOf(hunk, `${file.id} ${index}`));
  if (file.status === 'conflicted') markConflicts(lines.flat());
  const end = hunks.at(-1);
  const digits = String(end ? Math.max(end.oldStart, end.newStart) + end.lines.length : 0).length;
  // A file that is all new or all gone would leave one column empty.
  const isSplit = isWide && (file.status === 'modified' || file.status === 'renamed');
  const items = file.notes.map((text): Item => ({ kind: 'note', file, text }));
  if (IMAGE_NAME.test(file.path) && file.status !== 'deleted' && hunks.length === 0)
    items.push({ kind: 'image', file });
  for (const [index, { newStart, heading }] of hunks.entries()) {
    if (newStart > 1) items.push({ kind: 'hunk', file, text: heading });
    const own = lines[index] as Line[];
    for (const line of isSplit ? sideBySide(own) : own) {
      if (line.sign !== '\\') items.push({ kind: 'line', file, line, isSplit, digits });
      else {
        const verb = own[own.indexOf(line) - 1]?.sign === '-' ? 'There was no' : 'No';
        items.push({ kind: 'note', file, text: `${verb} newline at the end` });
      }
    }
  }
  return items;
}

/** A file that has been viewed is folded. Each comment goes under its last line, or as near as the diff has. */
export function fileItems(file: File, isViewed: boolean, isWide: boolean, comments: CommentView[]): Item[] {
  const items = [{ kind: 'blank' }, { kind: 'file', file, isViewed }] as Item[];
  const all = isViewed ? items : items.concat(diffItems(file, isWide));
  for (const comment of comments.toReversed()) {
    const under = all.findLastIndex(
      (item) => item.kind === 'file' || (item.kind === 'line' && item.line.newNumber <= comment.end_line),
    );
    all.splice(under + 1, 0, { kind: 'comment', file, comment });
  }
  return all;
}

/** Where an item of an earlier list is now, or what is nearest to it. */
export function indexOfSame(items: Item[], old: Item, fallback: number): number {
  const isAlike = (item: Item): boolean => {
    if (item.kind === 'comment' && old.kind === 'comment') return item.comment.id === old.comment.id;
    if (item.kind !== old.kind || item.file?.path !== old.file?.path) return false;
    if (item.kind === 'line' && old.kind === 'line') return item.line.newNumber >= old.line.newNumber;
    return !('text' in item && 'text' in old) || item.text === old.text;
  };
  // Several lines can have one number, and several hunks one heading.
  const same = items[fallback];
  const isInPlace =
    same && isAlike(same) && (same.kind !== 'line' || same.line.newNumber === (old as LineItem).line.newNumber);
  const alike = isInPlace ? fallback : items.findIndex(isAlike);
  return alike >= 0 ? alike : Math.min(fallback, items.length - 1);
}
