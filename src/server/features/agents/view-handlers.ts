import { writingClientOf } from '../../core/clients/handlers.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { allSpots, allWorkspaces } from '../../model/state.ts';
import { clearFinishedHelpers } from './helpers.ts';
import { agentView, rowAgents } from './view.ts';

export const agentViewHandlers = {
  'client.agents': ({ state }) => {
    const entries = [
      ...allWorkspaces(state).map(({ workspace }) => [workspace.id, rowAgents(state, workspace).agent]),
      ...allSpots(state).map(({ surface }) => [surface.id, agentView(surface)]),
    ];
    return { agents: Object.fromEntries(entries.filter(([, agent]) => agent)) };
  },

  'client.clear_helpers': (context, target) => {
    writingClientOf(context);
    clearFinishedHelpers(context.state, context.find.workspace(target).workspace);
    return {};
  },
} satisfies Handlers;
