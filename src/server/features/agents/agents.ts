import type { Core } from '../../core/core.ts';
import type { Condition, Outcome } from '../../core/waiting/condition.ts';
import type { Surface } from '../../model/state.ts';
import { rootRecord } from './claims.ts';
import { describeAgent, describeAgentsIn, describeHelper } from './describe.ts';
import { Manifests } from './detection/manifests.ts';
import { AgentEvents } from './events.ts';
import { followHelpers, helpersOf } from './helpers.ts';
import { questionVariables } from './inbox/variables.ts';
import { checkNotAwaitingApproval } from './prompt/guard.ts';
import { recordEndedSessions } from './resume/record.ts';
import type { SessionsFile } from './resume/sessions-file.ts';
import { AgentTracker, type TrackerSources } from './tracker.ts';
import { agentView, rowAgents, waitingAgents } from './view.ts';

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

const agentStateCondition = stateCondition(
  'agent_state',
  (surface) => {
    const { agent_state: state, agent_state_source: source } = describeAgent(surface);
    return { state, source };
  },
  ({ state }) => state,
  'idle',
);

const programStateCondition = stateCondition(
  'program_state',
  ({ agent }) => ({ program_state: rootRecord(agent)?.state ?? 'cleared' }),
  ({ program_state }) => program_state,
  'cleared',
);

export interface Agents extends TrackerSources {
  endedSessions: SessionsFile;
}

/** Gives each terminal a tracker, and adds what is known of agents to all that the core describes. */
export function startAgents(core: Core): Agents {
  const { state, hooks, fields, conditions } = core;
  const events = new AgentEvents(core.log);
  const endedSessions = recordEndedSessions(core, events);
  const agents: Agents = { events, endedSessions, manifests: new Manifests(), unreportedTurns: new Map() };
  core.terminals.addPart((terminal) => {
    terminal.hooks.on('sending', (params) => checkNotAwaitingApproval(terminal, params));
    return new AgentTracker(core, agents, terminal);
  });
  core.notifier.command.addVariables(questionVariables);
  hooks.on('edited', () => followHelpers(state));
  conditions.set('agent_state', agentStateCondition(events)).set('program_state', programStateCondition(events));
  fields.clientState.add(() => ({ waitingAgents: waitingAgents(state) }));
  fields.row.add((workspace) => rowAgents(state, workspace));
  fields.tab.add((surface) => ({ agent: agentView(surface) }));
  fields.workspace.add((workspace) => describeAgentsIn(state, workspace));
  fields.surface.add(describeAgent);
  fields.treeSurface.add(({ workspace, surface }) => ({
    helpers: helpersOf(state, workspace)
      .filter(({ surfaceId }) => surfaceId === surface.id)
      .map(describeHelper),
  }));
  return agents;
}
