import type { Handlers } from '../socket/context.ts';
import { findTerminal } from '../terminals/handlers.ts';
import { applyHookEvent } from './hooks.ts';
import { helperViews } from './view.ts';

export const hookHandlers = {
  'hook.report': async (context, { surface_id, ...event }) => {
    const { terminal } = findTerminal(context, { surface_id });
    await applyHookEvent(context.server, terminal, event, context.signal);
    return { accepted: true };
  },

  'client.helpers': ({ state, find }, target) => ({ helpers: helperViews(state, find.workspace(target).workspace) }),
} satisfies Handlers;
