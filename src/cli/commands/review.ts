import { commentLine } from '../../protocol/review.ts';
import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { pairs, rowsOr } from '../output.ts';
import { choice, offering, operand, phrase, required, text, toggle, valued } from '../params.ts';
import { direction, onSurface } from './flags.ts';

const comparison = {
  mode: choice(['uncommitted', 'branch'], 'Changes since HEAD, or since the branch left its base'),
  'base-branch': text('branch', 'The base. Default: what the branch was started from'),
};
const id = required(operand(text('id', 'The comment')));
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
      name: 'review comment add',
      summary: 'Comment on lines of a changed file',
      example: 'review comment add src/login.ts 12-14 Handle the empty case',
      params: {
        file: required(operand(offering('path', text('file', "From the repository's root, or absolute")))),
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
