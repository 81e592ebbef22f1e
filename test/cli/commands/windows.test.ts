import { expect, test } from 'vitest';
import { started } from '../support.ts';

test('windows are opened, listed, focused, renamed and closed', async (t) => {
  const { box, ok, json, fails } = await started(t);
  const opened = await ok('new-window --name api');
  const { windows } = await box.call('window.list');
  const [work, api] = windows;
  expect(opened).toBe(`OK ${api.id}`);
  expect(await fails('new-window --name api')).toMatch(/^Error: already_exists: /);
  expect(await json('list-windows')).toEqual(windows);

  expect(await ok('focus-window --window api')).toBe('OK');
  expect(await ok('current-window')).toBe(api.id);
  expect((await ok('list-windows')).split('\n')).toEqual([
    `  0: ${work.id} selected_workspace=${work.selected_workspace_id} workspaces=1`,
    `* 1: ${api.id} selected_workspace=${api.selected_workspace_id} workspaces=1`,
  ]);
  expect(await ok('rename-window backend')).toBe('OK window:2');
  expect(await ok('--window work rename-window play')).toBe('OK window:1');
  expect(await fails('close-window')).toBe('Error: close-window requires --window');
  expect(await ok('--window backend close-window')).toBe('OK');
  expect(await ok('ls')).toBe('play: 1 workspace');
});
