import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer({ settings: { app: { newWorkspacePlacement: 'afterCurrent' } } });

/** A window with the workspaces a, b, c, d and e, in which b is nested under a, and c under b. */
async function family(t) {
  const { window_id, workspace_id } = await api.window(t, { title: 'a', argv: ['cat'] });
  const ids = { a: workspace_id };
  const add = async (title) => {
    ids[title] = (await api.call('workspace.create', { window_id, title, argv: ['cat'] })).workspace_id;
  };
  for (const title of 'edcb') await add(title);
  const call = (name, title, params = {}) => api.call(`workspace.${name}`, { workspace_id: ids[title], ...params });
  const nest = (title, parent) => call('nest', title, { parent_workspace_id: ids[parent] });
  /** Like `a b<a`, for b under a. */
  async function order(window = window_id) {
    const { workspaces } = await api.call('workspace.list', { window_id: window });
    const parentOf = ({ parent_workspace_id }) => workspaces.find(({ id }) => id === parent_workspace_id)?.title;
    return workspaces.map((row) => [row.title, parentOf(row)].filter(Boolean).join('<')).join(' ');
  }
  await nest('b', 'a');
  await nest('c', 'b');
  return { window_id, ids, add, call, nest, order };
}

test('children follow their parent through moves and pins', async (t) => {
  const { ids, add, call, nest, order } = await family(t);
  await call('action', 'a', { action: 'move_down' });
  expect(await order()).toBe('d a b<a c<b e');
  await call('action', 'e', { action: 'move_up' });
  expect(await order()).toBe('d e a b<a c<b');
  await call('action', 'a', { action: 'pin' });
  expect(await order()).toBe('a b<a c<b d e');
  await call('reorder', 'e', { before_workspace_id: ids.c });
  expect(await order()).toBe('a b<a c<b e d');
  await nest('d', 'a');
  await call('action', 'd', { action: 'pin' });
  expect(await order()).toBe('a d<a b<a c<b e');
  await add('f');
  expect(await order()).toBe('a d<a b<a c<b f e');
  expect(await call('unnest', 'b')).toMatchObject({ index: 2 });
  expect(await order()).toBe('a d<a b c<b f e');
});

test('closing a parent leaves its children open, a level higher', async (t) => {
  const { call, order } = await family(t);
  await call('close', 'b');
  expect(await order()).toBe('a c<a d e');
  await call('close', 'a');
  expect(await order()).toBe('c d e');
});

test('a family moves to another window together', async (t) => {
  const { call, order } = await family(t);
  const { window_id } = await api.window(t, { title: 'x', argv: ['cat'] });
  await call('move_to_window', 'b', { window_id });
  expect([await order(), await order(window_id)]).toEqual(['a d e', 'x b c<b']);
});

test('there are no cycles, and no parents in other windows', async (t) => {
  const { ids, order } = await family(t);
  const other = await api.window(t, { argv: ['cat'] });
  for (const parent_workspace_id of [ids.a, ids.c, other.workspace_id]) {
    await api.fails('invalid_params', 'workspace.nest', { workspace_id: ids.a, parent_workspace_id });
  }
  expect(await order()).toBe('a b<a c<b d e');
});

test('next skips what is folded away, and selecting it unfolds it', async (t) => {
  const { window_id, ids, call } = await family(t);
  expect(await call('fold', 'a')).toMatchObject({ folded: true });
  expect((await api.call('workspace.next', { window_id })).workspace_id).toBe(ids.d);
  await call('select', 'c');
  expect((await api.call('workspace.list', { window_id })).workspaces[0].folded).toBe(false);
});
