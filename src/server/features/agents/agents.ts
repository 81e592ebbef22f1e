import type { Core } from '../../core/core.ts';
import { agentStateCondition, programStateCondition } from './conditions.ts';
import { describeAgent, describeAgentsIn, describeHelper } from './describe.ts';
import { Manifests } from './detection/manifests.ts';
import { AgentEvents } from './events.ts';
import { followHelpers, helpersOf } from './helpers.ts';
import { checkNotAwaitingApproval } from './prompt/guard.ts';
import { recordEndedSessions } from './resume/record.ts';
import type { SessionsFile } from './resume/sessions-file.ts';
import { AgentTracker, type TrackerSources } from './tracker.ts';
import { agentView, rowAgents, waitingAgents } from './view.ts';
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
