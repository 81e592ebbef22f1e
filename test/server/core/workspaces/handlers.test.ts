import { expect, test } from 'vitest';
import { WORKSPACE_ACTIONS } from '../../../../src/protocol/methods/workspace.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer({ settings: { app: { newWorkspacePlacement: 'end' } } });

/** A window with a workspace for each letter. `order` spells them, the selected one in upper case. */
async function windowOf(t, letters) {
  const { window_id, workspace_id } = await api.window(t, { title: letters[0] });
  const id = { [letters[0]]: workspace_id };
  for (const title of letters.slice(1))
    id[title] = (await api.call('workspace.create', { window_id, title })).workspace_id;
  const list = async () => (await api.call('workspace.list', { window_id })).workspaces;
  const order = async () =>
    (await list()).map(({ title, selected }) => (selected ? title.toUpperCase() : title)).join('');
  const act = (letter, action, more = {}) =>
    api.call('workspace.action', { workspace_id: id[letter], action, ...more });
  return { window_id, id, list, order, act };
}

test('create takes a directory, labels and a command', async (t) => {
  const { window_id, list } = await windowOf(t, 'a');
  const labels = { title: 'b', description: 'why' };
  const command = { initial_command: 'echo "$A $PWD"', initial_env: { A: 'in' }, remain_on_exit: true };
  const made = await api.call('workspace.create', { window_id, working_directory: '/', ...labels, ...command });
  expect(await api.output(made)).toBe('in /');
  expect((await list())[1]).toMatchObject({ ...labels, index: 1, number: 1, selected: false, current_directory: '/' });
  await api.fails('invalid_params', 'workspace.create', { initial_command: 'ls', argv: ['ls'] });
});

test('select, next, previous and last', async (t) => {
  const { window_id, id, order } = await windowOf(t, 'abc');
  await api.fails('not_found', 'workspace.last', { window_id });
  for (const [method, after] of Object.entries({ previous: 'abC', next: 'Abc', last: 'abC' })) {
    await api.call(`workspace.${method}`, { window_id });
    expect(await order(), method).toBe(after);
  }
  await api.call('workspace.select', { workspace_id: id.b });
  expect((await api.call('workspace.current', { window_id })).workspace).toMatchObject({ id: id.b, selected: true });
  await api.call('workspace.close', { workspace_id: id.c });
  await api.fails('not_found', 'workspace.last', { window_id });
});

test('closing selects the one that takes its index, or else the one before; numbers stay', async (t) => {
  const { window_id, id, order, list } = await windowOf(t, 'abc');
  await api.call('workspace.select', { workspace_id: id.b });
  await api.call('workspace.close', { workspace_id: id.b });
  expect(await order()).toBe('aC');
  expect((await list())[1]).toMatchObject({ index: 1, number: 2 });
  await api.call('workspace.close', { workspace_id: id.c });
  expect(await order()).toBe('A');
  await api.fails('invalid_state', 'workspace.close', { workspace_id: id.a });
  await api.call('workspace.close', { workspace_id: id.a, cascade: true });
  await api.fails('not_found', 'workspace.list', { window_id });
});

test('a pinned workspace comes first, and nothing closes it', async (t) => {
  const { id, order, act } = await windowOf(t, 'abc');
  expect((await act('c', 'pin')).pinned).toBe(true);
  expect((await act('b', 'move_top')).index).toBe(1);
  await api.fails('protected', 'workspace.close', { workspace_id: id.c });
  await api.fails('protected', 'surface.close', { workspace_id: id.c, cascade: true });
  expect((await act('a', 'close_others')).closed).toBe(1);
  expect(await order()).toBe('cA');
  expect((await act('c', 'unpin')).pinned).toBe(false);
});

test('the title follows the focused surface until one is given', async (t) => {
  const { workspace_id } = await api.script(t, String.raw`printf '\033]2;from program\007'; read line`);
  const title = async () => (await api.call('workspace.current', { workspace_id })).workspace.title;
  await expect.poll(title).toBe('from program');
  await api.call('workspace.rename', { workspace_id, title: ' fixed ' });
  await api.call('tab.action', { workspace_id, action: 'rename', title: 'tab' });
  expect(await title()).toBe('fixed');
  expect((await api.call('workspace.action', { workspace_id, action: 'clear-name' })).title).toBe('tab');
});

test('reorder takes exactly one position', async (t) => {
  const { id, order } = await windowOf(t, 'abc');
  const workspace_id = id.a;
  for (const [position, after] of [
    [{ index: 99 }, 'bcA'],
    [{ before_workspace_id: id.c }, 'bAc'],
    [{ after_workspace_id: id.a }, 'bAc'],
    [{ after_workspace_id: id.c }, 'bcA'],
  ]) {
    expect((await api.call('workspace.reorder', { workspace_id, ...position })).index).toBe(after.indexOf('A'));
    expect(await order()).toBe(after);
  }
  await api.fails('invalid_params', 'workspace.reorder', { workspace_id });
  await api.fails('invalid_params', 'workspace.reorder', { workspace_id, index: 0, after_workspace_id: id.b });
  await api.fails('not_found', 'workspace.reorder', { workspace_id, after_workspace_id: 'workspace:1' });
});

test("a workspace moves with its ids and program, takes its new window's size, and closes an emptied one", async (t) => {
  const { window_id, order } = await windowOf(t, 'a');
  const made = await api.script(t, 'read line; stty size', { title: 'b', cols: 40, rows: 10 });
  const moved = await api.call('workspace.move_to_window', { workspace_id: made.workspace_id, window_id });
  expect(moved).toMatchObject({ window_id, workspace_ref: made.workspace_ref });
  expect(await order()).toBe('Ab');
  await api.fails('not_found', 'workspace.list', { window_id: made.window_id });
  await api.call('surface.send_key', { surface_id: made.surface_id, key: 'enter' });
  expect(await api.output(made)).toContain('50 200');
});

test('equalize evens the splits that match', async (t) => {
  const { workspace_id } = await api.window(t, { cols: 92 });
  const equalize = async (orientation?) =>
    (await api.call('workspace.equalize_splits', { workspace_id, orientation })).equalized;
  const widths = async () => (await api.call('pane.list', { workspace_id })).panes.map(({ columns }) => columns);
  expect(await equalize()).toBe(false);
  for (const size of [10, 20]) await api.call('pane.create', { workspace_id, direction: 'right', size });
  expect([await equalize('vertical'), await widths()]).toEqual([false, [60, 20, 10]]);
  expect([await equalize('horizontal'), await widths()]).toEqual([true, [30, 30, 30]]);
});

test('actions label a workspace', async (t) => {
  const { id, act, list } = await windowOf(t, 'a');
  expect((await act('a', 'rename', { title: 'new' })).title).toBe('new');
  expect((await act('a', 'set-description', { description: 'why' })).description).toBe('why');
  expect((await act('a', 'set_color', { color: 'TEAL' })).color).toMatch(/^#[0-9A-F]{6}$/);
  await act('a', 'set_color', { color: '#aabbcc' });
  expect(await list()).toMatchObject([{ title: 'new', description: 'why', custom_color: '#AABBCC' }]);
  for (const action of ['clear_description', 'clear_color', 'mark_unread', 'mark_read']) {
    expect((await act('a', action)).action).toBe(action);
  }
  expect(await list()).toMatchObject([{ description: null, custom_color: null }]);
  const refused = (params) => api.fails('invalid_params', 'workspace.action', { workspace_id: id.a, ...params });
  for (const action of ['rename', 'set_color', 'set_description']) await refused({ action });
  for (const color of ['#abc', 'constructor']) await refused({ action: 'set_color', color });
  expect((await refused({ action: 'explode' })).data).toEqual({ supported_actions: WORKSPACE_ACTIONS });
});

test('actions move a workspace, and close those around it', async (t) => {
  const { act, order } = await windowOf(t, 'abcde');
  for (const [letter, action, extras, after] of [
    ['a', 'move_up', { index: 0 }, 'Abcde'],
    ['a', 'move_down', { index: 1 }, 'bAcde'],
    ['e', 'move_up', { index: 3 }, 'bAced'],
    ['c', 'close_below', { closed: 2 }, 'bAc'],
    ['c', 'close_above', { closed: 2 }, 'C'],
  ]) {
    expect(await act(letter, action)).toMatchObject(extras);
    expect(await order(), action).toBe(after);
  }
});
