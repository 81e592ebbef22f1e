import * as z from 'zod';
import type { TmuxSnapshot } from '../tmux/snapshot.ts';
import { defineMethod } from './define.ts';
import { execText, surfaceId, variableName } from './params.ts';

const internal = { effect: 'write', tool: false, result: {} } as const;

/** What the tmux dialect needs beyond the public methods. Internal: `programa tmux` is the interface. */
export const tmuxMethods = [
  defineMethod({
    name: 'tmux.snapshot',
    description: 'Get all that targets and formats can ask about.',
    ...internal,
    effect: 'read',
    params: () => ({
      caller: surfaceId.optional(),
      live: z.boolean().default(false).describe("Ask the system for each terminal's program and directory"),
    }),
    result: () => ({ snapshot: z.custom<TmuxSnapshot>() }),
  }),
  defineMethod({
    name: 'tmux.set_options',
    description: 'Set options, or unset them with null. A surface names the session, window or pane; none is global.',
    ...internal,
    params: () => ({
      scope: z.enum(['server', 'session', 'window', 'pane']),
      values: z.record(z.string().min(1).max(1024), execText.nullable()),
    }),
  }),
  defineMethod({
    name: 'tmux.set_environment',
    description: "Set a variable for a session's new programs, or without a window for all. No value unsets it.",
    ...internal,
    params: () => ({ name: variableName, value: execText.nullish(), hidden: z.boolean().optional() }),
  }),
] as const;
