import type { Context, Handlers } from '../../core/socket/context.ts';
import { findTerminal } from '../../core/socket/context.ts';
import type { Target } from '../../model/find.ts';
import { allSpots, type Spot } from '../../model/state.ts';
import { Search } from './search.ts';

/** Everything, unless the target narrows it. */
function spotsWithin(context: Context, target: Target): Spot[] {
  const { state, find } = context;
  // This refuses a surface that is no terminal.
  if (target.surface_id) findTerminal(context, target);
  const level = (['surface', 'workspace', 'window'] as const).find((kind) => target[`${kind}_id`] !== undefined);
  if (!level) return allSpots(state);
  const named = find.surface(target)[level];
  return allSpots(state).filter((spot) => spot[level] === named);
}

export const searchHandlers = {
  'surface.search': (context, params) => {
    const { core, signal } = context;
    const search = new Search(core, params, signal);
    const recency = ({ surface }: Spot): number => core.terminals.get(surface.id)?.lastOutputTurn ?? 0;
    return search.through(spotsWithin(context, params).sort((a, b) => recency(b) - recency(a)));
  },
} satisfies Handlers;
