import { showKeyHelp } from '../components/key-help.tsx';
import type { App } from '../ui/app.ts';
import { type Action, neighbour } from './action.ts';

function detach({ session, state }: App): void {
  // Its reply shows that the keys typed before have been delivered.
  const message = `detached (from session ${state.window.name})`;
  void session.server.call('system.ping').finally(() => session.end({ message, code: 0 }));
}

function switchWindow(app: App, step: number): unknown {
  return app.call('client.switch', { window_id: neighbour(app.state.windows, app.state.window.id, step).id });
}

export const sessionActions: Action[] = [
  { id: 'session.detach', title: 'Detach', group: 'Sessions', keys: ['d'], run: detach },
  { id: 'session.next', title: 'Next session', group: 'Sessions', keys: [')'], run: (app) => switchWindow(app, 1) },
  {
    id: 'session.previous',
    title: 'Previous session',
    group: 'Sessions',
    keys: ['('],
    run: (app) => switchWindow(app, -1),
  },
  {
    id: 'sidebar.toggle',
    title: 'Sidebar on or off',
    group: 'General',
    keys: ['b'],
    run: ({ session }) => session.setPreferences({ sidebarHidden: !session.preferences.sidebarHidden }),
  },
  { id: 'help.keys', title: 'Keys', group: 'General', keys: ['?'], run: showKeyHelp },
  { id: 'client.redraw', title: 'Redraw', group: 'General', keys: ['r'], run: ({ session }) => session.redraw() },
  {
    id: 'client.suspend',
    title: 'Suspend',
    group: 'General',
    keys: ['C-z'],
    run: ({ session }) => session.host.suspend(),
  },
];
