import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, defineCommand, exactlyOne, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { windowFlag } from '../globals.ts';
import { pairs, row, rowsOr } from '../output.ts';
import { handle, operand, path, phrase, required, text, toggle } from '../params.ts';
import { color, dryRun, index, inWindow, inWorkspace, launch, launchParams } from './flags.ts';

const named = { workspace: required(handle('workspace', 'The workspace')) };

export const looksLikePath = (word: string): boolean => /^\.\.?$|^~|\//.test(word);

export const openPath = defineCommand({
  name: '<path>',
  summary: 'Open a workspace in a directory',
  details: 'It starts the server if there is none.',
  example: '~/src/api',
  params: {
    path: required(operand(path('path', 'Is . or .., starts with ~, or holds a /. A file means its directory'))),
    ...inWindow,
  },
  async run(args, context) {
    const stats = statSync(args.path, { throwIfNoEntry: false });
    if (!stats) throw new UsageError(`no such file or directory: ${args.path}`);
    const cwd = stats.isDirectory() ? args.path : dirname(args.path);
    const client = await context.connectOrStart();
    const result = (await client.call('window.list')).windows.length
      ? await client.call('workspace.create', { ...context.target(args), cwd })
      : await client.call('window.create', { cwd, name: args.window });
    context.out.ok(result, 'workspace');
  },
});

function selectRelative(which: 'next' | 'previous' | 'last', summary: string): Command {
  return defineCommand({
    name: `${which}-workspace`,
    summary,
    params: inWindow,
    run: (args, context) => context.perform(`workspace.${which}`, context.target(args), 'workspace'),
  });
}

export const workspaces: Family = {
  title: 'Workspaces',
  commands: [
    openPath,
    defineCommand({
      name: 'new-workspace',
      summary: 'Open a workspace in the background',
      example: "new-workspace --name tests --cwd api --command 'npm test'",
      params: {
        name: text('title', 'Its title. Default: that of its focused tab'),
        description: text('text', 'Shown in the sidebar'),
        command: text('command', 'Typed at its first prompt; the shell stays afterwards'),
        ...launch,
        ...inWindow,
      },
      async run(args, context) {
        const { name: title, description, command: typed_command } = args;
        const params = { ...context.target(args), ...launchParams(args), title, description, typed_command };
        await context.perform('workspace.create', params, 'workspace');
      },
    }),
    defineCommand({
      name: 'list-workspaces',
      summary: "List a session's workspaces",
      example: 'list-workspaces --json',
      params: inWindow,
      async run(args, context) {
        const result = await context.call('workspace.list', context.target(args));
        const rows = result.workspaces.map((workspace) =>
          row(workspace.selected, context.out.listed(workspace), workspace.title, workspace.selected && '[selected]'),
        );
        context.out.result(result, rowsOr('No workspaces', rows));
      },
    }),
    defineCommand({
      name: 'current-workspace',
      summary: "Print a session's selected workspace",
      params: inWindow,
      async run(args, context) {
        const result = await context.call('workspace.current', context.target(args));
        context.out.result(result, context.out.handle(result, 'workspace'));
      },
    }),
    defineCommand({
      name: 'select-workspace',
      summary: 'Show a workspace',
      example: 'select-workspace --workspace workspace:2',
      params: { ...named, ...inWindow },
      run: (args, context) =>
        context.perform('workspace.select', { ...context.target(args), workspace_id: args.workspace }, 'workspace'),
    }),
    selectRelative('next', 'Show the next workspace'),
    selectRelative('previous', 'Show the previous workspace'),
    selectRelative('last', 'Show the workspace that was selected before'),
    defineCommand({
      name: 'rename-workspace',
      summary: 'Give a workspace a fixed title',
      example: 'rename-workspace Fix the login bug',
      params: { ...inWorkspace, title: required(phrase('The new title')) },
      async run(args, context) {
        const { workspace_id } = await context.call('surface.current', context.target(args));
        await context.perform('workspace.rename', { workspace_id, title: args.title }, 'workspace');
      },
    }),
    defineCommand({
      name: 'reorder-workspace',
      summary: 'Move a workspace in the sidebar',
      details: 'Give one of --index, --before and --after.',
      example: 'reorder-workspace --workspace workspace:3 --index 0',
      params: {
        ...named,
        index,
        before: handle('workspace', 'Put it before this workspace'),
        after: handle('workspace', 'Put it after this workspace'),
      },
      async run({ workspace, index, before, after }, { call, out }) {
        exactlyOne('reorder-workspace', { index, before, after });
        const position = { index, before_workspace_id: before, after_workspace_id: after };
        const result = await call('workspace.reorder', { workspace_id: workspace, ...position });
        out.result(result, `OK ${out.handles(result, 'workspace', 'window')} index=${result.index}`);
      },
    }),
    defineCommand({
      name: 'move-workspace-to-window',
      summary: 'Move a workspace to another session',
      example: 'move-workspace-to-window --workspace workspace:3 --window api',
      params: { ...named, window: required(windowFlag('The destination')) },
      async run({ workspace, window }, context) {
        const params = { workspace_id: workspace, window_id: window };
        await context.perform('workspace.move_to_window', params, 'workspace', 'window');
      },
    }),
    defineCommand({
      name: 'workspace-action',
      summary: 'Pin, colour, describe or mark a workspace, or close others',
      details:
        'The actions are pin, unpin, rename, clear-name, set-description, clear-description, set-color, clear-color, ' +
        'move-up, move-down, move-top, close-others, close-above, close-below, mark-read and mark-unread.',
      example: 'workspace-action --action set-color --color teal',
      params: {
        action: required(text('action', 'What to do')),
        title: text('title', 'For rename'),
        description: text('text', 'For set-description'),
        color,
        ...inWorkspace,
        ...dryRun,
      },
      async run(args, context) {
        const { action, title, description, color } = args;
        const params = { ...context.target(args), action, title, description, color, dry_run: args['dry-run'] };
        const result = await context.call('workspace.action', params);
        if (context.out.preview(result)) return;
        const handles = context.out.handles(result, 'workspace', 'window');
        const extras = pairs({ closed: result.closed, index: result.index, color: result.color });
        context.out.result(result, `OK action=${result.action} ${handles} ${extras}`.trimEnd());
      },
    }),
    defineCommand({
      name: 'close-workspace',
      summary: 'Close a workspace, and end its programs',
      example: 'close-workspace --workspace workspace:2',
      params: {
        ...named,
        cascade: toggle("If it is its session's last, close the session too"),
        ...inWindow,
        ...dryRun,
      },
      async run(args, context) {
        const params = {
          ...context.target(args),
          workspace_id: args.workspace,
          cascade: args.cascade,
          dry_run: args['dry-run'],
        };
        await context.perform('workspace.close', params, 'workspace');
      },
    }),
  ],
};
