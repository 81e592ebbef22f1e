import type { ClientState } from '../../../protocol/client-events.ts';
import type { App } from '../../ui/app.ts';
import type { Theme } from '../../ui/theme.ts';
import { actionHit } from '../span-line.tsx';
import type { Span } from '../spans.ts';
import { alarm } from './look.ts';

/** How many agents need input, in all windows. */
export const askingCount = ({ waitingAgents }: ClientState): number =>
  waitingAgents.filter(({ state }) => state === 'blocked').length;

/** Always in sight, wherever those agents are. A click goes to one. */
export const askingButton = (app: App, count: number, theme: Theme): Span[] =>
  count > 0 ? [{ ...alarm(`! ${count}`, theme), hit: actionHit(app, 'agents.next') }] : [];
