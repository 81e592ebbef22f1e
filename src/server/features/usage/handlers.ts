import type { Handlers } from '../../core/socket/context.ts';
import { allWorkspaces } from '../../model/state.ts';
import type { Agents } from '../agents/agents.ts';
import { readLimits } from './limits.ts';
import { sessionTokens } from './session-tokens.ts';

export const usageHandlers = ({ endedSessions }: Agents) =>
  ({
    'usage.limits': async (_, { provider }) => ({ providers: await readLimits(provider) }),

    'usage.tokens': ({ state, find, signal }, target) => {
      const all = allWorkspaces(state);
      const inWindow = all.filter(({ window }) => !target.window_id || window === find.window(target));
      const wanted = target.workspace_id ? [find.workspace(target)] : inWindow;
      return sessionTokens({ all, wanted }, endedSessions.list(), signal);
    },
  }) satisfies Handlers;
