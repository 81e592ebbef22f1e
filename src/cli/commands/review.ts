import { editorVariables } from '../../base/editor.ts';
import { commentLine, linesLabel, REVIEW_MODES } from '../../protocol/review.ts';
import { safeText } from '../../vt/safe-text.ts';
import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { pairs, rowsOr } from '../output.ts';
import { choice, integer, offering, operand, phrase, required, text, toggle, valued } from '../params.ts';
import { direction, onSurface } from './flags.ts';

const comparison = {
  mode: choice(
    REVIEW_MODES,
    'The whole task, the last turn, what is new since the last review, or since HEAD or the base',
  ),
  'base-branch': text('branch', 'The base. Default: what the branch was started from'),
};
const id = required(operand(text('id', 'The comment')));
const file = required(operand(offering('path', text('file', "From the repository's root, or absolute"))));
const commentText = required(phrase('The comment'));

const lines = valued('n|n-m', 'A line of the new file, or a range', (word) => {
  const [, start, end = start] = /^([1-9]\d*)(?:-([1-9]\d*))?$/.exec(word) ?? [];
  if (!start) throw new UsageError(`the line must be a number or a range like 12-14, not '${word}'`);
  return { start_line: Number(start), end_line: Number(end) };
});

export const review: Family = {
  title: 'Review',
  commands: [
    defineCommand({
      name: 'review open',
      summary: "Show a terminal's git changes in a pane beside it",
      example: 'review open --mode branch',
      params: { ...comparison, direction, focus: toggle('Move the focus to it'), ...onSurface },
      async run(args, context) {
        const { mode, 'base-branch': base_branch, direction, focus } = args;
        const result = await context.call('review.open', {
          ...context.target(args),
          mode,
          base_branch,
          direction,
          focus,
        });
        const handles = context.out.handles(result, 'surface', 'pane');
        context.out.result(result, `OK ${handles} ${pairs({ diffable_files: result.diffable_file_count })}`);
      },
    }),
    defineCommand({
      name: 'review refresh',
      summary: "Read a review's diff again",
      params: { ...comparison, ...onSurface },
      async run(args, context) {
        const { mode, 'base-branch': base_branch } = args;
        const result = await context.call('review.refresh', { ...context.target(args), mode, base_branch });
        context.out.result(result, `OK ${pairs({ files: result.file_count, diffable: result.diffable_file_count })}`);
      },
    }),
    defineCommand({
      name: 'review files',
      summary: 'List the changed files, with the lines of their hunks',
      params: onSurface,
      async run(args, context) {
        const result = await context.call('review.file.list', context.target(args));
        const rows = result.files.map(({ file_path, status, additions, deletions, hunks, viewed }) => {
          const facts = [status, `+${additions} -${deletions}`, hunks.map(linesLabel).join(','), viewed && '[viewed]'];
          return [safeText(file_path), ...facts].filter(Boolean).join('  ');
        });
        context.out.result(result, rowsOr('No changes', rows));
      },
    }),
    defineCommand({
      name: 'review viewed',
      summary: 'Mark a file as viewed, until it changes',
      example: 'review viewed src/login.ts',
      params: { file, clear: toggle('Take the mark away'), ...onSurface },
      async run(args, context) {
        const params = { ...context.target(args), file_path: args.file, viewed: !args.clear };
        context.out.result(await context.call('review.file.mark', params), 'OK');
      },
    }),
    defineCommand({
      name: 'review edit',
      summary: 'Open a changed file in your editor, as a tab of the review',
      example: 'review edit src/login.ts 12',
      params: { file, line: operand(integer('line', 'Default: 1', 1)), ...onSurface },
      async run(args, context) {
        const params = { ...context.target(args), file_path: args.file, line: args.line, env: editorVariables() };
        const result = await context.call('review.file.edit', params);
        context.out.result(result, `OK ${context.out.handles(result, 'surface')}`);
      },
    }),
    defineCommand({
      name: 'review discard',
      summary: 'Discard the hunk that has a line',
      example: 'review discard src/login.ts 12',
      params: {
        file,
        line: required(operand(integer('line', 'In the new file. 1 for a deleted file', 1))),
        ...onSurface,
      },
      async run(args, context) {
        const params = { ...context.target(args), file_path: args.file, line: args.line };
        const result = await context.call('review.discard', params);
        context.out.result(result, `OK ${pairs(result)}`);
      },
    }),
    defineCommand({
      name: 'review undo',
      summary: 'Put a discarded hunk back',
      params: { id: operand(text('id', 'The discard. Default: the latest')), ...onSurface },
      async run(args, context) {
        const result = await context.call('review.undo_discard', { ...context.target(args), discard_id: args.id });
        context.out.result(result, 'OK');
      },
    }),
    defineCommand({
      name: 'review comment overall',
      summary: 'Comment on the whole',
      example: 'review comment overall Add a test for this',
      params: { text: commentText, ...onSurface },
      async run(args, context) {
        const result = await context.call('review.comment.add', { ...context.target(args), text: args.text });
        context.out.result(result, `OK ${pairs(result)}`);
      },
    }),
    defineCommand({
      name: 'review comment add',
      summary: 'Comment on lines of a changed file',
      example: 'review comment add src/login.ts 12-14 Handle the empty case',
      params: {
        file,
        line: required(operand(lines)),
        text: commentText,
        ...onSurface,
      },
      async run(args, context) {
        const { file: file_path, line, text } = args;
        const result = await context.call('review.comment.add', { ...context.target(args), file_path, ...line, text });
        context.out.result(result, `OK ${pairs(result)}`);
      },
    }),
    defineCommand({
      name: 'review comment edit',
      summary: 'Replace the text of a comment',
      example: 'review comment edit "$id" Handle null too',
      params: { id, text: commentText, ...onSurface },
      async run(args, context) {
        const params = { ...context.target(args), comment_id: args.id, text: args.text };
        context.out.result(await context.call('review.comment.edit', params), 'OK');
      },
    }),
    defineCommand({
      name: 'review comment remove',
      summary: 'Delete a comment',
      example: 'review comment remove "$id"',
      params: { id, ...onSurface },
      async run(args, context) {
        const params = { ...context.target(args), comment_id: args.id };
        context.out.result(await context.call('review.comment.remove', params), 'OK');
      },
    }),
    defineCommand({
      name: 'review comment list',
      summary: 'List the unsent comments',
      params: onSurface,
      async run(args, context) {
        const result = await context.call('review.comment.list', context.target(args));
        const rows = result.comments.map(
          (each) => `${each.id}  ${commentLine(each)}${each.is_stale ? ' [stale]' : ''}`,
        );
        context.out.result(result, rowsOr('No comments', rows));
      },
    }),
    defineCommand({
      name: 'review send',
      summary: 'Send the comments to the agent as one message',
      example: 'review send --preamble "Please fix"',
      params: {
        preamble: text('text', 'The first words. Default: Code review comments'),
        force: toggle('Send even to a shell at its prompt'),
        ...onSurface,
      },
      async run(args, context) {
        const { preamble, force } = args;
        const result = await context.call('review.send_comments', { ...context.target(args), preamble, force });
        context.out.result(result, `OK ${pairs({ sent_count: result.sent_count })}`);
      },
    }),
  ],
};
