import { expect, test } from 'vitest';
import { publicMethods } from '../../../../src/protocol/methods/index.ts';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';

const api = sharedServer();

test('every method refuses an unknown param, and names it', async () => {
  for (const { name } of publicMethods) {
    expect((await api.fails('invalid_params', name, { surfce_id: 'surface:1' })).message).toContain('surfce_id');
  }
  await api.fails('invalid_params', 'system.ping', JSON.parse('{"__proto__":{}}'));
});

test('a misspelt field of caller is refused too', async () => {
  await api.fails('invalid_params', 'system.identify', { caller: { surfce_id: 'surface:1' } });
});

test('a missing param is named, and null means omitted', async (t) => {
  const { workspace_id, surface_id } = await api.window(t);
  const { message } = await api.fails('invalid_params', 'workspace.rename', { workspace_id, title: null });
  expect(message).toBe('title is required');
  const read = await api.call('surface.read_text', { workspace_id, surface_id: null, lines: null });
  expect(read.surface_id).toBe(surface_id);
});

test('integers may be digit strings, never booleans or fractions', async (t) => {
  const { pane_id } = await api.window(t);
  await api.call('pane.create', { pane_id, direction: 'right' });
  const resize = (amount) => ({ pane_id, direction: 'right', amount });
  expect((await api.call('pane.resize', resize('3'))).amount).toBe(3);
  for (const amount of [true, 1.5, '1.5', '', ' 1', '1e1', '0x1', [1], 0, '-1', 1e30]) {
    await api.fails('invalid_params', 'pane.resize', resize(amount));
  }
});

test('booleans may be spelt as scripts spell them', async (t) => {
  const { pane_id } = await api.window(t);
  await api.call('pane.create', { pane_id, direction: 'right' });
  const zoom = async (zoomed) => (await api.call('pane.zoom', { pane_id, zoomed })).zoomed;
  for (const word of [true, 1, '1', 'true', 'yes', 'on']) expect(await zoom(word)).toBe(true);
  for (const word of [false, 0, '0', 'false', 'no', 'off']) expect(await zoom(word)).toBe(false);
  for (const zoomed of [2, '', 'maybe', [true]]) await api.fails('invalid_params', 'pane.zoom', { pane_id, zoomed });
});

test('a malformed id is invalid, and a well-formed one that matches nothing is not found', async () => {
  for (const surface_id of ['', '3', 3, 'pane:1', 'surface:', 'surface:x']) {
    await api.fails('invalid_params', 'surface.read_text', { surface_id });
  }
  for (const surface_id of [UNKNOWN_ID, 'surface:9999', 'tab:9999']) {
    await api.fails('not_found', 'surface.read_text', { surface_id });
  }
  await api.fails('not_found', 'workspace.list', { window_id: 'no such name' });
});

test('values are checked before targets are looked up', async () => {
  const surface_id = UNKNOWN_ID;
  await api.fails('invalid_params', 'surface.split', { surface_id, direction: 'sideways' });
  await api.fails('invalid_params', 'surface.send_key', { surface_id, key: 'no-such-key' });
  await api.fails('invalid_params', 'tab.action', { surface_id, action: 'no_such_action' });
});

test('an object is named by its UUID in either case, or its ref', async (t) => {
  const { surface_id, surface_ref } = await api.window(t);
  expect(surface_id).toMatch(/^[0-9A-F-]{36}$/);
  const tab = surface_ref.replace('surface', 'tab');
  const spellings = [{ surface_id: surface_id.toLowerCase() }, { surface_id: surface_ref }, { tab_id: tab }];
  for (const target of spellings) expect((await api.call('surface.read_text', target)).surface_id).toBe(surface_id);
  await api.fails('invalid_params', 'surface.read_text', { surface_id, tab_id: 'tab:1' });
});

test('what is not named is what has focus, and what is named must agree', async (t) => {
  const first = await api.window(t, { name: 'routes' });
  const second = await api.call('workspace.create', { window_id: 'routes' });
  const found = async (target) => (await api.call('surface.read_text', target)).surface_ref;
  expect(await found({})).toBe('surface:1');
  expect(await found({ window_id: 'routes' })).toBe(first.surface_ref);
  expect(await found({ workspace_id: second.workspace_ref })).toBe(second.surface_ref);
  expect((await api.call('workspace.list', { surface_id: second.surface_id })).window_id).toBe(first.window_id);
  await api.fails('not_found', 'surface.close', { workspace_id: first.workspace_id, surface_id: second.surface_id });
  await api.fails('not_found', 'pane.surfaces', { workspace_id: first.workspace_id, pane_id: second.pane_id });
  await api.fails('not_found', 'surface.list', { window_id: 'work', workspace_id: second.workspace_id });
});

test('refs are not reused', async (t) => {
  const first = await api.window(t);
  await api.call('window.close', { window_id: first.window_id });
  const second = await api.window(t);
  for (const kind of ['window', 'workspace', 'pane', 'surface']) {
    expect(second[`${kind}_ref`]).toBe(`${kind}:${Number(first[`${kind}_ref`].split(':')[1]) + 1}`);
  }
});
