import type { ResultOf } from '../../protocol/methods/index.ts';
import { type Command, defineCommand, type Family } from '../command.ts';
import type { Context, Target, TargetFlags } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { boolean, choice, handle, integer, operand, phrase, required, text, valued } from '../params.ts';
import { color, inWorkspace, surfaceFlag } from './flags.ts';

type SidebarState = ResultOf<'workspace.sidebar_state'>;

const onRow = { ...inWorkspace, surface: surfaceFlag('The workspace that holds this tab') };
const key = required(operand(text('key', 'Names the entry')));

const priority = valued('n', 'Higher comes first. Default: 0', (word, label) => {
  if (!/^-?\d+$/.test(word)) throw new UsageError(`${label} must be a whole number, not '${word}'`);
  return Number(word);
});

const fraction = valued('value', 'From 0 to 1', (word, label) => {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(word)) throw new UsageError(`${label} must be a number from 0 to 1, not '${word}'`);
  return Number(word);
});

/** The server takes no report without a target, so from outside a pane we name the selected workspace. */
async function rowOf(context: Context, flags: TargetFlags): Promise<Target> {
  const target = context.target(flags);
  if (target.workspace_id || target.surface_id) return target;
  return { workspace_id: await workspaceOf(context, flags) };
}

async function workspaceOf(context: Context, flags: TargetFlags): Promise<string> {
  return (await context.call('surface.current', context.target(flags))).workspace_id;
}

function statusLine({ key, value, icon, color, url, priority, format }: SidebarState['status_entries'][0]): string {
  const extras = pairs({ icon, color, url, priority: priority || null, format: format === 'plain' ? null : format });
  return printable(`${key}=${value}${extras && ` ${extras}`}`);
}

function blockLine({ key, markdown, priority }: SidebarState['metadata_blocks'][0]): string {
  return printable(`${key}=${markdown.replaceAll('\n', '\\n')}${priority ? ` priority=${priority}` : ''}`);
}

function logLine({ source, level, message }: SidebarState['recent_log_entries'][0]): string {
  return printable(`${source ? `[${source}] ` : ''}[${level}] ${message}`);
}

function stateLines(state: SidebarState): string[] {
  const { git_branch: git, pull_request: request, progress } = state;
  const fields = {
    tab: state.workspace_id,
    color: state.color,
    cwd: state.cwd,
    focused_cwd: state.focused_cwd,
    focused_panel: state.focused_surface_id,
    git_branch: git && `${git.branch} ${git.dirty ? 'dirty' : 'clean'}`,
    pr: request && `#${request.number} ${request.state} ${request.url}`,
    pr_label: request?.label,
    pr_checks: request?.checks,
    ports: state.ports.join(','),
    progress: progress && `${progress.value.toFixed(2)} ${progress.label ?? ''}`.trimEnd(),
  };
  const section = (name: string, lines: string[], count = lines.length): string[] => [
    `${name}_count=${count}`,
    ...lines.map((line) => `  ${line}`),
  ];
  return [
    ...Object.entries(fields).map(([name, value]) => printable(`${name}=${value || 'none'}`)),
    ...section('status', state.status_entries.map(statusLine)),
    ...section('meta_block', state.metadata_blocks.map(blockLine)),
    ...section('log', state.recent_log_entries.map(logLine), state.log_count),
  ];
}

function clearAll(method: 'clear_progress' | 'clear_log' | 'reset_sidebar', summary: string): Command {
  const name = method.replace('_', '-');
  return defineCommand({
    name,
    summary,
    params: onRow,
    run: async (args, context) => context.perform(`workspace.${method}`, await rowOf(context, args)),
  });
}

function clearEntry(method: 'clear_status' | 'clear_meta_block', summary: string): Command {
  const name = method.replaceAll('_', '-');
  return defineCommand({
    name,
    summary,
    example: `${name} build`,
    params: { key, ...onRow },
    run: async (args, context) =>
      context.perform(`workspace.${method}`, { ...(await rowOf(context, args)), key: args.key }),
  });
}

export const sidebar: Family = {
  title: 'Sidebar',
  commands: [
    defineCommand({
      name: 'set-status',
      summary: "Show a status in a workspace's row",
      example: 'set-status build passing --icon ✓ --color green',
      params: {
        key,
        value: required(phrase('What to show')),
        icon: text('icon', 'A glyph to show before it'),
        color,
        url: text('url', 'Opened by a click; http or https'),
        priority,
        format: choice(['plain', 'markdown', 'md'], 'Default: plain'),
        pid: integer('pid', 'The status goes when this process ends', 1),
        ...onRow,
      },
      async run(args, context) {
        const { key, value, icon, color, url, priority, format, pid } = args;
        const params = { ...(await rowOf(context, args)), key, value, icon, color, url, priority, format, pid };
        await context.perform('workspace.set_status', params);
      },
    }),
    clearEntry('clear_status', 'Remove a status'),
    defineCommand({
      name: 'list-status',
      summary: "List a workspace's statuses",
      params: onRow,
      async run(args, context) {
        const result = await context.call('workspace.list_status', context.target(args));
        context.out.result(result, rowsOr('No status entries', result.entries.map(statusLine)));
      },
    }),
    defineCommand({
      name: 'set-progress',
      summary: 'Show a progress bar',
      example: 'set-progress 0.4 --label Compiling',
      params: { value: required(operand(fraction)), label: text('text', 'Shown beside the bar'), ...onRow },
      async run(args, context) {
        const params = { ...(await rowOf(context, args)), value: args.value, label: args.label };
        await context.perform('workspace.set_progress', params);
      },
    }),
    clearAll('clear_progress', 'Remove the progress bar'),
    defineCommand({
      name: 'log',
      summary: "Add a line to a workspace's log",
      example: 'log --level success --source ci All tests pass',
      params: {
        level: choice(['info', 'progress', 'success', 'warning', 'error'], 'Default: info'),
        source: text('name', 'Who says it'),
        ...onRow,
        message: required(phrase('The line')),
      },
      async run(args, context) {
        const { message, level, source } = args;
        await context.perform('workspace.log', { ...(await rowOf(context, args)), message, level, source });
      },
    }),
    defineCommand({
      name: 'list-log',
      summary: "Print a workspace's log",
      example: 'list-log --limit 10',
      params: { limit: integer('n', 'Only the newest n lines', 0), ...onRow },
      async run(args, context) {
        const result = await context.call('workspace.list_log', { ...context.target(args), limit: args.limit });
        context.out.result(result, rowsOr('No log entries', result.entries.map(logLine)));
      },
    }),
    clearAll('clear_log', 'Empty the log'),
    defineCommand({
      name: 'report-meta-block',
      summary: 'Show a few lines of markdown',
      example: "report-meta-block plan '**Plan**\\n- migrate\\n- deploy'",
      params: { key, markdown: required(phrase('The text. \\n starts a new line')), priority, ...onRow },
      async run(args, context) {
        const { key, markdown, priority } = args;
        const params = { ...(await rowOf(context, args)), key, markdown, priority };
        await context.perform('workspace.report_meta_block', params);
      },
    }),
    clearEntry('clear_meta_block', 'Remove a markdown block'),
    defineCommand({
      name: 'sidebar-state',
      summary: "Print all of a workspace's row",
      example: 'sidebar-state --workspace workspace:2',
      params: onRow,
      async run(args, context) {
        const result = await context.call('workspace.sidebar_state', context.target(args));
        context.out.result(result, stateLines(result).join('\n'));
      },
    }),
    clearAll('reset_sidebar', 'Remove all that was reported to a row'),
    defineCommand({
      name: 'nest-workspace',
      summary: 'Nest a workspace under another',
      example: 'nest-workspace --workspace workspace:3 --parent workspace:1',
      params: { parent: required(handle('workspace', 'The workspace to nest it under')), ...inWorkspace },
      async run(args, context) {
        const params = { workspace_id: await workspaceOf(context, args), parent_workspace_id: args.parent };
        await context.perform('workspace.nest', params, 'workspace');
      },
    }),
    defineCommand({
      name: 'unnest-workspace',
      summary: 'Bring a workspace back to the top level',
      example: 'unnest-workspace --workspace workspace:3',
      params: inWorkspace,
      run: async (args, context) =>
        context.perform('workspace.unnest', { workspace_id: await workspaceOf(context, args) }, 'workspace'),
    }),
    defineCommand({
      name: 'fold-workspace',
      summary: 'Hide or show the workspaces nested under one',
      example: 'fold-workspace --workspace workspace:1 --folded true',
      params: { folded: boolean('Default: the opposite of now'), ...inWorkspace },
      async run(args, context) {
        const params = { workspace_id: await workspaceOf(context, args), folded: args.folded };
        const result = await context.call('workspace.fold', params);
        context.out.result(result, `OK ${context.out.handle(result, 'workspace')} folded=${result.folded}`);
      },
    }),
  ],
};
