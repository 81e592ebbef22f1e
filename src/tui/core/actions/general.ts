import { editorArgv, editorVariables } from '../../../base/editor.ts';
import { type Action, type App, inGroup } from '../app.ts';
import { restartServer } from './server.ts';
import { reopenClosed } from './snapshots.ts';

/** Another machine may not have this terminal's editor. */
export const editorOf = ({ session }: App): Record<string, string> | undefined =>
  session.server.remote ? undefined : editorVariables();

async function editSettings(app: App): Promise<void> {
  const { path } = await app.call('app.settings_file', {});
  const { surface_id } = await app.call('surface.create', {
    pane_id: app.state.layout.focusedPaneId,
    argv: editorArgv(path),
    env: editorOf(app),
  });
  await app.call('surface.action', { surface_id, action: 'rename', title: 'settings.json' });
  await app.call('surface.focus', { surface_id });
}

export const generalActions: Action[] = inGroup('General', [
  {
    id: 'settings.edit',
    title: 'Edit the settings',
    keywords: 'open config preferences settings.json bindings',
    run: editSettings,
  },
  {
    id: 'popup.shell',
    title: 'Shell in a popup',
    keywords: 'floating scratch terminal',
    // The reply comes when it closes, so input cannot wait for it.
    run: ({ session, state }) => session.server.call('popup.open', { window_id: state.window.id }),
  },
  reopenClosed,
  restartServer,
  { id: 'client.redraw', title: 'Redraw', keys: ['r'], run: ({ session }) => session.redraw() },
  { id: 'client.suspend', title: 'Suspend', keys: ['C-z'], run: ({ session }) => session.host.suspend() },
]);
