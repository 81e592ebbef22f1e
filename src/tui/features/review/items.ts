import { type CommentView, type DiffFile, type DiffHunk, newLineNumbers } from '../../../protocol/review.ts';

/* A review as one long list. Each item takes one row or more, and is styled only when it comes into view. */

export interface LineItem {
  kind: 'line';
  file: DiffFile;
  sign: '+' | '-' | ' ';
  text: string;
  oldNumber: number;
  /** For a removed line, the nearest line that is still there: comments are on the new file. */
  newNumber: number;
  /** The line that it replaces, or that replaces it. */
  counterpart?: string;
}

export type Item =
  | LineItem
  | { kind: 'blank'; file?: DiffFile }
  | { kind: 'summary'; file?: undefined; files: DiffFile[] }
  /** `entry` is a row of the list of files, and `file` the head of its diff. */
  | { kind: 'entry' | 'file'; file: DiffFile }
  | { kind: 'hunk' | 'note'; file: DiffFile; text: string }
  | { kind: 'comment'; file?: DiffFile; comment: CommentView };

export const takesCursor = ({ kind }: Item): boolean => ['line', 'entry', 'file', 'comment'].includes(kind);

/** Pairs the lines of each removed run with those of an added run of the same length. */
function pairUp(lines: LineItem[]): void {
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [before, after] = [lines[at], lines[at + removed.length]] as [LineItem, LineItem];
      before.counterpart = after.text;
      after.counterpart = before.text;
    }
  }
}

function hunkItems(file: DiffFile, hunk: DiffHunk): Item[] {
  const numbers = newLineNumbers(hunk);
  const last = numbers[hunk.lines.findLastIndex((line) => /^[+ ]/.test(line))] ?? 1;
  let oldNumber = hunk.oldStart;
  const items = hunk.lines.map((line, index): Item => {
    const sign = line[0] as LineItem['sign'] | '\\';
    if (sign === '\\') return { kind: 'note', file, text: 'No newline at the end' };
    const newNumber = Math.min(numbers[index] as number, last);
    return { kind: 'line', file, sign, text: line.slice(1), oldNumber: sign === '+' ? 0 : oldNumber++, newNumber };
  });
  pairUp(items.filter((item) => item.kind === 'line'));
  return hunk.newStart > 1 ? [{ kind: 'hunk', file, text: hunk.heading }, ...items] : items;
}

export function diffItems(files: DiffFile[]): Item[] {
  return [
    { kind: 'summary', files },
    ...files.map((file): Item => ({ kind: 'entry', file })),
    ...files.flatMap((file): Item[] => [
      { kind: 'blank' },
      { kind: 'file', file },
      ...file.notes.map((text): Item => ({ kind: 'note', file, text })),
      ...file.hunks.flatMap((hunk) => hunkItems(file, hunk)),
    ]),
  ];
}

/** Each comment goes under its last line, or as near as the diff has. One whose file has gone goes to the top. */
export function withComments(items: Item[], comments: CommentView[]): Item[] {
  const places = new Map<CommentView, Item>();
  const byPath = new Map<string | undefined, CommentView[]>();
  for (const comment of comments) byPath.set(comment.file_path, [...(byPath.get(comment.file_path) ?? []), comment]);
  for (const item of items) {
    for (const comment of byPath.get(item.file?.path) ?? []) {
      if (item.kind === 'file' || (item.kind === 'line' && item.newNumber <= comment.end_line))
        places.set(comment, item);
    }
  }
  const under = new Map<Item | undefined, Item[]>();
  for (const comment of comments) {
    const place = places.get(comment) ?? items[0];
    under.set(place, [...(under.get(place) ?? []), { kind: 'comment', file: place?.file, comment }]);
  }
  return items.flatMap((item) => (under.has(item) ? [item, ...(under.get(item) as Item[])] : item));
}

/** Where an item of an earlier list is now, or what is nearest to it. */
export function indexOfSame(items: Item[], old: Item | undefined, fallback: number): number {
  const same = old ? items.indexOf(old) : -1;
  if (same >= 0) return same;
  const isAlike = (item: Item): boolean => {
    if (item.kind === 'comment' && old?.kind === 'comment') return item.comment.id === old.comment.id;
    if (item.kind !== old?.kind || item.kind === 'comment' || item.file?.path !== old.file?.path) return false;
    if (item.kind === 'line' && old.kind === 'line') return item.newNumber >= old.newNumber;
    return 'text' in item && 'text' in old ? item.text === old.text : item.kind !== 'blank';
  };
  const alike = items.findIndex(isAlike);
  return alike >= 0 ? alike : Math.max(0, Math.min(fallback, items.length - 1));
}
