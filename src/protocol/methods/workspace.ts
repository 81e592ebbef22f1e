import * as z from 'zod';
import { defineMethod, STAYS_IN_WINDOW } from './define.ts';
import {
  cascade,
  color,
  description,
  dryRun,
  environment,
  execText,
  index,
  inWindow,
  inWorkspace,
  launch,
  paging,
  title,
  windowId,
  workspaceId,
} from './params.ts';
import {
  allIds,
  count,
  flag,
  launchWarning,
  maybeText,
  nextPage,
  pair,
  text,
  windowIds,
  workspaceIds,
  workspaceShape,
  wouldEnd,
} from './shapes.ts';

export const WORKSPACE_ACTIONS = [
  'pin',
  'unpin',
  'rename',
  'clear_name',
  'set_description',
  'clear_description',
  'move_up',
  'move_down',
  'move_top',
  'close_others',
  'close_above',
  'close_below',
  'set_color',
  'clear_color',
  'mark_read',
  'mark_unread',
] as const;

export const newWorkspaceParams = {
  title: title.optional().describe('Of the workspace. Default: that of its focused surface'),
  description: description.optional().describe('Shown in the sidebar'),
  initial_command: execText.optional().describe('A shell command, run in place of the shell'),
  initial_env: environment.optional().describe('The same as env'),
  ...launch,
};

export const newWorkspaceAliases = { working_directory: 'cwd' };

const selectsRelative = { effect: 'focus', params: inWindow, result: workspaceIds } as const;

export const workspaceMethods = [
  defineMethod({
    name: 'workspace.list',
    description: "List a window's workspaces: the rows of its sidebar.",
    effect: 'read',
    params: { ...inWindow, ...paging },
    result: () => ({ ...windowIds, workspaces: z.array(workspaceShape), ...nextPage }),
  }),
  defineMethod({
    name: 'workspace.current',
    description: "Get a window's selected workspace.",
    effect: 'read',
    params: inWindow,
    result: { ...workspaceIds, workspace: workspaceShape },
  }),
  defineMethod({
    name: 'workspace.create',
    description: 'Open a workspace with one terminal, in the background.',
    effect: 'write',
    params: () => ({
      ...inWindow,
      ...newWorkspaceParams,
      typed_command: execText.optional().describe('Typed into the shell at its first prompt; the shell stays'),
    }),
    aliases: newWorkspaceAliases,
    result: { ...allIds, ...launchWarning },
    tool: { listed: true, startsServer: true },
  }),
  defineMethod({
    name: 'workspace.select',
    description: `Show this workspace in its window. ${STAYS_IN_WINDOW}`,
    effect: 'focus',
    params: { workspace_id: workspaceId },
    result: workspaceIds,
  }),
  defineMethod({ name: 'workspace.next', description: 'Show the person the next workspace.', ...selectsRelative }),
  defineMethod({
    name: 'workspace.previous',
    description: 'Show the person the previous workspace.',
    ...selectsRelative,
  }),
  defineMethod({
    name: 'workspace.last',
    description: 'Show the person the workspace that was selected before.',
    ...selectsRelative,
  }),
  defineMethod({
    name: 'workspace.close',
    description: 'Close a workspace, and end every program in it. A pinned one is refused.',
    effect: 'destructive',
    params: { workspace_id: workspaceId, cascade, ...dryRun },
    result: { ...workspaceIds, ...wouldEnd },
    tool: { listed: true },
  }),
  defineMethod({
    name: 'workspace.rename',
    description: 'Give a workspace a fixed title in place of the automatic one.',
    effect: 'write',
    params: () => ({ workspace_id: workspaceId, title: title.describe('Shown in the sidebar') }),
    result: { ...workspaceIds, title: text },
  }),
  defineMethod({
    name: 'workspace.reorder',
    description: 'Move a workspace in the sidebar. Give exactly one of index and the two anchors.',
    effect: 'write',
    params: () => ({
      workspace_id: workspaceId,
      index: index.optional(),
      before_workspace_id: workspaceId.optional(),
      after_workspace_id: workspaceId.optional(),
    }),
    result: { ...workspaceIds, index: count },
  }),
  defineMethod({
    name: 'workspace.move_to_window',
    description: 'Move a workspace to another window. Its programs keep running.',
    effect: 'write',
    params: () => ({ workspace_id: workspaceId, window_id: windowId.describe('The destination: UUID, ref or name') }),
    result: workspaceIds,
  }),
  defineMethod({
    name: 'workspace.equalize_splits',
    description: 'Make the panes of a workspace the same size.',
    effect: 'write',
    params: () => ({
      ...inWorkspace,
      orientation: z
        .enum(['horizontal', 'vertical'])
        .optional()
        .describe('Only these splits; horizontal is side by side'),
    }),
    result: () => ({ ...pair('workspace'), equalized: flag.describe('False if no split matched') }),
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'workspace.action',
    description: 'Pin, rename, describe, colour, move or mark a workspace, or close the ones around it.',
    effect: 'destructive',
    params: () => ({
      action: z.string().describe(`One of ${WORKSPACE_ACTIONS.join(', ')}`),
      ...inWorkspace,
      title: title.optional().describe('For rename'),
      description: description.optional().describe('For set_description'),
      color: color.optional(),
      ...dryRun,
    }),
    result: () => ({
      ...workspaceIds,
      action: text,
      pinned: flag.optional(),
      title: text.optional(),
      description: maybeText.optional(),
      index: count.optional(),
      closed: count.optional(),
      ...wouldEnd,
      color: maybeText.optional(),
    }),
    tool: { target: 'explicit' },
  }),
] as const;
