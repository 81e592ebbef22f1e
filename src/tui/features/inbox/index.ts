import { isNarrow } from '../../../protocol/client-events.ts';
import { type App, type Feature, inGroup } from '../../core/app.ts';
import { Inbox, type WorkspaceActions } from './inbox.tsx';

/** A phone may have no keys to open it with. */
const button: Feature['button'] = ({ state, theme, session }, place) =>
  place === 'bar' && isNarrow(session.host.size)
    ? {
        actionId: 'inbox.open',
        forms: ['Inbox', ''],
        order: 1,
        color: state.waitingAgents.length > 0 ? theme.accent : undefined,
      }
    : undefined;

export function inboxFeature(app: App, actions: WorkspaceActions): Feature {
  let inbox: Inbox | undefined;
  const open = (): void => {
    inbox ??= new Inbox(app, actions, () => {
      inbox = undefined;
    });
  };
  return {
    actions: inGroup('Agents', [
      {
        id: 'inbox.open',
        title: 'Inbox',
        keys: ['A'],
        keywords: 'agents questions answer approve reply list',
        run: open,
      },
    ]),
    button,
    onStart: () => app.session.inboxOnly && open(),
    onEvent: (event) => inbox?.onEvent(event),
    onResume: () => app.attempt(() => inbox?.subscribe()),
  };
}
