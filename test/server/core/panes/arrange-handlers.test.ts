import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

test('a layout that does not fit, and an order that is not of all the panes, change nothing', async (t) => {
  const { workspace_id, pane_id } = await api.window(t, { cols: 80, rows: 6 });
  const other = await api.call('pane.create', { pane_id, direction: 'right' });
  const before = await api.call('pane.list', { workspace_id });
  await api.fails('limit_reached', 'workspace.select_layout', { workspace_id, layout: 'even-vertical' });
  for (const pane_ids of [[pane_id], [pane_id, pane_id], [pane_id, other.pane_id, pane_id]])
    await api.fails('invalid_params', 'workspace.reorder_panes', { workspace_id, pane_ids });
  expect(await api.call('pane.list', { workspace_id })).toEqual(before);

  const printed = await api.box.ok('select-layout', 'main-vertical', '--workspace', workspace_id);
  expect(printed).toMatch(/^OK workspace:\d+ layout=main-vertical\n$/);
  expect((await api.call('pane.list', { workspace_id })).panes.map(({ columns }) => columns)).toEqual([47, 32]);
});
