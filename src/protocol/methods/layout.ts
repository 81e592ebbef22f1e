import * as z from 'zod';
import { defineMethod } from './define.ts';
import { execText, inWorkspace, paging, workspaceId } from './params.ts';
import { launchWarning, maybeText, nextPage, text, workspaceIds } from './shapes.ts';

const name = z.string().min(1).describe("The layout's file name, without .json");

export const layoutMethods = [
  defineMethod({
    name: 'layout.save',
    description: "Save a workspace's splits, tabs and directories as a named layout. Commands are not saved.",
    effect: 'destructive',
    params: () => ({
      name,
      force: z.boolean().default(false).describe('Replace a layout of that name'),
      ...inWorkspace,
    }),
    result: { name: text, path: text },
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'layout.apply',
    description: 'Open the panes of a saved layout in the background, and type its commands. No program is ended.',
    effect: 'write',
    params: () => ({
      name,
      cwd: execText.optional().describe("Where the layout's relative directories start"),
      workspace_id: workspaceId.optional().describe('Rearrange this workspace. Default: open a new one'),
    }),
    result: { ...workspaceIds, ...launchWarning },
  }),
  defineMethod({
    name: 'layout.list',
    description: 'List the saved layouts, by name.',
    effect: 'read',
    params: paging,
    result: () => ({
      layouts: z.array(
        z.object({
          name: text,
          saved_at: maybeText.describe('ISO 8601'),
          error: text.optional().describe('Why its file cannot be applied'),
        }),
      ),
      ...nextPage,
    }),
  }),
] as const;
