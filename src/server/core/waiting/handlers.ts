import { ProgramaError } from '../../../protocol/errors.ts';
import { agentStateCondition, programStateCondition } from '../../features/agents/conditions.ts';
import { surfaceIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { findTerminal } from '../terminals/handlers.ts';
import type { Condition, WaitParams } from './condition.ts';
import { exitCondition } from './exit.ts';
import { patternCondition } from './pattern.ts';
import { waitFor } from './wait.ts';

/** By the param that asks for each. A new condition is a row here, and its param and results in the declaration. */
const CONDITIONS = {
  pattern: patternCondition,
  exit: exitCondition,
  agent_state: agentStateCondition,
  program_state: programStateCondition,
} satisfies Partial<Record<keyof WaitParams, Condition>>;

const NAMES = Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[];

export const waitHandlers = {
  'surface.wait': async (context, params) => {
    const [condition, another] = NAMES.filter((name) => params[name]);
    if (!condition || another) throw new ProgramaError('invalid_params', `give exactly one of ${NAMES.join(', ')}`);
    const { core, find, signal } = context;
    const { terminal, ids } = findTerminal(context, params);
    const outcome = await waitFor(CONDITIONS[condition], { core, terminal, params, signal });
    // The tab may have moved, or closed.
    const spot = find.spotOf(terminal.surface.id);
    return { ...(spot ? surfaceIds(spot) : ids), condition, ...outcome };
  },
} satisfies Handlers;
