import { ProgramaError } from '../../../protocol/errors.ts';
import { writingClientOf } from '../../core/clients/handlers.ts';
import { allIds } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { allSpots, allWorkspaces } from '../../model/state.ts';
import { openText } from '../markdown/open.ts';
import { clearFinishedHelpers } from './helpers.ts';
import { agentView, helperViews, rowAgents } from './view.ts';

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

  'client.open_report': (context, params) => {
    writingClientOf(context);
    const beside = context.find.surface(params);
    const helper = helperViews(context.state, beside.workspace).find(({ id }) => id === params.helper_id);
    if (!helper?.report) throw new ProgramaError('not_found', 'that report is gone');
    return allIds(openText(context.core, beside, helper.task ?? helper.role ?? 'Report', helper.report));
  },
} satisfies Handlers;
