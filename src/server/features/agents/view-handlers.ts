import { hasCode, ProgramaError } from '../../../protocol/errors.ts';
import { writingClientOf } from '../../core/clients/handlers.ts';
import type { Core } from '../../core/core.ts';
import { allIds } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { newTab } from '../../model/create.ts';
import { insertSplit, planSplit, type SplitPlan } from '../../model/insert.ts';
import { placeAt } from '../../model/order.ts';
import { allSpots, allWorkspaces, type MarkdownSurface, type Spot, surfacesOf } from '../../model/state.ts';
import { clearFinishedHelpers } from './helpers.ts';
import { agentView, helperViews, rowAgents } from './view.ts';

/** Shows a text that has no file. It lives as long as its pane, and a pane that shows it already is used again. */
export function openText(core: Core, beside: Spot, title: string, text: string): Spot {
  const same = surfacesOf(beside.workspace).find(
    (tab) => tab.type === 'markdown' && tab.title === title && 'text' in tab.source && tab.source.text === text,
  );
  if (same) return core.find.surface({ surface_id: same.id });
  const tab = newTab(core.state, core.terminals.directoryOf(beside.surface));
  const surface: MarkdownSurface = { ...tab, type: 'markdown', title, source: { text } };
  const plan = roomBeside(core, beside);
  if (plan) return insertSplit(core.state, plan, surface);
  placeAt(beside.pane.surfaces, surface, beside.pane.surfaces.length);
  return { ...beside, surface };
}

function roomBeside({ settings }: Core, beside: Spot): SplitPlan | undefined {
  try {
    return planSplit(beside, { direction: 'right' }, settings.values['panes.max']);
  } catch (error) {
    if (hasCode(error, 'limit_reached')) return undefined;
    throw error;
  }
}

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
