import { providerOf } from '../../../../agents/index.ts';
import { findTerminal, type Handlers } from '../../../core/socket/context.ts';
import type { Agents } from '../agents.ts';
import { chooseSession } from './choose.ts';
import { hasRunningAgent, refuseIfAgentRuns, typeCommand } from './type-command.ts';

export const resumeHandlers = ({ endedSessions }: Agents) =>
  ({
    'agent.resume': async (context, params) => {
      const { core } = context;
      const { terminal, ids } = findTerminal(context, params);
      if (!params.print) refuseIfAgentRuns(terminal);
      const chosen = chooseSession(core, endedSessions, terminal, {
        id: params.session_id,
        provider: providerOf(params.provider),
      });
      const request = { command: chosen.command, force: params.force, callerPid: params.caller_pid };
      const agent_running = hasRunningAgent(terminal);
      const queued = !params.print && (await typeCommand(core, terminal, request, context.signal));
      return { ...ids, ...chosen, agent_running, queued };
    },
  }) satisfies Handlers;
