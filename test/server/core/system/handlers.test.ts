import { expect, test } from 'vitest';
import { publicMethods } from '../../../../src/protocol/methods/index.ts';
import { isRunning } from '../../../support/sandbox.ts';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';

const api = sharedServer();

test('capabilities name the server, and its public methods in order', async () => {
  const { methods, server_pid, ...rest } = await api.call('system.capabilities');
  expect(rest).toMatchObject({ protocol: 'programa-socket', version: 2, socket_path: api.box.socketPath });
  expect(methods).toEqual(publicMethods.map(({ name }) => name).sort());
  expect(methods.filter((name) => name.startsWith('client.'))).toEqual([]);
  expect(isRunning(server_pid)).toBe(true);
});

test('identify finds the focus, and a caller even after its tab has moved', async (t) => {
  const { surface_id, workspace_id } = await api.window(t);
  const moved = await api.call('pane.break', { surface_id });
  expect(await api.call('system.identify', { caller: { surface_id, workspace_id } })).toMatchObject({
    focused: { surface_ref: 'surface:1', tab_ref: 'tab:1', surface_type: 'terminal' },
    caller: { ...moved, tab_id: surface_id },
  });
  expect((await api.call('system.identify')).caller).toBeNull();
  expect((await api.call('system.identify', { caller: { surface_id: UNKNOWN_ID } })).caller).toBeNull();
});

test('the tree holds the current window, one workspace, or everything', async (t) => {
  const { window_id } = await api.window(t, { name: 'other' });
  const made = await api.call('workspace.create', { window_id, argv: ['sh', '-c', 'echo $$ $(tty); read line'] });
  const outline = async (params) =>
    (await api.call('system.tree', params)).windows.map(({ name, workspaces }) => `${name} ${workspaces.length}`);
  expect(await outline({})).toEqual(['work 1']);
  expect(await outline({ all_windows: true })).toEqual(['work 1', 'other 2']);
  expect(await outline({ workspace_id: made.workspace_id })).toEqual(['other 1']);
  const { pid, tty } = await api.surface(made);
  await api.box.waitForText(made, `${pid} ${tty}`);
});
