import * as z from 'zod';
import { DEFAULT_PREAMBLE, type DiffFile, REVIEW_MODES, type ReviewView } from '../review.ts';
import { defineMethod } from './define.ts';
import {
  execText,
  inWorkspace,
  KIB,
  launch,
  onSurface,
  paging,
  splitDirection,
  surfaceId,
  textUpTo,
} from './params.ts';
import { allIds, count, flag, nextPage, pair, text, windowIds } from './shapes.ts';

const mode = z.enum(REVIEW_MODES);
const comparison = {
  mode: mode
    .optional()
    .describe(
      'The whole task (default), the last turn, what is new since the last review, since HEAD, or since the base',
    ),
  base_branch: execText.min(1).optional().describe('Default, and if it is missing: what the branch was started from'),
};
const onReview = {
  surface_id: surfaceId.optional().describe("The review pane or its terminal. Default: the workspace's review"),
  ...inWorkspace,
};
const counts = { file_count: count, diffable_file_count: count };
const commentText = textUpTo(8 * KIB).refine((value) => value.trim() !== '', 'must not be blank');
const line = z.int().min(1);
const filePath = text.min(1).describe("From the repository's root");
const fileId = text.min(1).optional().describe('From review.file.list. If the file has changed since, it is refused');
const ok = { ok: z.literal(true) };

export const reviewMethods = [
  defineMethod({
    name: 'review.open',
    description: "Show the git changes of a terminal's repository in a review pane beside it.",
    effect: 'focus',
    params: () => ({
      ...onSurface,
      ...comparison,
      direction: splitDirection.optional().describe('Default: right. With focus, down if that would be narrow'),
      focus: flag.default(false).describe('A pane too narrow for lines side by side is zoomed, too'),
    }),
    result: { ...allIds, ...pair('source_surface'), ...pair('source_pane'), mode, base_branch: text, ...counts },
  }),
  defineMethod({
    name: 'review.refresh',
    description: "Read a review pane's diff again, or change what it compares.",
    effect: 'write',
    params: { ...onReview, ...comparison },
    result: { ...counts, generated_at: count },
  }),
  defineMethod({
    name: 'review.file.list',
    description: 'List the changed files of a review pane, with their hunks and viewed marks.',
    effect: 'read',
    params: { ...onReview, ...paging },
    result: () => ({
      files: z.array(
        z.object({
          file_path: text,
          file_id: text.describe('It changes whenever the diff of the file does'),
          status: z.enum(['added', 'deleted', 'modified', 'renamed', 'conflicted']),
          additions: count,
          deletions: count,
          hunks: z.array(z.object({ start_line: count, end_line: count })),
          viewed: flag,
        }),
      ),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'review.file.mark',
    description: 'Mark a file of a review as viewed, until it changes, or take the mark away.',
    effect: 'write',
    displayOnly: true,
    params: () => ({ ...onReview, file_path: filePath, file_id: fileId, viewed: flag.default(true) }),
    result: ok,
  }),
  defineMethod({
    name: 'review.file.edit',
    description: "Open a file of a review in the person's editor, as a tab. The diff is read again when it closes.",
    effect: 'focus',
    params: () => ({ ...onReview, file_path: filePath, line: line.default(1), env: launch.env }),
    result: allIds,
  }),
  defineMethod({
    name: 'review.discard',
    description:
      "Discard one hunk of a review from its file. It is refused if the hunk's lines have changed meanwhile.",
    effect: 'destructive',
    displayOnly: true,
    params: () => ({
      ...onReview,
      file_path: filePath,
      file_id: fileId,
      line: line.describe('Any line of the hunk, in the new file. 1 for a deleted file'),
    }),
    result: { discard_id: text },
  }),
  defineMethod({
    name: 'review.undo_discard',
    description: 'Put a discarded hunk back. It is refused if the lines there have changed meanwhile.',
    effect: 'write',
    displayOnly: true,
    params: () => ({ ...onReview, discard_id: text.min(1).optional().describe('Default: the latest') }),
    result: { file_path: text },
  }),
  defineMethod({
    name: 'review.comment.add',
    description: 'Add a comment to a review pane: on lines of a changed file, or on the whole.',
    effect: 'write',
    displayOnly: true,
    params: () => ({
      ...onReview,
      file_path: filePath.optional().describe("From the repository's root. Without it and the lines, on the whole"),
      start_line: line.optional().describe('From 1, in the new file'),
      end_line: line.optional().describe('Default: start_line'),
      text: commentText,
    }),
    result: { comment_id: text },
  }),
  defineMethod({
    name: 'review.comment.edit',
    description: 'Replace the text of an unsent review comment.',
    effect: 'write',
    displayOnly: true,
    params: () => ({ ...onReview, comment_id: text.min(1), text: commentText }),
    result: ok,
  }),
  defineMethod({
    name: 'review.comment.remove',
    description: 'Delete an unsent review comment.',
    effect: 'destructive',
    displayOnly: true,
    params: () => ({ ...onReview, comment_id: text.min(1) }),
    result: ok,
    tool: { target: 'optional' },
  }),
  defineMethod({
    name: 'review.comment.list',
    description: 'List the unsent comments of a review pane, by file and line.',
    effect: 'read',
    params: { ...onReview, ...paging },
    result: () => ({
      comments: z.array(
        z.object({
          id: text,
          file_path: text.describe('Empty for a comment on the whole'),
          start_line: count,
          end_line: count,
          text,
          created_at: count,
          is_stale: flag.describe('Its lines have changed since, or its file has left the diff'),
        }),
      ),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'review.send_comments',
    description: "Submit a review pane's comments to the agent in its terminal as one message, and then forget them.",
    effect: 'write',
    displayOnly: true,
    params: () => ({
      ...onReview,
      preamble: commentText.default(DEFAULT_PREAMBLE),
      force: flag.default(false).describe('Send even to a shell at its prompt'),
    }),
    result: { sent_count: count, ...pair('target_surface'), ...windowIds },
    tool: { target: 'explicit' },
  }),
  defineMethod({
    name: 'client.review',
    description: 'All that a review pane shows but its diff.',
    effect: 'read',
    params: { surface_id: surfaceId },
    result: { review: z.custom<ReviewView>() },
  }),
  defineMethod({
    name: 'client.review_diff',
    description: "Some files of a review pane's diff, in pages small enough to hold nothing up.",
    effect: 'read',
    params: { surface_id: surfaceId, offset: paging.offset },
    result: { diffId: text, files: z.custom<DiffFile[]>(), ...nextPage },
  }),
] as const;
