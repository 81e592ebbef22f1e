import { type Command, defineCommand, type Family } from '../command.ts';
import { printable } from '../output.ts';
import { operand, path, required } from '../params.ts';
import { direction, onSurface } from './flags.ts';

const open = (name: string, summary: string): Command =>
  defineCommand({
    name,
    summary,
    details: 'The pane follows the file as it changes. Focus stays where it is.',
    example: `${name} PLAN.md --direction down`,
    params: { path: required(operand(path('path', 'The file'))), direction, ...onSurface },
    async run(args, context) {
      const { path, direction } = args;
      const result = await context.call('markdown.open', { ...context.target(args), path, direction });
      context.out.result(result, `OK ${context.out.handles(result, 'surface', 'pane')} path=${printable(result.path)}`);
    },
  });

export const markdown: Family = {
  title: 'Markdown',
  commands: [
    open('markdown', 'Show a markdown file in a new pane'),
    { ...open('markdown open', 'The same as markdown'), isRepeat: true },
  ],
};
