import * as z from 'zod';
import { defineMethod } from './define.ts';
import { surfaceId, workspaceId } from './params.ts';
import { text, windowIds } from './shapes.ts';

/** What an attached client needs to move and close things for a person. Internal, as all of `client.*` is. */
export const arrangingMethods = [
  defineMethod({
    name: 'client.move_to_new_window',
    description: 'Move a tab, else a workspace, to a window of its own, and show that window on this client.',
    effect: 'focus',
    params: () => ({ surface_id: surfaceId.optional(), workspace_id: workspaceId.optional() }),
    result: { ...windowIds, name: text },
    tool: false,
  }),
  defineMethod({
    name: 'client.hold_sizes',
    description: 'While a drag goes on, keep programs from hearing of each new size.',
    effect: 'write',
    params: () => ({ held: z.boolean() }),
    result: {},
    tool: false,
  }),
  defineMethod({
    name: 'client.running',
    description: 'Name the programs, other than idle shells, that closing these tabs and workspaces would end.',
    effect: 'read',
    params: () => ({ surface_ids: z.array(surfaceId).default([]), workspace_ids: z.array(workspaceId).default([]) }),
    result: () => ({ programs: z.array(text), unsentComments: z.int().describe('In review panes among them') }),
    tool: false,
  }),
] as const;
