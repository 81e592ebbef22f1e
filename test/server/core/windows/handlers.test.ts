import { expect, test } from 'vitest';
import { isRunning } from '../../../support/sandbox.ts';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';

const api = sharedServer();

test('a window starts in the background, with one terminal of 200x50 or the size given', async (t) => {
  const made = await api.script(t, 'stty size', { name: 'new' });
  expect((await api.call('window.list')).windows).toMatchObject([
    { name: 'work', index: 0, key: true },
    { name: 'new', index: 1, key: false, visible: false, workspace_count: 1, selected_workspace_id: made.workspace_id },
  ]);
  expect(await api.output(made)).toBe('50 200');
  expect(await api.output(await api.script(t, 'stty size', { cols: 80, rows: 24 }))).toBe('24 80');
  expect(await api.output(await api.script(t, 'stty size', { cols: 1, rows: 1 }))).toBe('3 10');
});

test('a name belongs to one window, and cannot be taken for an id', async (t) => {
  const { window_id } = await api.window(t);
  await api.fails('already_exists', 'window.create', { name: 'work' });
  await api.fails('already_exists', 'window.rename', { window_id, name: 'work' });
  for (const name of [' ', UNKNOWN_ID]) await api.fails('invalid_params', 'window.rename', { window_id, name });
  expect((await api.call('window.rename', { window_id, name: 'window:1' })).name).toBe('window_1');
  expect((await api.call('window.rename', { window_id: 'window_1', name: 'window_1' })).window_id).toBe(window_id);
});

test('focus makes a window current; closing it ends its programs, and the one before is current again', async (t) => {
  const made = await api.window(t);
  const { window_id } = made;
  const { pid } = await api.surface(made);
  await api.call('window.focus', { window_id });
  expect((await api.call('window.current')).window_id).toBe(window_id);
  await api.fails('invalid_params', 'window.close');
  await api.call('window.close', { window_id });
  expect((await api.call('window.current')).window_ref).toBe('window:1');
  await expect.poll(() => isRunning(pid)).toBe(false);
  await api.fails('not_found', 'window.focus', { window_id });
});
