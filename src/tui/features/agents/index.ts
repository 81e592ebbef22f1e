import { isNarrow } from '../../../protocol/client-events.ts';
import { goToSurface } from '../../core/actions/session.ts';
import { type Action, type App, type Feature, inGroup } from '../../core/app.ts';
import { openHelpers } from './helpers-popover.tsx';

/** The surfaces that the key has led to since the person last went somewhere by other means. */
const tours = new WeakMap<App, string[]>();

async function goToWaitingAgent(app: App): Promise<void> {
  const here = app.session.focusedPane.selectedTabId;
  const others = app.state.waitingAgents.filter(({ surfaceId }) => surfaceId !== here);
  const tour = tours.get(app);
  const seen = tour?.at(-1) === here ? tour : [];
  const fresh = others.find(({ surfaceId }) => !seen.includes(surfaceId));
  const next = fresh ?? others[0];
  if (!next) return app.notices.show(`No ${app.state.waitingAgents.length > 0 ? 'other ' : ''}agent is waiting`);
  tours.set(app, [...(fresh ? seen : []), next.surfaceId]);
  await goToSurface(app, next.surfaceId);
}

const actions: Action[] = inGroup('Agents', [
  {
    id: 'agents.next',
    title: 'Go to a waiting agent',
    keys: ['a'],
    keywords: 'needs input blocked attention longest next',
    run: goToWaitingAgent,
  },
  {
    id: 'agents.helpers',
    title: 'Helpers',
    keys: ['H'],
    keywords: 'subagents tasks reports',
    run: (app) => openHelpers(app, app.workspace.id),
  },
]);

/** How many agents need input, in all windows. It is always in sight, and a click goes to one, or on a phone to the inbox. */
const button: Feature['button'] = ({ state, session }, place) => {
  const count = state.waitingAgents.filter((agent) => agent.state === 'blocked').length;
  if (count === 0 || place === 'footer') return undefined;
  const actionId = isNarrow(session.host.size) ? 'inbox.open' : 'agents.next';
  return { actionId, forms: [`! ${count}`], order: 0, isAlarm: true };
};

export const agents = { actions, button, openHelpers };
