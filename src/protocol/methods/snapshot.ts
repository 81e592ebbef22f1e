import * as z from 'zod';
import { defineMethod } from './define.ts';
import { paging } from './params.ts';
import { count, flag, nextPage, text } from './shapes.ts';

export const snapshotMethods = [
  defineMethod({
    name: 'snapshot.list',
    description: 'List the work that earlier servers left and the workspaces and tabs that were closed, newest first.',
    effect: 'read',
    params: paging,
    result: () => ({
      snapshots: z.array(
        z.object({
          id: text,
          kind: z.enum(['whole', 'closed', 'tab']).describe("A server's work, closed workspaces, or closed tabs"),
          title: text.describe('The names of its windows, workspaces or tabs'),
          saved_at: text.describe('ISO 8601'),
          created_at: text.describe('ISO 8601'),
          clean_shutdown: flag.describe('False if its server was killed, or lost power'),
          window_count: count,
          workspace_count: count,
          panel_count: count.describe('Surfaces'),
        }),
      ),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'snapshot.restore',
    description:
      "Add a snapshot's windows in the background, with their layouts, directories and scrollback, in new shells. A closed tab returns to its workspace. No command is run again.",
    effect: 'write',
    params: () => ({ id: z.string().min(1).default('latest').describe('From snapshot.list') }),
    result: () => ({
      id: text,
      restored: z.object({ windows: count, workspaces: count, panels: count }),
      surface_id: text.describe('One of those added'),
    }),
    tool: { startsServer: true },
  }),
] as const;
