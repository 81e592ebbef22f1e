import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer({ settings: { panes: { max: 4 } } });

const panesOf = async ({ workspace_id }) => (await api.call('pane.list', { workspace_id })).panes;
const split = ({ pane_id }, direction, more = {}) => api.call('pane.create', { pane_id, direction, ...more });

async function twoPanes(t) {
  const left = await api.window(t, { cols: 101, rows: 30 });
  return [left, await split(left, 'right')];
}

test.for([
  ['right', undefined, { x: 51, y: 0, width: 50, height: 30 }],
  ['l', '30%', { x: 0, y: 0, width: 30, height: 30 }],
  ['down', 5, { x: 0, y: 24, width: 101, height: 6 }],
  ['u', '5', { x: 0, y: 0, width: 101, height: 6 }],
])('a split %s of size %s starts its program at the size of the new pane', async ([direction, size, frame], t) => {
  const first = await api.window(t, { cols: 101, rows: 30 });
  const made = await split(first, direction, { size, argv: ['stty', 'size'], remain_on_exit: true });
  const pane = (await panesOf(first)).find(({ id }) => id === made.pane_id);
  expect(pane).toMatchObject({ frame, focused: false, columns: frame.width, rows: frame.height - 1 });
  expect(await api.output(made)).toBe(`${pane.rows} ${pane.columns}`);
});

test('past panes.max or the least size, nothing is made', async (t) => {
  const { pane_id, workspace_id } = await api.window(t, { cols: 100, rows: 7 });
  const refused = async (params) =>
    expect((await api.fails('limit_reached', 'pane.create', { pane_id, ...params })).data).toEqual({ max_panes: 4 });
  await refused({ direction: 'down' });
  for (const size of [9, 90, '1%']) await refused({ direction: 'right', size });
  for (const size of [0, '100%', 'half']) await api.fails('invalid_params', 'pane.create', { direction: 'r', size });
  for (let n = 0; n < 3; n++) await split({ pane_id }, 'right', { size: 10 });
  await refused({ direction: 'right' });
  expect(await panesOf({ workspace_id })).toHaveLength(4);
});

test('last returns to the pane that had focus before, or any other', async (t) => {
  await api.fails('not_found', 'pane.last');
  const [left, right] = await twoPanes(t);
  const last = async () => (await api.call('pane.last', { workspace_id: left.workspace_id })).pane_id;
  expect(await last()).toBe(right.pane_id);
  await api.call('pane.focus', { pane_id: (await split(left, 'up')).pane_id });
  expect(await last()).toBe(right.pane_id);
});

test('resize pushes a border outward, as far as the least size', async (t) => {
  const [, right] = await twoPanes(t);
  const { pane_id } = right;
  const resize = (amount?) => api.call('pane.resize', { pane_id, direction: 'left', amount });
  expect(await resize()).toMatchObject({ amount: 1, old_divider_position: 0.5, new_divider_position: 0.49 });
  expect((await resize(1000)).new_divider_position).toBe(0.1);
  expect((await panesOf(right)).map(({ columns }) => columns)).toEqual([10, 90]);
  for (const direction of ['right', 'up']) await api.fails('invalid_state', 'pane.resize', { pane_id, direction });
});

test('only the focused pane zooms, and until focus leaves it', async (t) => {
  const [left, right] = await twoPanes(t);
  const zoom = async (zoomed?) => (await api.call('pane.zoom', { pane_id: left.pane_id, zoomed })).zoomed;
  await api.fails('invalid_state', 'pane.zoom', { pane_id: right.pane_id });
  expect([await zoom(), await zoom(), await zoom(true), await zoom(true)]).toEqual([true, false, true, true]);
  expect((await panesOf(left))[0].columns).toBe(101);
  await api.call('pane.focus', { pane_id: right.pane_id });
  expect((await panesOf(left)).map(({ columns }) => columns)).toEqual([50, 50]);
});

test('swap trades the selected tabs of two panes in one workspace', async (t) => {
  const [left, right] = await twoPanes(t);
  const { pane_id } = left;
  const behind = await api.call('surface.create', { pane_id });
  const swapped = await api.call('pane.swap', { pane_id, target_pane_id: right.pane_id });
  expect(swapped).toMatchObject({ source_surface_id: left.surface_id, target_surface_id: right.surface_id });
  expect((await api.call('pane.surfaces', { pane_id })).surfaces).toMatchObject([
    { id: right.surface_id, index: 0, selected: true },
    { id: behind.surface_id, index: 1, selected: false },
  ]);
  for (const target_pane_id of [pane_id, 'pane:1']) {
    await api.fails('invalid_params', 'pane.swap', { pane_id, target_pane_id });
  }
});

test('break and join move a tab with its ref, and close what they empty', async (t) => {
  const [left, right] = await twoPanes(t);
  const broken = await api.call('pane.break', { pane_id: right.pane_id });
  expect(broken).toMatchObject({ surface_ref: right.surface_ref, window_id: left.window_id });
  expect(await panesOf(left)).toHaveLength(1);
  await api.call('pane.join', { surface_id: right.surface_id, target_pane_id: left.pane_id });
  expect(await panesOf(left)).toMatchObject([{ surface_refs: [left.surface_ref, right.surface_ref] }]);
  await api.fails('not_found', 'pane.list', { workspace_id: broken.workspace_id });
});
