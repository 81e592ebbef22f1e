import { axisOf } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import { openPicker, type PickerItem } from '../components/picker.tsx';
import type { TabDestination, TabInPane } from '../dragging/destinations.ts';
import { selectedTab } from '../panes/pane-body.ts';
import { splitObstacle } from './panes.ts';

export const EDGE_NAMES = { left: 'Split left', right: 'Split right', up: 'Split up', down: 'Split down' } as const;

export const paneById = (app: App, paneId: string): PaneView | undefined =>
  app.state.layout.panes.find(({ id }) => id === paneId);

export function moveObstacle(app: App, { pane }: TabInPane, to: TabDestination): string | undefined {
  const isOnlyTab = app.workspace.tabCount === 1;
  if (to.kind === 'newWindow' && isOnlyTab && app.state.workspaces.length === 1) return 'It has a session to itself';
  if (to.kind === 'newWorkspace' && isOnlyTab) return 'It has a workspace to itself';
  if (to.kind === 'workspace' && to.id === app.workspace.id) return 'It is already there';
  if (to.kind !== 'pane') return undefined;
  const isAlone = pane.tabs.length === 1;
  if (to.paneId === pane.id && (isAlone || !to.edge)) return 'It is already there';
  return to.edge && splitObstacle(app, paneById(app, to.paneId) ?? pane, axisOf(to.edge), isAlone ? 1 : 0);
}

function send(app: App, { pane, tab }: TabInPane, to: TabDestination): Promise<unknown> {
  const surface_id = tab.id;
  switch (to.kind) {
    case 'tabs': {
      const leavesGap = to.paneId === pane.id && pane.tabs.indexOf(tab) < to.index;
      return app.call('surface.move', { surface_id, pane_id: to.paneId, index: to.index - (leavesGap ? 1 : 0) });
    }
    case 'pane':
      return to.edge
        ? app.call('surface.drag_to_split', { surface_id, target_pane_id: to.paneId, direction: to.edge })
        : app.call('surface.move', { surface_id, pane_id: to.paneId });
    case 'workspace':
      return app.call('surface.move', { surface_id, workspace_id: to.id });
    case 'newWorkspace':
      return app.call('pane.break', { surface_id });
    case 'window':
      return app
        .call('surface.move', { surface_id, window_id: to.id })
        .then(() => app.call('client.switch', { window_id: to.id }));
    case 'newWindow':
      return moveToNewWindow(app, { surface_id });
  }
}

export async function moveToNewWindow(
  app: App,
  what: { surface_id: string } | { workspace_id: string },
): Promise<void> {
  const { name } = await app.call('client.move_to_new_window', what);
  const back = app.keyboard.hintFor('session.previous');
  app.notices.show(`Now in the new session "${name}"${back && `. ${back} goes to the one before`}`);
}

/** The person goes with the tab. */
export async function moveTab(app: App, from: TabInPane, to: TabDestination): Promise<void> {
  await send(app, from, to);
  await app.call('surface.focus', { surface_id: from.tab.id });
}

/** All that a drag can do, as a list. */
export function pickTabDestination(app: App, from: TabInPane): void {
  const { layout, workspaces, windows, window } = app.state;
  const item = (label: string, detail: string, to: TabDestination): PickerItem[] =>
    moveObstacle(app, from, to) ? [] : [{ label, detail, run: () => moveTab(app, from, to) }];
  const titleOf = (pane: PaneView): string => selectedTab(pane).title;
  const nameOf = (pane: PaneView): string =>
    pane.id === from.pane.id ? 'this pane' : `pane ${layout.panes.indexOf(pane)}, ${titleOf(pane)}`;
  const splits = (pane: PaneView): PickerItem[] =>
    (['right', 'down', 'left', 'up'] as const).flatMap((edge) =>
      item(EDGE_NAMES[edge], nameOf(pane), { kind: 'pane', paneId: pane.id, edge }),
    );
  const items = [
    ...layout.panes.flatMap((pane, index) => item(`Pane ${index}`, titleOf(pane), { kind: 'pane', paneId: pane.id })),
    ...item('New workspace', '', { kind: 'newWorkspace' }),
    ...item('New session', '', { kind: 'newWindow' }),
    ...workspaces.flatMap(({ id, title, number }) => item(title, `workspace ${number}`, { kind: 'workspace', id })),
    ...windows.flatMap(({ id, name }) => (id === window.id ? [] : item(name, 'session', { kind: 'window', id }))),
    ...layout.panes.flatMap(splits),
  ];
  openPicker(app, { title: `Move ${from.tab.title} to`, verb: 'move', empty: 'There is nowhere else yet', items });
}
