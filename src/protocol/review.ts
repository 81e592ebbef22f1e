/* What a client needs to draw a review pane. */

/** `task` is the branch if any of the work is committed, and else what is uncommitted. */
export const REVIEW_MODES = ['task', 'turn', 'new', 'uncommitted', 'branch'] as const;
export type ReviewMode = (typeof REVIEW_MODES)[number];

/** From this many columns on, old and new lines are side by side. */
export const SIDE_BY_SIDE_WIDTH = 130;

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** The function or section that it is in, as git sees it. */
  heading: string;
  /** Each begins with `+`, `-`, a space, or `\` for a missing final newline. */
  lines: string[];
}

export interface DiffFile {
  /** It changes whenever the file's diff does. */
  id: string;
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'conflicted';
  /** What the hunks do not show, such as its old name, or that it is binary. */
  notes: string[];
  added: number;
  removed: number;
  hunks: DiffHunk[];
  /** Git's mode for it, such as `100755`, if it is new, is deleted, or has another mode than before. */
  mode?: string;
}

export interface CommentView {
  id: string;
  /** Empty for a comment on the whole, whose lines are 0. */
  file_path: string;
  start_line: number;
  end_line: number;
  text: string;
  created_at: number;
  is_stale: boolean;
}

export type RevertView =
  | { kind: 'revert' | 'undo'; checkpointId: string; createdAt: number }
  /** `reason` is why the last turn has no checkpoint. It is null before any turn. */
  | { kind: 'none'; reason: string | null };

export interface ReviewView {
  mode: ReviewMode;
  baseBranch: string;
  /** When the turn began or the last review ended, in those modes. Unix seconds. */
  since?: number;
  /** The ids of the files that are marked as viewed. */
  viewed: string[];
  /** The file that was last discarded from, while that can be undone. */
  discardedFrom?: string;
  /** It changes only when the files' diff does. */
  diffId: string;
  comments: CommentView[];
  revert: RevertView;
  agentIsWorking: boolean;
  /** Why the diff is out of date or incomplete. */
  problem: string | null;
}

export const DEFAULT_PREAMBLE = 'Code review comments';

export const linesLabel = ({ start_line, end_line }: Pick<CommentView, 'start_line' | 'end_line'>): string =>
  end_line > start_line ? `${start_line}-${end_line}` : String(start_line);

/** On one line, whatever its file's name and its text hold. */
export const commentLine = (comment: CommentView): string =>
  `${comment.file_path ? `${comment.file_path}:${linesLabel(comment)}` : 'Overall'} — ${comment.text}`
    .replace(/\p{Cc}+/gu, ' ')
    .trimEnd();

export const commentsMessage = (comments: CommentView[], preamble = DEFAULT_PREAMBLE): string =>
  [`${preamble} (${comments.length}):`, '', ...comments.map(commentLine)].join('\n');

/** The number in the new file of each line of a hunk. A removed line has that of the line which follows it. */
export function newLineNumbers({ lines, newStart }: DiffHunk): number[] {
  let next = newStart;
  return lines.map((line) => (line[0] === '-' || line[0] === '\\' ? next : next++));
}

/** The first and last line of a hunk in the new file. One that leaves no lines counts as line 1. */
export function rangeOf({ lines, newStart }: DiffHunk): [number, number] {
  const first = Math.max(1, newStart);
  return [first, Math.max(first, newStart + lines.filter((line) => line[0] === '+' || line[0] === ' ').length - 1)];
}
