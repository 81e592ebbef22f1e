import { defineCommand, type Family } from '../command.ts';
import { printable, rowsOr } from '../output.ts';
import { absolutePath, handle, offering, operand, path, required, text, toggle } from '../params.ts';
import { inWindow, inWorkspace } from './flags.ts';

const name = required(operand(offering('layout', text('name', "The layout's name"))));

export const layouts: Family = {
  title: 'Saved layouts',
  commands: [
    defineCommand({
      name: 'layout save',
      summary: "Save a workspace's splits, tabs and directories",
      example: 'layout save dev',
      params: { name, force: toggle('Replace a layout of that name'), ...inWorkspace },
      async run(args, context) {
        const result = await context.call('layout.save', {
          ...context.target(args),
          name: args.name,
          force: args.force,
        });
        context.out.result(result, `OK layout=${result.name} path=${result.path}`);
      },
    }),
    defineCommand({
      name: 'layout apply',
      summary: 'Open a saved layout in the background, and type its commands',
      example: 'layout apply dev --cwd ~/src/api',
      params: {
        name,
        cwd: path('dir', 'Where its relative directories start. Default: this one'),
        workspace: handle('workspace', 'Rearrange this workspace, keeping its programs. Default: open a new one'),
        ...inWindow,
      },
      async run(args, context) {
        const { name, cwd = absolutePath('.'), workspace: workspace_id } = args;
        const result = await context.call('layout.apply', { ...context.target(args), workspace_id, name, cwd });
        context.out.result(result, `OK layout=${name} ${context.out.handles(result, 'workspace')}`);
      },
    }),
    defineCommand({
      name: 'layout list',
      summary: 'List the saved layouts',
      async run(_, { call, out }) {
        const result = await call('layout.list', {});
        const rows = result.layouts.map(({ name, saved_at, error }) => {
          const note = error ?? (saved_at && `saved ${saved_at}`);
          return printable(note ? `${name}  (${note})` : name);
        });
        out.result(result, rowsOr('No layouts', rows));
      },
    }),
  ],
};
