import * as z from 'zod';
import { defineMethod } from './define.ts';
import { workspaceId } from './params.ts';
import { count, maybeText, text, workspaceIds } from './shapes.ts';

const provider = z.enum(['claude', 'openai']);

const limitWindow = z.object({
  label: text,
  used_percent: z.number(),
  window_minutes: z.number().nullable(),
  resets_at: z.number().nullable().describe('Unix time, in seconds'),
});

const providerLimits = z.object({
  provider,
  plan: maybeText,
  credits: maybeText.describe('The balance, or "unlimited"'),
  windows: z.array(limitWindow),
  error: maybeText.describe('Why it could not be read'),
});

const tokens = z.object({
  input: count.describe('Without what was read from the cache'),
  output: count,
  cache_read: count,
  cache_write: count,
  total: count,
});

const session = z.object({ provider: text, session_id: text, state: z.enum(['working', 'blocked', 'idle', 'ended']) });

export type Tokens = z.infer<typeof tokens>;
export type LimitWindow = z.infer<typeof limitWindow>;
export type ProviderLimits = z.infer<typeof providerLimits>;

export const usageMethods = [
  defineMethod({
    name: 'usage.limits',
    description:
      'Read how much of the Claude and OpenAI rate limits (quota) is used, and when they reset. ' +
      'A provider that is not installed or signed in is left out.',
    effect: 'read',
    params: () => ({ provider: provider.optional().describe('Only this one') }),
    result: () => ({ providers: z.array(providerLimits) }),
  }),
  defineMethod({
    name: 'usage.tokens',
    description:
      'Count the tokens that Claude Code and Codex sessions have used, by workspace, from their transcripts.',
    effect: 'read',
    params: () => ({ workspace_id: workspaceId.optional().describe('Only this workspace. Default: all') }),
    result: () => ({
      workspaces: z.array(
        z.object({ ...workspaceIds, title: text, sessions: z.array(session.extend({ tokens })), tokens }),
      ),
      tokens,
      skipped: z.array(session.extend({ reason: text })).describe('Sessions that could not be counted'),
    }),
  }),
] as const;
