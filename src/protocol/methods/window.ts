import * as z from 'zod';
import { defineMethod } from './define.ts';
import { columns, dryRun, inWindow, paging, rows, title, windowId } from './params.ts';
import { allIds, count, launchWarning, nextPage, text, windowIds, windowShape, wouldEnd } from './shapes.ts';
import { newWorkspaceAliases, newWorkspaceParams } from './workspace.ts';

const windowName = title.describe('Unique among windows. "." and ":" become "_"');

export const windowMethods = [
  defineMethod({
    name: 'window.list',
    description: 'List the windows: the named sessions that clients attach to.',
    effect: 'read',
    params: paging,
    result: () => ({ windows: z.array(windowShape), ...nextPage }),
  }),
  defineMethod({
    name: 'window.current',
    description: 'Get the window that was last focused or typed in.',
    effect: 'read',
    result: windowIds,
  }),
  defineMethod({
    name: 'window.create',
    description: 'Open a window (a session) with one terminal, in the background.',
    effect: 'write',
    params: () => ({
      name: windowName.optional(),
      cols: columns.optional().describe('Width of the pane area. Default 200'),
      rows: rows.optional().describe('Height of the pane area. Default 50'),
      ...newWorkspaceParams,
    }),
    aliases: newWorkspaceAliases,
    result: { ...allIds, name: text, ...launchWarning },
    tool: { startsServer: true },
  }),
  defineMethod({
    name: 'window.rename',
    description: 'Give a window another name.',
    effect: 'write',
    params: { window_id: windowId, name: windowName },
    result: { ...windowIds, name: text },
  }),
  defineMethod({
    name: 'window.focus',
    description: "Switch the person's most recently used client to this window.",
    effect: 'focus',
    params: { window_id: windowId },
    result: windowIds,
  }),
  defineMethod({
    name: 'window.detach',
    description: 'Detach clients from a window. Its programs keep running.',
    effect: 'write',
    params: () => ({
      ...inWindow,
      all: z.boolean().default(false).describe('Every client of the window, not only the most recently used'),
    }),
    result: { ...windowIds, detached: count },
    tool: { target: 'explicit' },
  }),
  defineMethod({
    name: 'window.close',
    description: 'Close a window, and end every program in it.',
    effect: 'destructive',
    params: { window_id: windowId, ...dryRun },
    result: { ...windowIds, ...wouldEnd },
  }),
] as const;
