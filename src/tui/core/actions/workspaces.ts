import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { type Action, type ActionSpec, type App, inGroup } from '../app.ts';
import { atFocus } from './aimed.ts';
import { openWorkspaceMenu, rowActions } from './workspace-menu.ts';

export async function newWorkspace(app: App): Promise<void> {
  const { workspace_id } = await app.call('workspace.create', { workspace_id: app.workspace.id });
  await app.call('workspace.select', { workspace_id });
}

export function selectByNumber(app: App, wanted: string): unknown {
  const workspace = app.state.workspaces.find(({ number }) => String(number) === wanted);
  if (!workspace) throw new Error(`There is no workspace ${wanted}`);
  return app.call('workspace.select', { workspace_id: workspace.id });
}

function relative(which: 'next' | 'previous' | 'last', title: string, key: string): ActionSpec {
  const method = `workspace.${which}` as const;
  return {
    id: method,
    title,
    keys: [key],
    run: (app) => app.call(method, { window_id: app.state.window.id }),
  };
}

export const workspaceActions: Action[] = inGroup('Workspaces', [
  { id: 'workspace.new', title: 'New workspace', keys: ['c'], run: newWorkspace },
  relative('next', 'Next workspace', 'n'),
  relative('previous', 'Previous workspace', 'p'),
  relative('last', 'Last workspace', 'l'),
  {
    id: 'workspace.menu',
    title: 'Menu of the workspace',
    keys: ['M'],
    run: (app) => openWorkspaceMenu(app, app.workspace),
  },
  ...Object.values(rowActions).map((aimed) => atFocus<WorkspaceView>(aimed, (app) => app.workspace)),
  ...Array.from(
    { length: 10 },
    (_, number): ActionSpec => ({
      id: `workspace.select${number}`,
      title: `Workspace ${number}`,
      keys: [String(number)],
      series: 'Workspace by number',
      unlisted: true,
      run: (app) => selectByNumber(app, String(number)),
    }),
  ),
]);
