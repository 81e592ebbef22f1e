import type { Point } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import type { TabView } from '../../../protocol/client-events.ts';
import type { TAB_ACTIONS } from '../../../protocol/methods/surface.ts';
import { type Action, type App, inGroup } from '../app.ts';
import { colorItems, type MenuEntry, openMenu } from '../components/menu.tsx';
import { prompt } from '../components/prompt.tsx';
import type { TabDestination, TabInPane } from '../dragging/destinations.ts';
import { type Aimed, atFocus, itemFor, neighbour } from './aimed.ts';
import { closeWithCare } from './closing.ts';
import { moveObstacle, moveTab, pickTabDestination } from './move-tab.ts';
import { PINNED_TAB } from './panes.ts';

function tabAt({ session }: App, step = 0): TabInPane {
  const pane = session.focusedPane;
  return { pane, tab: neighbour(pane.tabs, pane.selectedTabId, step) };
}

const act = (
  app: App,
  { id }: TabView,
  action: (typeof TAB_ACTIONS)[number],
  params: { title?: string; color?: string } = {},
): Promise<unknown> => app.call('tab.action', { surface_id: id, action, ...params });

export async function newTab(app: App, pane_id: string): Promise<void> {
  const { surface_id } = await app.call('surface.create', { pane_id });
  await app.call('surface.focus', { surface_id });
}

export function closeTabs(app: App, tabs: TabView[], alwaysAsk = false): unknown {
  if (tabs.some(({ pinned }) => pinned)) return app.notices.show(PINNED_TAB);
  const surface_ids = tabs.map(({ id }) => id);
  return closeWithCare(app, {
    question: tabs.length === 1 ? `Close the tab "${tabs[0]?.title}"?` : `Close ${counted(tabs.length, 'tab')}?`,
    what: { surface_ids },
    endsWindow: app.state.workspaces.length === 1 && app.workspace.tabCount === tabs.length,
    alwaysAsk,
    close: () => Promise.all(surface_ids.map((surface_id) => app.call('surface.close', { surface_id, cascade: true }))),
  });
}

export function renameTab(app: App, tab: TabView): void {
  prompt(app, {
    title: 'Rename the tab',
    initial: tab.title,
    help: 'Leave it empty to follow the program.',
    onSubmit: (title) => (title.trim() ? act(app, tab, 'rename', { title }) : act(app, tab, 'clear_name')),
  });
}

const colors = (app: App, tab: TabView): MenuEntry[] =>
  colorItems(tab.color, (color) => (color ? act(app, tab, 'set_color', { color }) : act(app, tab, 'clear_color')));

function shifting(side: 'Left' | 'Right', key: string): Aimed<TabInPane> {
  const step = side === 'Left' ? -1 : 1;
  return {
    id: `tab.move${side}`,
    title: `Move the tab ${side.toLowerCase()}`,
    label: `Move ${side.toLowerCase()}`,
    keys: [key],
    series: 'Move the tab left, right',
    repeats: true,
    unavailable: (_, { pane, tab }) =>
      pane.tabs[pane.tabs.indexOf(tab) + step]?.pinned === tab.pinned ? undefined : 'It can go no further',
    run: (app, { pane, tab }) =>
      app.call('surface.reorder', { surface_id: tab.id, index: pane.tabs.indexOf(tab) + step }),
  };
}

function sending(id: string, where: string, to: TabDestination): Aimed<TabInPane> {
  return {
    id,
    title: `Move the tab to ${where}`,
    label: `Move to ${where}`,
    keywords: 'session detach',
    unavailable: (app, from) => moveObstacle(app, from, to),
    run: (app, from) => moveTab(app, from, to),
  };
}

function closing(id: string, title: string, around: (tabs: TabView[], index: number) => TabView[]): Aimed<TabInPane> {
  const chosen = ({ pane, tab }: TabInPane): TabView[] =>
    around(pane.tabs, pane.tabs.indexOf(tab)).filter((other) => other !== tab && !other.pinned);
  return {
    id,
    title,
    label: title,
    unavailable: (_, target) => (chosen(target).length > 0 ? undefined : 'There are none to close'),
    run: (app, target) => closeTabs(app, chosen(target)),
  };
}

/** The table has it among the actions on panes. */
const breakOut = sending('pane.break', 'a new workspace', { kind: 'newWorkspace' });

const color: Aimed<TabInPane> = {
  id: 'tab.color',
  title: 'Colour the tab',
  label: 'Colour',
  keywords: 'color',
  run: (app, { tab }) => openMenu(app, { title: tab.title, items: colors(app, tab) }),
};

const close: Aimed<TabInPane> = {
  id: 'tab.close',
  title: 'Close the tab',
  label: 'Close',
  keys: ['x'],
  keywords: 'kill pane',
  danger: true,
  unavailable: (_, { tab }) => (tab.pinned ? PINNED_TAB : undefined),
  run: (app, { tab }) => closeTabs(app, [tab], true),
};

/** In the order of the menu, with a line between its groups. */
const MENU: Aimed<TabInPane>[][] = [
  [
    { id: 'tab.rename', title: 'Rename the tab', label: 'Rename', run: (app, { tab }) => renameTab(app, tab) },
    {
      id: 'tab.pin',
      title: 'Pin or unpin the tab',
      label: ({ tab }) => (tab.pinned ? 'Unpin' : 'Pin'),
      run: (app, { tab }) => act(app, tab, tab.pinned ? 'unpin' : 'pin'),
    },
    color,
    {
      id: 'tab.markUnread',
      title: 'Mark the tab read or unread',
      label: ({ tab }) => (tab.unread ? 'Mark as read' : 'Mark as unread'),
      run: (app, { tab }) => act(app, tab, tab.unread ? 'mark_read' : 'mark_unread'),
    },
    {
      id: 'tab.restart',
      title: 'Run an ended tab again',
      label: 'Run again',
      keywords: 'respawn restart',
      unavailable: (_, { tab }) =>
        tab.type !== 'terminal' ? 'It is not a terminal' : tab.exitCode === null ? 'Its program still runs' : undefined,
      run: (app, { tab }) => app.call('surface.respawn', { surface_id: tab.id }),
    },
  ],
  [
    shifting('Left', '<'),
    shifting('Right', '>'),
    {
      id: 'tab.move',
      title: 'Move the tab elsewhere',
      label: 'Move elsewhere',
      keywords: 'join split',
      run: pickTabDestination,
    },
    breakOut,
    sending('tab.moveToNewWindow', 'a new session', { kind: 'newWindow' }),
  ],
  [
    closing('tab.closeOthers', 'Close other tabs', (tabs) => tabs),
    closing('tab.closeRight', 'Close tabs to the right', (tabs, index) => tabs.slice(index)),
    close,
  ],
];

export function openTabMenu(app: App, target: TabInPane, at: Point): void {
  const { tab } = target;
  const entry = (aimed: Aimed<TabInPane>): MenuEntry => ({
    ...itemFor(app, aimed, target),
    ...(aimed === color && { submenu: colors(app, tab) }),
    ...(aimed === close && { run: () => closeTabs(app, [tab]) }),
  });
  const items = MENU.flatMap((group): MenuEntry[] => ['separator', ...group.map(entry)]).slice(1);
  openMenu(app, { title: tab.title, at, items });
}

const selectTab = (app: App, step: number): unknown =>
  app.call('surface.focus', { surface_id: tabAt(app, step).tab.id });

export const tabActions: Action[] = inGroup('Tabs', [
  { id: 'tab.new', title: 'New tab', keys: ['t'], run: (app) => newTab(app, app.state.layout.focusedPaneId) },
  { id: 'tab.next', title: 'Next tab', keys: ['Tab'], run: (app) => selectTab(app, 1) },
  { id: 'tab.previous', title: 'Previous tab', keys: ['S-Tab'], run: (app) => selectTab(app, -1) },
  {
    id: 'tab.menu',
    title: 'Menu of the tab',
    keys: ['m'],
    run: (app) => openTabMenu(app, tabAt(app), app.session.onHost(app.session.focusedPane.content)),
  },
  ...MENU.flat()
    .filter((aimed) => aimed !== breakOut)
    .map((aimed) => atFocus(aimed, tabAt)),
]);
