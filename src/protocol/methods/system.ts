import * as z from 'zod';
import { defineMethod } from './define.ts';
import { caller, dryRun, execText, inWindow, inWorkspace } from './params.ts';
import {
  count,
  flag,
  paneShape,
  place,
  text,
  treeSurfaceShape,
  windowShape,
  workspaceShape,
  wouldEnd,
} from './shapes.ts';

const absolute = execText.startsWith('/', 'expected an absolute path');
const treePane = paneShape.extend({ surfaces: z.array(treeSurfaceShape) });
const treeWorkspace = workspaceShape.extend({ panes: z.array(treePane) });
const treeWindow = windowShape.extend({ workspaces: z.array(treeWorkspace) });

export const systemMethods = [
  defineMethod({
    name: 'system.ping',
    description: 'Check that the server answers.',
    effect: 'read',
    result: () => ({ pong: z.literal(true) }),
  }),
  defineMethod({
    name: 'system.capabilities',
    description: "Get the server's release, socket, process id and the names of all its methods.",
    effect: 'read',
    result: () => ({
      protocol: z.literal('programa-socket'),
      version: count,
      release: text,
      socket_path: text,
      server_pid: count,
      standby_pid: count.nullable().describe('The process that takes over if the server dies. Null with no window'),
      methods: z.array(text),
    }),
  }),
  defineMethod({
    name: 'system.identify',
    description: 'Find out which surface has focus, and where the caller itself runs.',
    effect: 'read',
    params: { caller },
    result: () => ({ socket_path: text, focused: place.nullable(), caller: place.nullable() }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'system.tree',
    description: 'List windows, workspaces, panes and surfaces with their ids, titles and directories. Start here.',
    effect: 'read',
    params: () => ({
      ...inWindow,
      ...inWorkspace,
      all_windows: z.boolean().default(false).describe('Every window, not only the current one'),
      caller,
    }),
    result: () => ({ active: place.nullable(), caller: place.nullable(), windows: z.array(treeWindow) }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'system.cancel',
    description: 'Cancel a request that is still running on this connection. It then fails with `cancelled`.',
    effect: 'write',
    params: () => ({ id: z.union([z.string(), z.number()]).describe("The request's id") }),
    result: () => ({ cancelled: flag.describe('False if no such request was running') }),
    tool: false,
  }),
  defineMethod({
    name: 'system.shutdown',
    description: 'End every program, and then the server.',
    effect: 'destructive',
    params: dryRun,
    result: { server_pid: count, ...wouldEnd },
    tool: false,
  }),
  defineMethod({
    name: 'system.restart',
    description:
      'Hand every program over to a new server, of the installed release. If that cannot start, this one stays.',
    effect: 'write',
    params: () => ({
      package_path: absolute.optional().describe("The folder of the package to run. Default: this server's"),
      node_path: absolute.optional().describe("The Node.js to run it with. Default: this server's"),
    }),
    result: { release: text, server_pid: count },
    tool: false,
  }),
  defineMethod({
    name: 'app.reload_config',
    description: 'Read the settings file again.',
    effect: 'write',
    result: () => ({ reloaded: z.literal(true), warnings: z.array(text).describe('What was wrong in the file') }),
    tool: false,
  }),
  defineMethod({
    name: 'app.set_setting',
    description: "Change one setting in the settings file. The file's comments and layout stay.",
    effect: 'write',
    params: () => ({
      key: text.describe('Dotted, like app.mouse'),
      value: z.union([z.boolean(), z.number(), z.string().max(4096)], 'must be a boolean, a number or a short string'),
    }),
    result: () => ({ key: text, warnings: z.array(text).describe('What else is wrong in the file') }),
    tool: false,
  }),
  defineMethod({
    name: 'app.settings_file',
    description: "Get the settings file's path, and make the file if there is none.",
    effect: 'write',
    result: { path: text },
    tool: false,
  }),
] as const;
