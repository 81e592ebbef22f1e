import { expect, test } from 'vitest';
import { isRunning } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

/** A pane with a tab for each letter. `order` spells the workspace: `|` between panes, selected tabs in upper case. */
async function tabsOf(t, letters) {
  const made = await api.window(t);
  const { workspace_id, pane_id } = made;
  const id = {};
  const act = (letter, action, more = {}) => api.call('tab.action', { surface_id: id[letter], action, ...more });
  for (const title of letters) {
    id[title] = (title === letters[0] ? made : await api.call('surface.create', { pane_id })).surface_id;
    await act(title, 'rename', { title });
  }
  const spell = ({ title, index, index_in_pane, selected_in_pane }) =>
    (index > 0 && index_in_pane === 0 ? '|' : '') + (selected_in_pane ? title.toUpperCase() : title);
  const order = async () => (await api.call('surface.list', { workspace_id })).surfaces.map(spell).join('');
  return { ...made, id, act, order };
}

test('focusing a surface selects its tab, its pane and its workspace', async (t) => {
  const { window_id } = await api.window(t);
  const { workspace_id } = await api.call('workspace.create', { window_id });
  const { pane_id } = await api.call('surface.split', { workspace_id, direction: 'd' });
  const { surface_id } = await api.call('surface.create', { pane_id });
  await api.call('surface.focus', { surface_id });
  expect(await api.call('surface.current', { window_id })).toMatchObject({ workspace_id, pane_id, surface_id });
  const { surfaces } = await api.call('surface.list', { window_id });
  expect(surfaces.map(({ focused }) => focused)).toEqual([false, false, true]);
});

test('closing selects the tab that takes its index, or else the one before', async (t) => {
  const { id, order, window_id } = await tabsOf(t, 'abcd');
  await api.call('surface.focus', { surface_id: id.c });
  for (const after of ['abD', 'aB', 'A']) {
    await api.call('surface.close', { window_id });
    expect(await order()).toBe(after);
  }
  await api.fails('invalid_state', 'surface.close', { window_id });
  await api.call('surface.close', { window_id, cascade: true });
  await api.fails('not_found', 'surface.list', { window_id });
});

test('a tab closes when its program exits, unless it is to remain', async (t) => {
  const { surface_id } = await api.script(t, 'exit 3');
  const { pane_id } = await api.call('surface.split', { surface_id, direction: 'right', argv: ['true'] });
  await expect.poll(() => api.call('pane.surfaces', { pane_id }).catch(({ code }) => code)).toBe('not_found');
  expect(await api.exitCode({ surface_id })).toBe(3);
  await api.fails('invalid_state', 'surface.send_text', { surface_id, text: 'x' });
});

test('respawn runs a new program under the same id, and keeps the old one if it cannot', async (t) => {
  const made = await api.script(t, 'echo "first $A"; read line', { env: { A: 'kept' } });
  const { surface_id } = made;
  const { pid } = await api.surface(made);
  await api.fails('unavailable', 'surface.respawn', { surface_id, argv: ['no-such-program'] });
  expect((await api.surface(made)).pid).toBe(pid);
  await api.call('surface.respawn', { surface_id, argv: ['sh', '-c', 'echo "second $A"'] });
  expect(await api.output(made)).toMatch(/second kept$/);
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('move goes to the first destination given', async (t) => {
  const from = await tabsOf(t, 'abcd');
  const to = await tabsOf(t, 'x');
  const move = (letter, params) => api.call('surface.move', { surface_id: from.id[letter], ...params });
  expect((await move('b', { before_surface_id: to.id.x, pane_id: from.pane_id })).pane_id).toBe(to.pane_id);
  await move('c', { pane_id: to.pane_id, workspace_id: from.workspace_id, index: 1 });
  await move('d', { workspace_id: to.workspace_id, window_id: from.window_id });
  await move('a', { window_id: to.window_id });
  expect(await to.order()).toBe('bcXda');
  await api.fails('not_found', 'surface.list', { window_id: from.window_id });
  const both = { surface_id: to.id.x, before_surface_id: from.id.a, after_surface_id: from.id.b };
  await api.fails('invalid_params', 'surface.move', both);
});

test('reorder stays within a pane, and drag_to_split leaves it', async (t) => {
  const { id, order } = await tabsOf(t, 'abc');
  const surface_id = id.c;
  await api.call('surface.reorder', { surface_id, index: 0 });
  expect(await order()).toBe('cAb');
  await api.call('surface.reorder', { surface_id, after_surface_id: id.a });
  expect(await order()).toBe('Acb');
  await api.fails('invalid_params', 'surface.reorder', { surface_id });
  await api.call('surface.drag_to_split', { surface_id, direction: 'left' });
  expect(await order()).toBe('C|Ab');
  await api.fails('invalid_params', 'surface.reorder', { surface_id, before_surface_id: id.a });
  await api.fails('invalid_state', 'surface.drag_to_split', { surface_id, direction: 'left' });
});

test('actions close the tabs around one, except pinned ones', async (t) => {
  const { act, order } = await tabsOf(t, 'abcde');
  for (const [letter, action, extras, after] of [
    ['b', 'pin', { pinned: true }, 'bAcde'],
    ['d', 'close-right', { closed: 1, skipped_pinned: 0 }, 'bAcd'],
    ['c', 'close_left', { closed: 1, skipped_pinned: 1 }, 'bCd'],
    ['b', 'unpin', { pinned: false }, 'bCd'],
    ['d', 'close_others', { closed: 2, skipped_pinned: 0 }, 'D'],
  ]) {
    expect(await act(letter, action)).toMatchObject(extras);
    expect(await order(), action).toBe(after);
  }
});

test('actions label a tab, and open one to its right', async (t) => {
  const { act, surface_id } = await tabsOf(t, 'ab');
  await act('a', 'set_color', { color: '#00ff00' });
  expect((await api.surface({ surface_id })).color).toBe('#00FF00');
  expect((await act('a', 'clear_color')).color).toBeNull();
  expect((await act('a', 'clear_name')).title).toBe('sh');
  const made = await act('a', 'new_terminal_right', { cwd: '/no/such/place' });
  expect(made).toMatchObject({ created_tab_id: made.created_surface_id, warning: expect.stringContaining('/no/such') });
  expect((await api.surface({ surface_id: made.created_surface_id })).index_in_pane).toBe(1);
});

test('what only a browser could do is not supported', async () => {
  await api.fails('not_supported', 'surface.create', { type: 'browser' });
  await api.fails('not_supported', 'pane.create', { type: 'browser', direction: 'right' });
  await api.fails('invalid_params', 'surface.create', { type: 'markdown' });
  for (const action of ['reload', 'duplicate', 'new-browser-right']) {
    await api.fails('not_supported', 'surface.action', { action });
  }
});

test('a tty leads to its surface, and refresh counts terminals', async (t) => {
  const { surface_id } = await tabsOf(t, 'ab');
  const { tty } = await api.surface({ surface_id });
  for (const name of [tty, tty.replace('/dev/', '')]) {
    expect((await api.call('surface.resolve_tty', { tty: name })).surface_id).toBe(surface_id);
  }
  await api.fails('not_found', 'surface.resolve_tty', { tty: 'null' });
  expect((await api.call('surface.refresh', { surface_id })).refreshed).toBe(2);
});
