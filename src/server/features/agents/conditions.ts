import type { Condition, Outcome } from '../../core/waiting/condition.ts';
import type { Surface } from '../../model/state.ts';
import { rootRecord } from './claims.ts';
import { describeAgent } from './describe.ts';
import type { AgentEvents } from './events.ts';

type Reading = Omit<Outcome, 'waited'>;

/** `holds` compares what is asked for with a reading. `any_change` is any reading other than the first. */
function stateCondition(
  param: 'agent_state' | 'program_state',
  read: (surface: Surface) => Reading,
  stateOf: (reading: Reading) => string | null | undefined,
  whenAbsent: string,
): (events: AgentEvents) => Condition {
  return (events) =>
    ({ terminal, params, succeed }) => {
      const first = stateOf(read(terminal.surface));
      const check = (waited: boolean): void => {
        const reading = read(terminal.surface);
        const state = stateOf(reading);
        const holds = params[param] === 'any_change' ? state !== first : (state ?? whenAbsent) === params[param];
        if (holds) succeed({ waited, ...reading });
      };
      check(false);
      return { stop: events.on('stateChanged', (event) => event.terminal === terminal && check(true)) };
    };
}

export const agentStateCondition = stateCondition(
  'agent_state',
  (surface) => {
    const { agent_state: state, agent_state_source: source } = describeAgent(surface);
    return { state, source };
  },
  ({ state }) => state,
  'idle',
);

export const programStateCondition = stateCondition(
  'program_state',
  ({ agent }) => ({ program_state: rootRecord(agent)?.state ?? 'cleared' }),
  ({ program_state }) => program_state,
  'cleared',
);
