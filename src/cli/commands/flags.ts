// Flags that commands of several families share.
import type { ParamsOf } from '../../protocol/methods/index.ts';
import { UsageError } from '../errors.ts';
import { windowFlag } from '../globals.ts';
import {
  choice,
  handle,
  integer,
  offering,
  type Param,
  path,
  program,
  required,
  text,
  toggle,
  type ValuesOf,
  valued,
  variables,
} from '../params.ts';

export const inWindow = { window: windowFlag('The session. Default: your own, else the current one') };

export const inWorkspace = {
  workspace: handle('workspace', 'The workspace. Default: your own, else the selected one'),
  ...inWindow,
};

export const surfaceFlag = (help: string): Param<string | undefined> => ({
  ...handle('surface', help),
  alias: 'panel',
});

/** For the commands that have `panel` in their names. */
export const onPanel = { panel: required({ ...handle('surface', 'The tab'), alias: 'surface' }), ...inWorkspace };

export const onSurface = {
  surface: surfaceFlag('The tab. Default: your own, else the focused one'),
  pane: handle('pane', 'The pane, meaning its selected tab'),
  ...inWorkspace,
};

export const onPane = {
  pane: handle('pane', 'The pane. Default: your own, else the focused one'),
  surface: surfaceFlag('The pane that holds this tab'),
  ...inWorkspace,
};

/** For commands that open a terminal. */
export const launch = {
  cwd: path('dir', 'The directory to start in'),
  env: variables('Set a variable. Can be repeated'),
  'remain-on-exit': toggle('Keep the tab when its program ends'),
  program: program('A program and its arguments, run in place of the shell'),
};

type LaunchParams = Pick<ParamsOf<'surface.create'>, 'cwd' | 'env' | 'argv' | 'remain_on_exit'>;

export function launchParams(args: ValuesOf<typeof launch>): LaunchParams {
  return { cwd: args.cwd, env: args.env, argv: args.program, remain_on_exit: args['remain-on-exit'] };
}

export const dryRun = { 'dry-run': toggle('Only list the tabs that would end') };

export const type = choice(['terminal', 'browser'], 'Only terminal is supported');
export const size = text('cells|n%', 'The size of the new pane. Default: half');
export const color = text('color', '#RRGGBB, or a name such as teal');
export const index = integer('n', 'The new position, from 0', 0);

const DIRECTIONS = ['left', 'right', 'up', 'down'] as const;

export const direction = offering(
  DIRECTIONS,
  valued('direction', 'left, right, up or down, or the first letter', (word, label) => {
    const found = DIRECTIONS.find((name) => name === word.toLowerCase() || name[0] === word.toLowerCase());
    if (!found) throw new UsageError(`${label} must be one of ${DIRECTIONS.join(', ')}, not '${word}'`);
    return found;
  }),
);
