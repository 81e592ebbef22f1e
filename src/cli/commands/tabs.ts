import type { ParamsOf } from '../../protocol/methods/index.ts';
import { defineCommand, exactlyOne, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { windowFlag } from '../globals.ts';
import { counted, pairs, row, rowsOr } from '../output.ts';
import { boolean, handle, operand, phrase, required, text, toggle } from '../params.ts';
import {
  color,
  direction,
  dryRun,
  index,
  inWorkspace,
  launch,
  launchParams,
  onPane,
  onPanel,
  onSurface,
  size,
  surfaceFlag,
  type,
} from './flags.ts';

const named = { surface: required(surfaceFlag('The tab')) };
const onTab = { tab: handle('surface', 'The same as --surface'), ...onSurface };
const position = {
  index,
  before: handle('surface', 'Put it before this tab'),
  after: handle('surface', 'Put it after this tab'),
};

async function actOnTab({ call, out }: Context, params: ParamsOf<'tab.action'>): Promise<void> {
  const result = await call('tab.action', params);
  if (out.preview(result)) return;
  const extras = pairs({ closed: result.closed, created: out.handle(result, 'created_tab') });
  out.result(result, `OK action=${result.action} ${out.handles(result, 'tab', 'workspace')} ${extras}`.trimEnd());
}

export const tabs: Family = {
  title: 'Tabs',
  commands: [
    defineCommand({
      name: 'new-surface',
      summary: 'Open a terminal as a background tab',
      example: 'new-surface --pane pane:1 --remain-on-exit -- make',
      params: { type, ...launch, ...onPane },
      async run(args, context) {
        const params = { ...context.target(args), ...launchParams(args), type: args.type };
        await context.perform('surface.create', params, 'surface', 'pane', 'workspace');
      },
    }),
    defineCommand({
      name: 'list-panels',
      isRepeat: true,
      summary: "List a workspace's tabs",
      example: 'list-panels --json',
      params: inWorkspace,
      async run(args, context) {
        const result = await context.call('surface.list', context.target(args));
        const rows = result.surfaces.map((tab) =>
          row(tab.focused, context.out.listed(tab), tab.type, tab.focused && '[focused]', `"${tab.title}"`),
        );
        context.out.result(result, rowsOr('No surfaces', rows));
      },
    }),
    defineCommand({
      name: 'list-pane-surfaces',
      summary: "List a pane's tabs",
      example: 'list-pane-surfaces --pane pane:2',
      params: onPane,
      async run(args, context) {
        const result = await context.call('pane.surfaces', context.target(args));
        const rows = result.surfaces.map((tab) =>
          row(tab.selected, context.out.listed(tab), tab.title, tab.selected && '[selected]'),
        );
        context.out.result(result, rowsOr('No surfaces', rows));
      },
    }),
    defineCommand({
      name: 'current-surface',
      summary: "Print a workspace's focused tab",
      example: 'current-surface --workspace workspace:2',
      params: inWorkspace,
      async run(args, context) {
        const { workspace_id } = await context.call('surface.current', context.target(args));
        const result = await context.call('surface.current', { workspace_id });
        context.out.result(result, context.out.handle(result, 'surface'));
      },
    }),
    defineCommand({
      name: 'focus-panel',
      summary: 'Show a tab, and give it the keyboard',
      example: 'focus-panel --panel surface:3',
      params: onPanel,
      run: (args, context) =>
        context.perform('surface.focus', { ...context.target(args), surface_id: args.panel }, 'surface', 'workspace'),
    }),
    defineCommand({
      name: 'rename-tab',
      summary: 'Give a tab a fixed title',
      example: 'rename-tab --tab tab:3 server logs',
      params: { ...onTab, title: required(phrase('The new title')) },
      run: (args, context) => actOnTab(context, { ...context.target(args), action: 'rename', title: args.title }),
    }),
    defineCommand({
      name: 'tab-action',
      summary: 'Pin, colour or mark a tab, close others, or open one beside it',
      details:
        'The actions are rename, clear-name, set-color, clear-color, pin, unpin, mark-read, mark-unread, ' +
        'close-left, close-right, close-others and new-terminal-right.',
      example: 'tab-action --tab tab:3 --action close-others',
      params: {
        action: required(text('action', 'What to do')),
        title: text('title', 'For rename'),
        color,
        ...onTab,
        ...launch,
        ...dryRun,
      },
      run(args, context) {
        const { action, title, color, 'dry-run': dry_run } = args;
        return actOnTab(context, { ...context.target(args), ...launchParams(args), action, title, color, dry_run });
      },
    }),
    defineCommand({
      name: 'move-surface',
      summary: 'Move a tab to another pane, workspace or session',
      example: 'move-surface --surface surface:3 --workspace workspace:2 --focus true',
      params: {
        ...named,
        pane: handle('pane', 'Move it to this pane'),
        workspace: handle('workspace', "Move it to this workspace's focused pane"),
        window: windowFlag("Move it to this session's selected workspace"),
        ...position,
        focus: boolean('Then give it the keyboard. Default: false'),
      },
      async run(args, context) {
        const { surface: surface_id, index, before, after } = args;
        const place = { ...context.target(args), index, before_surface_id: before, after_surface_id: after };
        const result = await context.call('surface.move', { ...place, surface_id });
        if (args.focus) await context.call('surface.focus', { surface_id });
        context.out.result(result, `OK ${context.out.handles(result, 'surface', 'pane', 'workspace', 'window')}`);
      },
    }),
    defineCommand({
      name: 'reorder-surface',
      summary: 'Move a tab within its pane',
      details: 'Give one of --index, --before and --after.',
      example: 'reorder-surface --surface surface:3 --index 0',
      params: { ...named, ...position, ...inWorkspace },
      async run(args, context) {
        const { surface: surface_id, index, before, after } = args;
        exactlyOne('reorder-surface', { index, before, after });
        const params = {
          ...context.target(args),
          surface_id,
          index,
          before_surface_id: before,
          after_surface_id: after,
        };
        const result = await context.call('surface.reorder', params);
        context.out.result(result, `OK ${context.out.handles(result, 'surface', 'pane', 'workspace')}`);
      },
    }),
    defineCommand({
      name: 'drag-surface-to-split',
      summary: 'Move a tab into a new pane beside its own',
      example: 'drag-surface-to-split --surface surface:3 right',
      params: { ...named, direction: required(operand(direction)), size },
      async run({ surface, direction, size }, { call, out }) {
        const result = await call('surface.drag_to_split', { surface_id: surface, direction, size });
        out.result(result, `OK ${result.pane_id}`);
      },
    }),
    defineCommand({
      name: 'respawn-surface',
      summary: "End a tab's program, and start it or another one in its place",
      example: 'respawn-surface --surface surface:3 -- npm run dev',
      params: { ...named, ...launch, ...dryRun },
      async run(args, context) {
        const params = { surface_id: args.surface, ...launchParams(args), dry_run: args['dry-run'] };
        await context.perform('surface.respawn', params, 'surface', 'workspace');
      },
    }),
    defineCommand({
      name: 'close-surface',
      summary: 'Close a tab, and end its program',
      example: 'close-surface --surface surface:3',
      params: { ...onSurface, cascade: toggle("If it is its workspace's last, close the workspace too"), ...dryRun },
      async run(args, context) {
        const params = { ...context.target(args), cascade: args.cascade, dry_run: args['dry-run'] };
        await context.perform('surface.close', params, 'surface', 'workspace');
      },
    }),
    defineCommand({
      name: 'trigger-flash',
      summary: "Flash a tab's pane, to draw the eye to it",
      example: 'trigger-flash --surface surface:3',
      params: onSurface,
      run: (args, context) => context.perform('surface.trigger_flash', context.target(args), 'surface', 'workspace'),
    }),
    defineCommand({
      name: 'surface-health',
      summary: "Show which of a workspace's programs still run",
      params: inWorkspace,
      async run(args, context) {
        const result = await context.call('surface.health', context.target(args));
        const rows = result.surfaces.map(
          ({ type, running, exit_code, ...tab }) =>
            `${context.out.listed(tab)}  ${pairs({ type, running, exit_code: running ? null : (exit_code ?? 'unknown') })}`,
        );
        context.out.result(result, rowsOr('No surfaces', rows));
      },
    }),
    defineCommand({
      name: 'refresh-surfaces',
      summary: "Redraw a workspace's terminals on every client",
      params: inWorkspace,
      async run(args, context) {
        const result = await context.call('surface.refresh', context.target(args));
        context.out.result(result, `OK Refreshed ${counted(result.refreshed, 'surface')}`);
      },
    }),
    defineCommand({
      name: 'resolve-tty',
      summary: 'Find the tab that owns a terminal device',
      example: 'resolve-tty /dev/pts/3',
      params: { device: required(operand(text('device', 'Like /dev/pts/3 or pts/3'))) },
      run: ({ device }, context) => context.perform('surface.resolve_tty', { tty: device }, 'surface', 'workspace'),
    }),
  ],
};
