import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsIn, started } from './support.ts';

test("a command acts on the caller's own pane, wherever that has moved, unless a flag says otherwise", async (t) => {
  const { box, ok } = await started(t);
  const own = await box.call('surface.split', { direction: 'right' });
  const inside = commandsIn(box, { PROGRAMA_SURFACE_ID: own.surface_id, PROGRAMA_WORKSPACE_ID: own.workspace_id });
  expect(await inside.ok('trigger-flash')).toBe('OK surface:2 workspace:1');

  await ok('break-pane --surface surface:2');
  expect(await inside.ok('trigger-flash')).toBe('OK surface:2 workspace:2');
  expect(await inside.ok('rename-workspace mine')).toBe('OK workspace:2');
  expect(await inside.ok('list-panels')).toMatch(/^\* surface:2 [^\n]*$/);
  expect(await inside.ok('current-workspace')).toBe('workspace:1');
  expect(await inside.ok('list-workspaces')).toMatch(/workspace:1.*\n.*workspace:2/);
  expect(await inside.ok('trigger-flash --surface surface:1')).toBe('OK surface:1 workspace:1');
  expect(await inside.ok('trigger-flash --workspace workspace:1')).toBe('OK surface:1 workspace:1');
  expect(await inside.ok('--window work trigger-flash')).toBe('OK surface:1 workspace:1');
  expect(await inside.ok('tree')).toMatch(/surface:1 .* ◀ active\n.*surface:2 .* ◀ here$/s);
  expect((await inside.json('identify')).caller.surface_ref).toBe('surface:2');
  expect((await inside.json('identify --no-caller')).caller).toBeNull();

  await ok('close-workspace --workspace workspace:2');
  expect(await inside.fails('send oops')).toMatch(/^Error: not_found: /);
  expect(await inside.fails('kill-session')).toBe(`can't find pane: ${own.surface_id}`);
  expect(await inside.ok('send-keys -t work Space')).toBe('');
});

test('with only a workspace in the environment, it acts on that one', async (t) => {
  const { box } = await started(t);
  const { workspace_id } = await box.call('workspace.create');
  expect(await commandsIn(box, { PROGRAMA_WORKSPACE_ID: workspace_id }).ok('trigger-flash')).toBe(
    'OK surface:2 workspace:2',
  );
});

test("the caller's pane is ignored only when a flag names another server", async (t) => {
  const { box } = await started(t);
  const { surface_id } = await box.call('surface.split', { direction: 'right' });
  const inside = commandsIn(box, { PROGRAMA_SURFACE_ID: surface_id });
  const other = join(box.home, `programa-${process.getuid()}`, 'other.sock');
  box.adoptServer(other);
  await inside.ok('-L other new -d -s elsewhere');
  expect(await inside.ok('-L other ls')).toBe('elsewhere: 1 workspace');
  expect(await inside.ok(`--socket ${other} trigger-flash`)).toBe('OK surface:1 workspace:1');
  expect(await inside.ok('-L other --socket socket trigger-flash')).toBe('OK surface:2 workspace:1');
  symlinkSync(box.home, join(box.home, 'link'));
  expect(await inside.ok('--socket link/socket trigger-flash')).toBe('OK surface:2 workspace:1');
  expect(await inside.ok('-L other kill-server')).toBe('');
});
