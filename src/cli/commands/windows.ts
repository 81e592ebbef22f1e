import { workingDirectory } from '../../base/paths.ts';
import { defineCommand, type Family } from '../command.ts';
import { windowFlag } from '../globals.ts';
import { row, rowsOr } from '../output.ts';
import { phrase, required, text } from '../params.ts';
import { dryRun, inWindow, launch, launchParams } from './flags.ts';

const named = { window: required(windowFlag('The session')) };

export const windows: Family = {
  title: 'Sessions, by id',
  commands: [
    defineCommand({
      name: 'list-windows',
      summary: 'List the sessions, by UUID',
      example: 'list-windows --json',
      async run(_, { call, out }) {
        const { windows } = await call('window.list');
        const rows = windows.map(({ key, index, id, selected_workspace_id, workspace_count }) =>
          row(key, `${index}: ${id} selected_workspace=${selected_workspace_id} workspaces=${workspace_count}`),
        );
        out.result(windows, rowsOr('No windows', rows), 'both');
      },
    }),
    defineCommand({
      name: 'current-window',
      summary: 'Print the UUID of the session that was used last',
      async run(_, { call, out }) {
        const result = await call('window.current');
        out.result(result, result.window_id);
      },
    }),
    defineCommand({
      name: 'new-window',
      summary: 'Open a session in the background',
      example: 'new-window --name api --cwd ~/src/api',
      params: { name: text('name', "The session's name"), ...launch },
      async run(args, { call, out }) {
        const params = { ...launchParams(args), cwd: args.cwd ?? workingDirectory(), name: args.name };
        const result = await call('window.create', params);
        out.result(result, `OK ${result.window_id}`);
      },
    }),
    defineCommand({
      name: 'focus-window',
      summary: 'Switch the most recently used client to a session',
      example: 'focus-window --window api',
      params: named,
      run: ({ window }, context) => context.perform('window.focus', { window_id: window }),
    }),
    defineCommand({
      name: 'rename-window',
      summary: 'Give a session another name',
      example: 'rename-window --window api backend',
      params: { ...inWindow, name: required(phrase('The new name. "." and ":" become "_"')) },
      async run(args, context) {
        const window_id = args.window ?? (await context.call('surface.current', context.target())).window_id;
        await context.perform('window.rename', { window_id, name: args.name }, 'window');
      },
    }),
    defineCommand({
      name: 'close-window',
      summary: 'Close a session, and end its programs',
      example: 'close-window --window api',
      params: { ...named, ...dryRun },
      run: ({ window, 'dry-run': dry_run }, context) => context.perform('window.close', { window_id: window, dry_run }),
    }),
  ],
};
