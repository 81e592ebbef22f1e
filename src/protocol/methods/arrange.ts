import * as z from 'zod';
import { LAYOUT_NAMES } from '../layout-names.ts';
import { defineMethod } from './define.ts';
import { inWorkspace, paneId } from './params.ts';
import { flag, workspaceIds } from './shapes.ts';

export const arrangeMethods = [
  defineMethod({
    name: 'workspace.select_layout',
    description: "Arrange a workspace's panes in columns, in rows, around a main pane, or in a grid.",
    effect: 'write',
    params: () => ({
      layout: z
        .enum([...LAYOUT_NAMES, 'next'])
        .describe('As in tmux: even-horizontal is side by side, and main-vertical has the first pane at the left'),
      ...inWorkspace,
    }),
    result: () => ({ ...workspaceIds, layout: z.enum(LAYOUT_NAMES) }),
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'workspace.reorder_panes',
    description: "Move a workspace's panes, with all their tabs, into each other's places.",
    effect: 'write',
    params: () => ({
      pane_ids: z.array(paneId).min(1).max(256).describe('Every pane, in the new order'),
      ...inWorkspace,
    }),
    result: workspaceIds,
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'workspace.synchronize_panes',
    description: 'Have what a person types in one pane of a workspace go to all its panes, or stop that.',
    effect: 'write',
    params: () => ({ enabled: flag.optional().describe('Default: the opposite of now'), ...inWorkspace }),
    result: () => ({ ...workspaceIds, enabled: flag }),
  }),
] as const;
