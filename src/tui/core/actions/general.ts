import { type Action, type App, inGroup } from '../app.ts';
import { restartServer } from './server.ts';
import { reopenClosed } from './snapshots.ts';

/** As with git, the variable is a shell command and may have flags. The path is only ever an argument. */
const RUN_EDITOR =
  'editor=$VISUAL; [ -n "$editor" ] || editor=$EDITOR; [ -n "$editor" ] || editor=vi; eval "$editor \\"\\$1\\""';
/** Else the tab would close with the reason. */
const KEEP_FAILURE = `|| { printf '\\nThe editor failed. Set EDITOR to choose one. Enter closes this tab. '; read -r _; }`;

async function editSettings(app: App): Promise<void> {
  const { path } = await app.call('app.settings_file', {});
  const { VISUAL = '', EDITOR = '' } = process.env;
  const { surface_id } = await app.call('surface.create', {
    pane_id: app.state.layout.focusedPaneId,
    argv: ['/bin/sh', '-c', `${RUN_EDITOR} ${KEEP_FAILURE}`, 'editor', path],
    // This terminal's choice is newer than the server's, but another machine may not have that editor.
    env: (VISUAL || EDITOR) && !app.session.server.remote ? { VISUAL, EDITOR } : undefined,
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
