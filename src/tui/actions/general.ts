import { showKeyHelp } from '../components/keys/help.tsx';
import type { Action } from './action.ts';
import { openPalette } from './palette.ts';
import { restartServer } from './server.ts';
import { editSettings } from './settings.ts';
import { reopenClosed } from './snapshots.ts';

const group = 'General';

export const generalActions: Action[] = [
  { id: 'palette.open', title: 'Commands', group, keys: [':'], unlisted: true, run: openPalette },
  { id: 'help.keys', title: 'All keys', group, keys: ['?'], keywords: 'help shortcuts', run: showKeyHelp },
  {
    id: 'settings.edit',
    title: 'Edit the settings',
    group,
    keys: [],
    keywords: 'open config preferences settings.json bindings',
    run: editSettings,
  },
  {
    id: 'popup.shell',
    title: 'Shell in a popup',
    group,
    keys: [],
    keywords: 'floating scratch terminal',
    // The reply comes when it closes, so input cannot wait for it.
    run: ({ session, state }) => session.server.call('popup.open', { window_id: state.window.id }),
  },
  reopenClosed,
  restartServer,
  { id: 'client.redraw', title: 'Redraw', group, keys: ['r'], run: ({ session }) => session.redraw() },
  { id: 'client.suspend', title: 'Suspend', group, keys: ['C-z'], run: ({ session }) => session.host.suspend() },
];
