import { LAYOUT_NAMES, type LayoutName } from '../../../protocol/layout-names.ts';
import { type Action, type ActionSpec, type App, inGroup } from '../app.ts';
import { neighbour } from './aimed.ts';
import { needsTwoPanes } from './panes.ts';

const LAYOUT_TITLES: Record<LayoutName, string> = {
  'even-horizontal': 'columns',
  'even-vertical': 'rows',
  'main-horizontal': 'main pane on top',
  'main-vertical': 'main pane on the left',
  tiled: 'grid',
};

const selectLayout = (app: App, layout: LayoutName | 'next'): unknown =>
  app.call('workspace.select_layout', { workspace_id: app.workspace.id, layout });

const reorder = (app: App, pane_ids: string[]): Promise<unknown> =>
  app.call('workspace.reorder_panes', { workspace_id: app.workspace.id, pane_ids });

/** The focus goes with the pane. */
function swap(app: App, step: number): unknown {
  const { panes, focusedPaneId } = app.state.layout;
  const otherId = neighbour(panes, focusedPaneId, step).id;
  const swapped = { [focusedPaneId]: otherId, [otherId]: focusedPaneId };
  return reorder(
    app,
    panes.map(({ id }) => swapped[id] ?? id),
  );
}

/** As in tmux, each pane moves one place back, and the focus stays in its place. */
async function rotate(app: App): Promise<void> {
  const { panes, focusedPaneId } = app.state.layout;
  await reorder(
    app,
    panes.map(({ id }) => neighbour(panes, id, 1).id),
  );
  await app.call('pane.focus', { pane_id: neighbour(panes, focusedPaneId, 1).id });
}

async function breakOut(app: App): Promise<void> {
  const { surface_id } = await app.call('pane.break', { surface_id: app.session.focusedPane.selectedTabId });
  await app.call('surface.focus', { surface_id });
}

const common = { unavailable: needsTwoPanes } as const;
const swaps = { ...common, series: 'Swap back, forward', keywords: 'move' };

export const arrangeActions: Action[] = inGroup('Panes', [
  { ...swaps, id: 'pane.swapPrevious', title: 'Swap with the previous pane', keys: ['{'], run: (app) => swap(app, -1) },
  { ...swaps, id: 'pane.swapNext', title: 'Swap with the next pane', keys: ['}'], run: (app) => swap(app, 1) },
  { ...common, id: 'pane.rotate', title: 'Rotate the panes', keys: ['C-o'], run: rotate },
  {
    id: 'pane.break',
    title: 'Break out to a workspace',
    keys: ['!'],
    keywords: 'move tab pane new',
    unavailable: (app) => (app.workspace.tabCount < 2 ? 'It has this workspace to itself already' : undefined),
    run: breakOut,
  },
  {
    ...common,
    id: 'pane.equalize',
    title: 'Even out the panes',
    keys: ['E'],
    keywords: 'equalize balance size',
    run: (app) => app.call('workspace.equalize_splits', { workspace_id: app.workspace.id }),
  },
  {
    id: 'pane.synchronize',
    title: 'Synchronize the panes, or stop',
    keywords: 'broadcast type in all input',
    unavailable: needsTwoPanes,
    run: (app) => app.call('workspace.synchronize_panes', { workspace_id: app.workspace.id }),
  },
  { ...common, id: 'layout.next', title: 'Next layout', keys: ['Space'], run: (app) => selectLayout(app, 'next') },
  ...LAYOUT_NAMES.map(
    (name, index): ActionSpec => ({
      ...common,
      id: `layout.${name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase())}`,
      title: `Layout: ${LAYOUT_TITLES[name]}`,
      series: 'The five layouts',
      keywords: name,
      keys: [`M-${index + 1}`],
      run: (app) => selectLayout(app, name),
    }),
  ),
]);
