import type { Point } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import type { WorkspaceView } from '../../../protocol/client-events.ts';
import type { WORKSPACE_ACTIONS } from '../../../protocol/methods/workspace.ts';
import { safeText } from '../../../vt/safe-text.ts';
import type { App } from '../app.ts';
import { actionItem, colorItems, type MenuEntry, type MenuItem, openMenu } from '../components/menu.tsx';
import { prompt } from '../components/prompt.tsx';
import { detailLines } from '../components/workspace-details.ts';
import type { RowDestination } from '../dragging/destinations.ts';
import { type Aimed, itemFor } from './aimed.ts';
import { closeWithCare } from './closing.ts';
import { moveWorkspace, pickRowDestination, rowMoveObstacle } from './move-workspace.ts';
import { openLink } from './open-link.ts';

/* What can be done to one workspace: the selected one, or a row of the sidebar. */

type RowAction = Aimed<WorkspaceView>;

const act = (
  app: App,
  { id }: WorkspaceView,
  action: (typeof WORKSPACE_ACTIONS)[number],
  params: { title?: string; color?: string; description?: string } = {},
): Promise<unknown> => app.call('workspace.action', { workspace_id: id, action, ...params });

/** A row holds only the start of a long title or description, which must not be saved over the whole. */
async function wholeTexts(app: App, row: WorkspaceView): Promise<Pick<WorkspaceView, 'title' | 'description'>> {
  const { workspaces } = await app.call('workspace.list', { window_id: app.state.window.id });
  return workspaces.find(({ id }) => id === row.id) ?? row;
}

async function describe(app: App, row: WorkspaceView): Promise<void> {
  const initial = (await wholeTexts(app, row)).description ?? '';
  prompt(app, {
    title: 'Describe the workspace',
    initial,
    help: initial.includes('\n') ? 'A change joins its lines into one.' : undefined,
    onSubmit: (description) => {
      if (description === safeText(initial)) return undefined;
      return description.trim()
        ? act(app, row, 'set_description', { description })
        : act(app, row, 'clear_description');
    },
  });
}

export function closeWorkspaces(app: App, rows: WorkspaceView[], alwaysAsk = false): unknown {
  if (rows.some(({ pinned }) => pinned)) return app.notices.show(PINNED);
  const workspace_ids = rows.map(({ id }) => id);
  return closeWithCare(app, {
    question:
      rows.length === 1 ? `Close the workspace "${rows[0]?.title}"?` : `Close ${counted(rows.length, 'workspace')}?`,
    what: { workspace_ids },
    endsWindow: app.state.workspaces.length === rows.length,
    alwaysAsk,
    close: () =>
      Promise.all(workspace_ids.map((workspace_id) => app.call('workspace.close', { workspace_id, cascade: true }))),
  });
}

const PINNED = 'The workspace is pinned';

const colors = (app: App, row: WorkspaceView): MenuEntry[] =>
  colorItems(row.color, (color) => (color ? act(app, row, 'set_color', { color }) : act(app, row, 'clear_color')));

function links(app: App, row: WorkspaceView): MenuItem[] {
  const spans = detailLines(app, row, app.theme, Number.POSITIVE_INFINITY).flat();
  return spans.flatMap(({ text, link }) => (link ? [{ label: text, run: () => openLink(app, link) }] : []));
}

const closableOthers = (app: App, row: WorkspaceView): WorkspaceView[] =>
  app.state.workspaces.filter(({ id, pinned }) => id !== row.id && !pinned);

function sibling({ state }: App, row: WorkspaceView, step: number): WorkspaceView | undefined {
  const siblings = state.workspaces.filter(({ parentId }) => parentId === row.parentId);
  return siblings[siblings.findIndex(({ id }) => id === row.id) + step];
}

function moving(
  names: Pick<RowAction, 'id' | 'title' | 'label'>,
  destination: (app: App, row: WorkspaceView) => RowDestination | undefined,
): RowAction {
  return {
    ...names,
    unavailable: (app, row) => {
      const to = destination(app, row);
      return to ? rowMoveObstacle(app, row, to) : 'It can go no further';
    },
    run: (app, row) => moveWorkspace(app, row, destination(app, row) as RowDestination),
  };
}

const toward =
  (kind: 'before' | 'after' | 'under', step: number) =>
  (app: App, own: WorkspaceView): RowDestination | undefined => {
    const row = sibling(app, own, step);
    return row && { kind, row };
  };

export const rowActions = {
  rename: {
    id: 'workspace.rename',
    title: 'Rename the workspace',
    label: 'Rename',
    keys: [','],
    run: async (app, row) =>
      prompt(app, {
        title: 'Rename the workspace',
        initial: (await wholeTexts(app, row)).title,
        help: 'Leave it empty to follow the program.',
        onSubmit: (title) => (title.trim() ? act(app, row, 'rename', { title }) : act(app, row, 'clear_name')),
      }),
  },
  describe: { id: 'workspace.describe', title: 'Describe the workspace', label: 'Describe', run: describe },
  pin: {
    id: 'workspace.pin',
    title: 'Pin or unpin the workspace',
    label: ({ pinned }) => (pinned ? 'Unpin' : 'Pin'),
    run: (app, row) => act(app, row, row.pinned ? 'unpin' : 'pin'),
  },
  color: {
    id: 'workspace.color',
    title: 'Colour the workspace',
    label: 'Colour',
    keywords: 'color',
    run: (app, row) => openMenu(app, { title: row.title, items: colors(app, row) }),
  },
  mark: {
    id: 'workspace.markUnread',
    title: 'Mark the workspace read or unread',
    label: ({ unread }) => (unread ? 'Mark as read' : 'Mark as unread'),
    run: (app, row) => act(app, row, row.unread ? 'mark_read' : 'mark_unread'),
  },
  link: {
    id: 'workspace.openLink',
    title: 'Open a link of the workspace',
    label: 'Open a link',
    keywords: 'pull request url browser',
    unavailable: (app, row) => (links(app, row).length > 0 ? undefined : 'Its row has no links'),
    run: (app, row) => openMenu(app, { title: row.title, items: links(app, row) }),
  },
  fold: {
    id: 'workspace.fold',
    title: 'Fold or unfold the workspace',
    label: ({ folded }) => (folded ? 'Unfold' : 'Fold'),
    keywords: 'collapse expand',
    unavailable: ({ state }, { id }) =>
      state.workspaces.some(({ parentId }) => parentId === id) ? undefined : 'Nothing is nested under it',
    run: (app, { id }) => app.call('workspace.fold', { workspace_id: id }),
  },
  up: moving({ id: 'workspace.moveUp', title: 'Move the workspace up', label: 'Up' }, toward('before', -1)),
  down: moving({ id: 'workspace.moveDown', title: 'Move the workspace down', label: 'Down' }, toward('after', 1)),
  nest: moving(
    { id: 'workspace.nest', title: 'Nest the workspace under the one above', label: 'Under the one above' },
    toward('under', -1),
  ),
  unnest: {
    id: 'workspace.unnest',
    title: 'Unnest the workspace',
    label: 'To the top level',
    unavailable: (_, { parentId }) => (parentId ? undefined : 'It is not nested'),
    run: (app, { id }) => app.call('workspace.unnest', { workspace_id: id }),
  },
  toNewWindow: moving(
    { id: 'workspace.moveToNewWindow', title: 'Move the workspace to a new session', label: 'To a new session' },
    () => ({ kind: 'newWindow' }),
  ),
  move: { id: 'workspace.move', title: 'Move the workspace', label: 'Elsewhere', keys: ['.'], run: pickRowDestination },
  closeOthers: {
    id: 'workspace.closeOthers',
    title: 'Close other workspaces',
    label: 'Close others',
    unavailable: (app, row) => (closableOthers(app, row).length > 0 ? undefined : 'There are none to close'),
    run: (app, row) => closeWorkspaces(app, closableOthers(app, row), true),
  },
  close: {
    id: 'workspace.close',
    title: 'Close the workspace',
    label: 'Close',
    keys: ['&'],
    keywords: 'kill window',
    danger: true,
    unavailable: (_, { pinned }) => (pinned ? PINNED : undefined),
    run: (app, row) => closeWorkspaces(app, [row], true),
  },
} satisfies Record<string, RowAction>;

/** The key of the region that shows a workspace. */
export const rowKey = (workspaceId: string): string => `row-${workspaceId}`;

function besideRow(app: App, { id }: WorkspaceView): Point | undefined {
  const rect = app.regions.get(rowKey(id))?.rect;
  return rect && { x: rect.width + 1, y: rect.y };
}

export function openWorkspaceMenu(app: App, row: WorkspaceView, at = besideRow(app, row)): void {
  const item = (name: keyof typeof rowActions): MenuItem => itemFor<WorkspaceView>(app, rowActions[name], row);
  const ifAny = (entry: MenuItem): MenuItem[] => (entry.disabled ? [] : [entry]);
  // A lone pane has no header, so the mouse finds its controls here.
  const paneItems = ['tab.new', 'pane.splitRight', 'pane.splitDown'].map((id) => actionItem(app, id));
  const featured = app.features.flatMap((feature) => feature.rowMenu?.(row) ?? []);
  const items: MenuEntry[] = [
    ...(featured.length > 0 ? ([...featured, 'separator'] as const) : []),
    item('rename'),
    item('describe'),
    item('pin'),
    { ...item('color'), submenu: colors(app, row) },
    item('mark'),
    ...ifAny({ ...item('link'), submenu: links(app, row) }),
    ...ifAny(item('fold')),
    { label: 'Move', submenu: (['up', 'down', 'nest', 'unnest', 'toNewWindow', 'move'] as const).map(item) },
    ...(row.id === app.workspace.id ? (['separator', ...paneItems] as const) : []),
    'separator',
    item('closeOthers'),
    { ...item('close'), run: () => closeWorkspaces(app, [row]) },
  ];
  openMenu(app, { title: row.title, at, items });
}
