import * as z from 'zod';
import { defineMethod } from './define.ts';
import { maybeText, text } from './shapes.ts';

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

export type LimitWindow = z.infer<typeof limitWindow>;
export type ProviderLimits = z.infer<typeof providerLimits>;

export const usageMethods = [
  defineMethod({
    name: 'usage.limits',
    description:
      'Read how much of the Claude and OpenAI rate limits (quota) is used, and when they reset. ' +
      'A provider that is not installed or signed in is left out.',
    effect: 'read',
    params: { provider: provider.optional().describe('Only this one') },
    result: { providers: z.array(providerLimits) },
  }),
] as const;
