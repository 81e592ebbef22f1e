import * as z from 'zod';
import { defineMethod } from './define.ts';
import { execText, launch, onSurface, title } from './params.ts';
import { flag } from './shapes.ts';

const CELLS_OR_SHARE = 'must be a number of cells, or a share like "80%"';

const extent = () =>
  z.union([z.int().min(1), z.string().regex(/^0*[1-9]\d*$|^([1-9]\d?|100)%$/, CELLS_OR_SHARE)], CELLS_OR_SHARE);

export const popupMethods = [
  defineMethod({
    name: 'popup.open',
    description:
      "Run a program in a terminal that floats over a person's panes and takes their keys, and wait until it closes. " +
      'It also closes if the call is cancelled, or that client detaches.',
    effect: 'focus',
    params: () => ({
      ...onSurface,
      cwd: launch.cwd,
      env: launch.env,
      argv: launch.argv,
      command: execText.optional().describe('In place of argv, a command for the shell. With neither, the shell'),
      title: title.optional(),
      width: extent().default('80%').describe('With the border: cells, or a share of the pane area'),
      height: extent().default('80%').describe('With the border: rows, or a share of the pane area'),
      x: z.int().min(0).optional().describe('Of its left edge, in the pane area. Default: centred'),
      y: z.int().min(0).optional().describe('Of its top edge. Default: centred'),
      border: flag.default(true),
      remain: z
        .enum(['never', 'on_failure', 'always'])
        .default('never')
        .describe('Whether it stays to be read after its program has ended'),
    }),
    result: () => ({ exit_code: z.int().describe('129 if it was closed while its program ran') }),
    tool: false,
  }),
  defineMethod({
    name: 'popup.close',
    description: 'Close the popup, and hang up on its program.',
    effect: 'destructive',
    params: onSurface,
    result: () => ({ closed: flag.describe('False if none was open') }),
    tool: false,
  }),
] as const;
