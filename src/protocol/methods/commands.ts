import * as z from 'zod';
import { defineMethod } from './define.ts';
import { execText, onSurface, paging } from './params.ts';
import { count, flag, nextPage, surfaceIds, text } from './shapes.ts';

const lines = z.int().min(1, 'must be greater than 0').default(2000).describe('Keep the last n lines of output');
const exitCode = z.int().nullable();

/** Methods about the commands that a terminal's shell runs. */
export const commandMethods = [
  defineMethod({
    name: 'surface.run',
    description:
      "Run a command in a terminal's shell, and get its output and status. Directory and variables carry over. " +
      'After a timeout it keeps running: see surface_commands.',
    effect: 'destructive',
    params: () => ({
      command: execText.refine((command) => command.trim() !== '', 'must not be empty'),
      ...onSurface,
      timeout_ms: z.int().min(1).default(50_000),
      lines,
    }),
    result: () => ({
      ...surfaceIds,
      command_id: count,
      exit_code: exitCode.describe('Null if the shell went away without telling'),
      output: text,
      truncated: flag,
      duration_ms: count,
    }),
    tool: { listed: true, target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.commands',
    description:
      "List the commands that a terminal's shell has run, newest first, with their exit status. " +
      'Or get the output of one, and wait for it to finish.',
    effect: 'read',
    params: () => ({
      ...onSurface,
      command_id: z.int().min(1).optional().describe('Only this command, with its output'),
      wait_ms: z.int().min(0).optional().describe('Wait up to this long for that command, or else the newest, to end'),
      lines,
      ...paging,
    }),
    result: () => ({
      ...surfaceIds,
      commands: z.array(
        z.object({
          id: count,
          command: text,
          cwd: text,
          exit_code: exitCode.describe('Null while it runs, or if the shell never told'),
          started_at: z.number(),
          duration_ms: count.nullable().describe('Null while it runs'),
          output: text.optional(),
          truncated: flag.optional(),
        }),
      ),
      ...nextPage,
    }),
  }),
] as const;
