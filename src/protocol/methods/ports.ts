import * as z from 'zod';
import { defineMethod } from './define.ts';
import { inWorkspace, paging, surfaceId } from './params.ts';
import { count, flag, nextPage, pair, text } from './shapes.ts';
import { reports } from './sidebar.ts';

const listener = {
  pid: count,
  command: text,
  command_line: text.describe('With its arguments, cut to one short line'),
};

const workspacePorts = z.object({
  id: text,
  ref: text,
  title: text,
  ports: z.array(z.object({ port: count, ...listener, ...pair('surface') })),
});

const leftRunning = z.object({
  ...listener,
  ports: z.array(count),
  workspace_title: text,
  closed_at: count.describe('When its terminal closed or its agent ended, in Unix seconds'),
});

export type WorkspacePorts = z.infer<typeof workspacePorts>;
export type LeftRunning = z.infer<typeof leftRunning>;

export const portMethods = [
  defineMethod({
    name: 'ports.list',
    description: "List the TCP ports that each workspace's programs listen on, such as dev servers, with their pids.",
    effect: 'read',
    params: paging,
    result: () => ({
      workspaces: z.array(workspacePorts).describe('Only those with a port'),
      left_running: z
        .array(leftRunning)
        .describe('Still listening after their terminal closed, or left behind by an agent. The 50 most recent'),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'ports.stop',
    description:
      'Stop (kill) the process that listens on a port: SIGTERM now, and SIGKILL if it still runs 3 s later. ' +
      'Only a pid that ports_list shows is accepted.',
    effect: 'destructive',
    params: () => ({
      pid: z.int().min(2).describe('From ports_list'),
      dry_run: flag.default(false).describe('Only report what would be stopped'),
    }),
    result: () => ({ pid: count, command: text, ports: z.array(count), signaled: flag.describe('False in a dry run') }),
  }),
  defineMethod({
    name: 'surface.ports_kick',
    description: 'Have the listening ports looked for again, within a second.',
    ...reports,
    params: () => ({
      surface_id: surfaceId.optional(),
      ...inWorkspace,
      reason: z
        .enum(['command', 'refresh'])
        .default('command')
        .describe('command: something has started, so keep looking for a while. refresh: look once'),
    }),
    result: { ...pair('workspace'), ...pair('surface'), reason: text },
  }),
] as const;
