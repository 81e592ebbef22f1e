import * as z from 'zod';
import { PROVIDERS, providerOf } from '../../agents/index.ts';
import { defineMethod } from './define.ts';
import { onSurface } from './params.ts';
import { flag, maybeText, surfaceIds, text } from './shapes.ts';

/** It is typed into a shell, as an agent's argument. With a leading dash it would be an option. */
export const sessionId = text
  .min(1)
  .max(256)
  .refine((id) => !/^-|\p{C}/u.test(id), 'must not start with a dash, or hold a control character');

const providers = PROVIDERS.join(', ');

export const resumeMethods = [
  defineMethod({
    name: 'agent.resume',
    description:
      "Resume an agent's session that has ended, by typing its command into a terminal's shell. " +
      'It takes the newest that ended in that terminal, or else in its directory.',
    effect: 'destructive',
    params: () => ({
      ...onSurface,
      session_id: sessionId.optional().describe('This session, and not the newest'),
      provider: text.refine(providerOf, `must be one of ${providers}`).optional().describe(`One of ${providers}`),
      print: flag.default(false).describe('Only return the command'),
      force: flag.default(false).describe('Type even if the terminal is not known to be at a prompt'),
      caller_pid: z
        .int32()
        .min(1)
        .optional()
        .describe('If this process runs in that terminal, the command is typed once it has ended'),
    }),
    result: () => ({
      ...surfaceIds,
      command: text,
      provider: text,
      session_id: maybeText,
      agent_running: flag.describe('With print: an agent runs there, so typing would be refused'),
      queued: flag.describe('It will be typed once the caller has ended'),
    }),
  }),
] as const;
