import { LAYOUT_NAMES } from '../../protocol/layout-names.ts';
import { defineCommand, exactlyOne, type Family } from '../command.ts';
import { counted, row, rowsOr } from '../output.ts';
import { boolean, choice, handle, integer, operand, required, toggle } from '../params.ts';
import { direction, inWorkspace, launch, launchParams, onPane, onSurface, size, type } from './flags.ts';

const named = { pane: required(handle('pane', 'The pane')) };
const BORDERS = { L: 'left', R: 'right', U: 'up', D: 'down' } as const;

export const panes: Family = {
  title: 'Panes',
  commands: [
    defineCommand({
      name: 'new-split',
      summary: 'Split a pane, and open a terminal in the new half',
      details: 'Focus stays where it is.',
      example: 'new-split down --size 30% -- npm run dev',
      params: { direction: required(operand(direction)), size, ...launch, ...onSurface },
      async run(args, context) {
        const params = { ...context.target(args), ...launchParams(args), direction: args.direction, size: args.size };
        await context.perform('surface.split', params, 'surface', 'workspace');
      },
    }),
    defineCommand({
      name: 'new-pane',
      isRepeat: true,
      summary: 'Split a pane, by default to the right, and print the new pane too',
      example: 'new-pane --direction down --cwd api',
      params: { direction, type, size, ...launch, ...onPane },
      async run(args, context) {
        const { direction = 'right', type, size } = args;
        const params = { ...context.target(args), ...launchParams(args), direction, type, size };
        await context.perform('pane.create', params, 'surface', 'pane', 'workspace');
      },
    }),
    defineCommand({
      name: 'list-panes',
      summary: "List a workspace's panes",
      example: 'list-panes --workspace workspace:2',
      params: inWorkspace,
      async run(args, context) {
        const result = await context.call('pane.list', context.target(args));
        const rows = result.panes.map((pane) =>
          row(
            pane.focused,
            context.out.listed(pane),
            `[${counted(pane.surface_count, 'surface')}]`,
            pane.focused && '[focused]',
          ),
        );
        context.out.result(result, rowsOr('No panes', rows));
      },
    }),
    defineCommand({
      name: 'focus-pane',
      summary: 'Give a pane the keyboard',
      example: 'focus-pane --pane pane:2',
      params: { ...named, ...inWorkspace },
      run: (args, context) =>
        context.perform('pane.focus', { ...context.target(args), pane_id: args.pane }, 'pane', 'workspace'),
    }),
    defineCommand({
      name: 'last-pane',
      summary: 'Give the keyboard to the pane that had it before',
      params: inWorkspace,
      run: (args, context) => context.perform('pane.last', context.target(args), 'pane'),
    }),
    defineCommand({
      name: 'resize-pane',
      summary: 'Grow a pane by pushing one of its borders outward',
      example: 'resize-pane --pane pane:1 -R --amount 10',
      params: {
        L: toggle('Push the left border'),
        R: toggle('Push the right border'),
        U: toggle('Push the top border'),
        D: toggle('Push the bottom border'),
        amount: integer('cells', 'How far. Default: 1', 1),
        ...onPane,
      },
      async run(args, context) {
        const { L, R, U, D, amount } = args;
        const direction = BORDERS[exactlyOne('resize-pane', { L, R, U, D })];
        await context.perform('pane.resize', { ...context.target(args), direction, amount }, 'pane');
      },
    }),
    defineCommand({
      name: 'zoom-pane',
      summary: 'Let the focused pane fill its workspace, or undo that',
      example: 'zoom-pane --zoomed false',
      params: { zoomed: boolean('Default: the opposite of now'), ...onPane },
      async run(args, context) {
        const result = await context.call('pane.zoom', { ...context.target(args), zoomed: args.zoomed });
        context.out.result(result, `OK ${context.out.handle(result, 'pane')} zoomed=${result.zoomed}`);
      },
    }),
    defineCommand({
      name: 'equalize-splits',
      summary: "Give a workspace's panes even sizes",
      example: 'equalize-splits --orientation horizontal',
      params: {
        orientation: choice(['horizontal', 'vertical'], 'Only these splits; horizontal is side by side'),
        ...inWorkspace,
      },
      async run(args, context) {
        const params = { ...context.target(args), orientation: args.orientation };
        const result = await context.call('workspace.equalize_splits', params);
        context.out.result(result, `OK ${context.out.handle(result, 'workspace')} equalized=${result.equalized}`);
      },
    }),
    defineCommand({
      name: 'select-layout',
      summary: "Arrange a workspace's panes in one of tmux's five layouts",
      example: 'select-layout main-vertical',
      params: { layout: required(operand(choice([...LAYOUT_NAMES, 'next'], 'The layout'))), ...inWorkspace },
      async run(args, context) {
        const result = await context.call('workspace.select_layout', { ...context.target(args), layout: args.layout });
        context.out.result(result, `OK ${context.out.handle(result, 'workspace')} layout=${result.layout}`);
      },
    }),
    defineCommand({
      name: 'synchronize-panes',
      summary: 'Type in all panes of a workspace at once, or stop that',
      example: 'synchronize-panes on',
      params: { state: operand(boolean('on or off. Default: the opposite of now')), ...inWorkspace },
      async run(args, context) {
        const params = { ...context.target(args), enabled: args.state };
        const result = await context.call('workspace.synchronize_panes', params);
        context.out.result(result, `OK ${context.out.handle(result, 'workspace')} synchronized=${result.enabled}`);
      },
    }),
    defineCommand({
      name: 'swap-pane',
      summary: 'Trade the selected tabs of two panes',
      example: 'swap-pane --pane pane:1 --target-pane pane:2',
      params: { ...named, 'target-pane': required(handle('pane', 'The other pane')), ...inWorkspace },
      async run(args, context) {
        const params = { ...context.target(args), pane_id: args.pane, target_pane_id: args['target-pane'] };
        await context.perform('pane.swap', params);
      },
    }),
    defineCommand({
      name: 'join-pane',
      summary: 'Move a tab into another pane',
      example: 'join-pane --surface surface:3 --target-pane pane:1',
      params: { 'target-pane': required(handle('pane', 'The destination')), ...onSurface },
      run: (args, context) =>
        context.perform('pane.join', { ...context.target(args), target_pane_id: args['target-pane'] }),
    }),
    defineCommand({
      name: 'break-pane',
      summary: 'Move a tab to a new workspace',
      example: 'break-pane --pane pane:2',
      params: onSurface,
      run: (args, context) => context.perform('pane.break', context.target(args)),
    }),
  ],
};
