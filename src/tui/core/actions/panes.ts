import { type Axis, axisOf, type Direction, isForward } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { paneToward, spans } from '../../../protocol/pane-toward.ts';
import { type Action, type ActionSpec, type App, inGroup } from '../app.ts';
import { showPaneNumbers } from '../components/pane-numbers.tsx';
import { neighbour } from './aimed.ts';

const ARROWS = { left: 'Left', right: 'Right', up: 'Up', down: 'Down' } as const;
const WHERE = { left: 'on the left', right: 'on the right', up: 'above', down: 'below' } as const;

/* Why something cannot be done now. Controls, menus and keys all give the same reason. */

export const PINNED_TAB = 'The tab is pinned';

/** `freed` is the number of panes that go as the new one comes. */
export function splitObstacle({ state }: App, pane: PaneView, axis: Axis, freed = 0): string | undefined {
  if (state.layout.panes.length - freed >= state.settings['panes.max']) return 'Split limit reached';
  return pane.hasRoom[axis] ? undefined : 'No room to split';
}

export const needsTwoPanes = (app: App): string | undefined =>
  app.state.layout.panes.length < 2 ? 'There is only one pane' : undefined;

const needsTiles = (app: App): string | undefined =>
  app.state.layout.narrow ? 'A narrow screen shows one pane at a time' : needsTwoPanes(app);

export async function splitPane(app: App, pane_id: string, direction: Direction): Promise<void> {
  const { surface_id } = await app.call('pane.create', { pane_id, direction });
  await app.call('surface.focus', { surface_id });
}

export async function toggleZoom(app: App, pane_id: string): Promise<void> {
  await app.call('pane.focus', { pane_id });
  await app.call('pane.zoom', { pane_id });
}

/** As in tmux: moves the pane's right or bottom divider that way, or the other one if it has none. */
async function moveBorder(app: App, direction: Direction, cells: number): Promise<void> {
  if (app.state.layout.zoomed) await toggleZoom(app, focusedId(app));
  const own = spans(app.session.focusedPane.frame, direction);
  const axis = axisOf(direction);
  const along = app.state.layout.dividers
    .map((divider) => ({ ...divider, ...spans(divider.rect, direction) }))
    .filter((divider) => divider.axis === axis && divider.from <= own.from && divider.to >= own.to);
  const divider =
    along.find(({ start }) => start === own.end) ??
    along.find(({ start, end }) => end === own.start || start === own.start);
  if (divider) {
    await app.call('client.move_divider', { split_id: divider.splitId, by: isForward(direction) ? cells : -cells });
  }
}

function arrowActions(direction: Direction): ActionSpec[] {
  const arrow = ARROWS[direction];
  const common = { repeats: true, unavailable: needsTwoPanes } as const;
  const focus = (app: App): unknown => {
    const tiles = app.state.layout.panes.map(({ id, tile }) => ({ id, frame: tile }));
    const origin = neighbour(tiles, focusedId(app), 0);
    return app.call('pane.focus', { pane_id: paneToward(tiles, origin, direction, app.recentPaneIds).id });
  };
  return [
    {
      ...common,
      id: `pane.focus${arrow}`,
      title: `Go to the pane ${WHERE[direction]}`,
      series: 'Go to a pane',
      keywords: 'focus select',
      keys: [arrow],
      run: focus,
    },
    {
      ...common,
      id: `pane.resize${arrow}`,
      title: `Resize ${direction}`,
      series: 'Resize',
      keys: [`C-${arrow}`],
      unavailable: needsTiles,
      run: (app) => moveBorder(app, direction, 1),
    },
    {
      ...common,
      id: `pane.resize${arrow}More`,
      title: `Resize ${direction} by 5`,
      series: 'Resize by 5',
      keys: [`M-${arrow}`],
      unavailable: needsTiles,
      run: (app) => moveBorder(app, direction, 5),
    },
  ];
}

const focusedId = (app: App): string => app.state.layout.focusedPaneId;

export const paneActions: Action[] = inGroup('Panes', [
  {
    id: 'pane.splitRight',
    title: 'Split right',
    keys: ['%'],
    keywords: 'new pane vertical beside',
    unavailable: (app) => splitObstacle(app, app.session.focusedPane, 'horizontal'),
    run: (app) => splitPane(app, focusedId(app), 'right'),
  },
  {
    id: 'pane.splitDown',
    title: 'Split down',
    keys: ['"'],
    keywords: 'new pane horizontal below',
    unavailable: (app) => splitObstacle(app, app.session.focusedPane, 'vertical'),
    run: (app) => splitPane(app, focusedId(app), 'down'),
  },
  {
    id: 'pane.zoom',
    title: 'Zoom in or out',
    keys: ['z'],
    keywords: 'maximize full screen pane',
    unavailable: needsTiles,
    run: (app) => toggleZoom(app, focusedId(app)),
  },
  {
    id: 'pane.next',
    title: 'Next pane',
    keys: ['o'],
    unavailable: needsTwoPanes,
    run: (app) => app.call('pane.focus', { pane_id: neighbour(app.state.layout.panes, focusedId(app), 1).id }),
  },
  {
    id: 'pane.last',
    title: 'Last pane',
    keys: [';'],
    unavailable: needsTwoPanes,
    run: (app) => app.call('pane.last', { workspace_id: app.workspace.id }),
  },
  { id: 'pane.choose', title: 'Pane by number', keys: ['q'], run: showPaneNumbers },
  ...(Object.keys(ARROWS) as Direction[]).flatMap(arrowActions),
]);
