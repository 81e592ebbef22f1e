import type { Handlers } from '../socket/context.ts';
import { readLimits } from './limits.ts';

export const usageHandlers = {
  'usage.limits': async (_, { provider }) => ({ providers: await readLimits(provider) }),
} satisfies Handlers;
