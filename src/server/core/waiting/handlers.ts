import { ProgramaError } from '../../../protocol/errors.ts';
import { surfaceIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { findTerminal } from '../socket/context.ts';
import { waitFor } from './wait.ts';

export const waitHandlers = {
  'surface.wait': async (context, params) => {
    const { core, find, signal } = context;
    const [asked, another] = [...core.conditions].filter(([name]) => params[name]);
    if (!asked || another)
      throw new ProgramaError('invalid_params', `give exactly one of ${[...core.conditions.keys()].join(', ')}`);
    const [condition, check] = asked;
    const { terminal, ids } = findTerminal(context, params);
    const outcome = await waitFor(check, { terminal, params, signal });
    // The tab may have moved, or closed.
    const spot = find.spotOf(terminal.surface.id);
    return { ...(spot ? surfaceIds(spot) : ids), condition, ...outcome };
  },
} satisfies Handlers;
