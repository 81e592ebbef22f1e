import type { Handlers } from '../../core/socket/context.ts';
import { allWorkspaces } from '../../model/state.ts';
import { readLimits } from './limits.ts';
import { sessionTokens } from './session-tokens.ts';

export const usageHandlers = {
  'usage.limits': async (_, { provider }) => ({ providers: await readLimits(provider) }),

  'usage.tokens': ({ core, state, find, signal }, target) => {
    const all = allWorkspaces(state);
    const inWindow = all.filter(({ window }) => !target.window_id || window === find.window(target));
    const wanted = target.workspace_id ? [find.workspace(target)] : inWindow;
    return sessionTokens({ all, wanted }, core.endedSessions.list(), signal);
  },
} satisfies Handlers;
