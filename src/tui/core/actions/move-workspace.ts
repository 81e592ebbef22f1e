import type { WorkspaceView } from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import { openPicker, type PickerItem } from '../components/picker.tsx';
import type { RowDestination } from '../dragging/destinations.ts';
import { moveToNewWindow } from './move-tab.ts';

/** A workspace, and all that are nested under it. */
export function familyOf(workspaces: WorkspaceView[], id: string): WorkspaceView[] {
  const ids = new Set<string | null>([id]);
  for (const row of workspaces) if (ids.has(row.parentId)) ids.add(row.id);
  return workspaces.filter((row) => ids.has(row.id));
}

export function rowMoveObstacle({ state }: App, workspace: WorkspaceView, to: RowDestination): string | undefined {
  const family = familyOf(state.workspaces, workspace.id);
  if (to.kind === 'newWindow')
    return state.workspaces.length === family.length ? 'It has a session to itself' : undefined;
  if (to.kind === 'window') return to.id === state.window.id ? 'It is already there' : undefined;
  const isOwn = family.some(({ id }) => id === to.row.id);
  if (isOwn || (to.kind === 'under' && to.row.id === workspace.parentId)) return 'It is already there';
  return to.kind !== 'under' && to.row.pinned !== workspace.pinned ? 'Pinned workspaces come first' : undefined;
}

export async function moveWorkspace(app: App, workspace: WorkspaceView, to: RowDestination): Promise<void> {
  const workspace_id = workspace.id;
  if (to.kind === 'newWindow') return moveToNewWindow(app, { workspace_id });
  if (to.kind === 'window') {
    await app.call('workspace.move_to_window', { workspace_id, window_id: to.id });
    await app.call('client.switch', { window_id: to.id });
    await app.call('workspace.select', { workspace_id });
    return;
  }
  const parent_workspace_id = to.kind === 'under' ? to.row.id : to.row.parentId;
  if (parent_workspace_id !== workspace.parentId) {
    if (parent_workspace_id) await app.call('workspace.nest', { workspace_id, parent_workspace_id });
    else await app.call('workspace.unnest', { workspace_id });
  }
  if (to.kind === 'under') await app.call('workspace.fold', { workspace_id: to.row.id, folded: false });
  else await app.call('workspace.reorder', { workspace_id, [`${to.kind}_workspace_id`]: to.row.id });
}

/** All that a drag can do, as a list. */
export function pickRowDestination(app: App, workspace: WorkspaceView): void {
  const { workspaces, windows } = app.state;
  const item = (label: string, to: RowDestination, detail?: string): PickerItem[] =>
    rowMoveObstacle(app, workspace, to) ? [] : [{ label, detail, run: () => moveWorkspace(app, workspace, to) }];
  const peers = workspaces.filter(({ depth, pinned }) => depth === 0 && pinned === workspace.pinned);
  const [first, last] = [peers[0], peers.at(-1)];
  const items = [
    ...(first ? item('The top', { kind: 'before', row: first }) : []),
    ...(last ? item('The bottom', { kind: 'after', row: last }) : []),
    ...item('New session', { kind: 'newWindow' }),
    ...windows.flatMap(({ id, name }) => item(name, { kind: 'window', id }, 'session')),
    ...workspaces.flatMap((row) => item(`After ${row.number} ${row.title}`, { kind: 'after', row })),
    ...workspaces.flatMap((row) => item(`Under ${row.number} ${row.title}`, { kind: 'under', row }, 'nested')),
  ];
  openPicker(app, { title: `Move ${workspace.title} to`, verb: 'move', empty: 'There is nowhere else yet', items });
}
