import type { AgentEventType } from '../../../protocol/agents.ts';
import { spotIds } from '../../core/results/ids.ts';
import { type Context, findTerminal, type Handlers } from '../../core/socket/context.ts';
import { HAS_EXACT_WORDS } from '../../host/relatives.ts';
import type { Target } from '../../model/find.ts';
import { surfaceTitle } from '../../model/state.ts';
import type { Agents } from './agents.ts';
import { needOf } from './announcer.ts';
import { type Sender, senderOf } from './attribute.ts';
import { hookClaim, nowInSeconds, publicState } from './claims.ts';
import { detectionHandlers } from './detection/handlers.ts';
import { applyHookEvent, type HookEvent } from './hooks.ts';
import { inboxHandlers } from './inbox/handlers.ts';
import { promptAgent } from './prompt/prompt.ts';
import { flagsOf } from './resume/command.ts';
import { resumeHandlers } from './resume/handlers.ts';
import { trackerOf } from './tracker.ts';
import { agentName, helperViews } from './view.ts';
import { agentViewHandlers } from './view-handlers.ts';

const MEANINGS: Record<AgentEventType, Pick<HookEvent, 'event' | 'kind'>> = {
  'session.started': { event: 'start' },
  'session.exited': { event: 'end' },
  'turn.started': { event: 'turn_start' },
  'turn.completed': { event: 'done' },
  'turn.aborted': { event: 'interrupt' },
  'item.started': { event: 'working' },
  'item.completed': { event: 'working' },
  'request.opened': { event: 'blocked', kind: 'permission' },
  'request.resolved': { event: 'working' },
  'user-input.requested': { event: 'blocked', kind: 'question' },
  'user-input.resolved': { event: 'working' },
};

/** Returns why the event was ignored, if it was. It takes effect at once unless its process has to be looked into. */
async function report(context: Context, target: Target, event: HookEvent): Promise<string | undefined> {
  const { core, signal } = context;
  const { terminal } = findTerminal(context, target);
  const agent = trackerOf(terminal);
  agent.checkLife();
  const mayBeNested = event.pid !== undefined && (agent.data.session?.pid ?? event.pid) !== event.pid;
  const sender: Sender =
    event.hook_pid !== undefined || mayBeNested
      ? await agent.lookups(() => senderOf(agent.agents.manifests, terminal, event))
      : { pid: event.pid };
  agent.lastRefusal = 'refusal' in sender ? sender.refusal : undefined;
  if ('refusal' in sender) return sender.refusal;
  if (!terminal.pty) return 'the program in that terminal has ended';
  const pid = sender.pid ?? agent.data.session?.pid ?? agent.data.detected?.pid;
  const flags = flagsOf(event.provider, event.args ?? sender.args, !!event.args || HAS_EXACT_WORDS);
  await applyHookEvent(core, terminal, { ...event, pid, flags }, signal);
  return undefined;
}

export const agentHandlers = (agents: Agents) =>
  ({
    ...agentViewHandlers,
    ...inboxHandlers,
    ...detectionHandlers(agents),
    ...resumeHandlers(agents),

    'hook.report': async (context, { surface_id, ...event }) => {
      const reason = await report(context, { surface_id }, event);
      return { accepted: reason === undefined, reason };
    },

    'hook.status': ({ core: { terminals } }) => {
      const { endedSessions, unreportedTurns } = agents;
      const live = [...terminals.all()].flatMap(
        ({ surface: { agent } }) => (agent.session?.hasTurn && agent.session) || [],
      );
      return {
        heard: [...new Set([...live, ...endedSessions.list()].flatMap(({ provider }) => provider ?? []))],
        missed: [...unreportedTurns].map(([provider, turn]) => ({ provider, ...turn })),
      };
    },

    'agent.event': async (context, params) => {
      const { event_type, provider, session_id, pid, label: text } = params;
      const spot = context.find.surface(params);
      await report(context, params, { ...MEANINGS[event_type], provider, session_id, pid, text });
      const claim = hookClaim(spot.surface.agent);
      return {
        ...spotIds(spot),
        event_type,
        state: claim ? publicState(claim.state) : undefined,
        source: claim?.source,
      };
    },

    'agent.needs_input': async (context, params) => {
      const { provider, session_id, pid, kind, subtitle = '', body = needOf(kind) } = params;
      const spot = context.find.surface(params);
      const { terminal } = findTerminal(context, params);
      const event = { event: 'blocked', kind, provider, session_id, pid, text: params.body, quietly: true } as const;
      if (await report(context, params, event)) return spotIds(spot);
      const title = params.title || agentName(spot.surface.agent) || surfaceTitle(spot.surface);
      trackerOf(terminal).announcer.asked = context.core.notifier.post(spot, { title, subtitle, body });
      return spotIds(spot);
    },

    'surface.report_agent_state': async (context, params) => {
      const { state, source, provider, session_id, pid } = params;
      const spot = context.find.surface(params);
      const agent = trackerOf(findTerminal(context, params).terminal);
      if (source === 'hooks') {
        await report(context, params, { event: state, provider, session_id, pid });
      } else if (!agent.data.hooks) {
        agent.data.screen = { state, kind: null, message: null, source, updatedAt: nowInSeconds() };
        agent.update();
      }
      return { ...spotIds(spot), state, source, provider, session_id, pid };
    },

    'surface.clear_agent_state': (context, target) => {
      const agent = trackerOf(findTerminal(context, target).terminal);
      agent.endSession('cleared', true);
      agent.data.screen = null;
      agent.data.records = agent.data.records.filter(({ id }) => id !== '');
      agent.update();
      return spotIds(context.find.surface(target));
    },

    'agent.prompt': async (context, params) => {
      const { terminal, ids } = findTerminal(context, params);
      return { ...ids, ...(await promptAgent(terminal, params, context.signal)) };
    },

    'client.helpers': ({ state, find }, target) => ({ helpers: helperViews(state, find.workspace(target).workspace) }),
  }) satisfies Handlers;
