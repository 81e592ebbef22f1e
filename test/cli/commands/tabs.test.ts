import { expect, test } from 'vitest';
import { started } from '../support.ts';

test('tabs are opened, named, listed, focused and closed', async (t) => {
  const { ok, fails } = await started(t);
  expect(await ok('new-surface')).toBe('OK surface:2 pane:1 workspace:1');
  expect(await ok('rename-tab one')).toBe('OK action=rename tab=tab:1 workspace=workspace:1');
  await ok('rename-tab --tab tab:2 number two');
  expect(await ok('list-panels')).toBe('* surface:1  terminal  [focused]  "one"\n  surface:2  terminal  "number two"');
  expect(await ok('focus-panel --panel surface:2')).toBe('OK surface:2 workspace:1');
  expect(await ok('current-surface')).toBe('surface:2');
  expect(await ok('list-pane-surfaces')).toBe('  surface:1  one\n* surface:2  number two  [selected]');
  expect(await ok('refresh-surfaces')).toBe('OK Refreshed 2 surfaces');

  const done = 'tab=tab:2 workspace=workspace:1';
  expect(await ok('tab-action --action new-terminal-right')).toBe(`OK action=new_terminal_right ${done} created=tab:3`);
  expect(await ok('tab-action --action close-left')).toBe(`OK action=close_left ${done} closed=1`);
  expect(await ok('close-surface --surface surface:3')).toBe('OK surface:3 workspace:1');
  await ok('new-workspace');
  expect(await fails('close-surface')).toMatch(/^Error: invalid_state: /);
  expect(await ok('close-surface --cascade')).toBe('OK surface:2 workspace:1');
});

test('tabs move, and take focus only when asked', async (t) => {
  const { box, ok, json } = await started(t);
  await ok('new-surface');
  await ok('new-workspace');
  expect(await ok('reorder-surface --surface surface:2 --before surface:1')).toBe(
    'OK surface=surface:2 pane=pane:1 workspace=workspace:1',
  );
  expect((await json('list-panes')).panes[0].surface_refs).toEqual(['surface:2', 'surface:1']);
  const dragged = await ok('drag-surface-to-split --surface surface:2 down');
  expect(dragged).toBe(`OK ${(await box.call('pane.list')).panes[1].id}`);

  const move = 'move-surface --surface surface:2';
  expect(await ok(`${move} --workspace workspace:2`)).toBe(
    'OK surface=surface:2 pane=pane:2 workspace=workspace:2 window=window:1',
  );
  expect(await ok('current-surface')).toBe('surface:1');
  await ok(`${move} --after surface:1 --focus true`);
  expect(await ok('current-surface')).toBe('surface:2');
});

test('a program that remains shows its exit code, and can be replaced', async (t) => {
  const { box, ok } = await started(t);
  await ok('new-surface --remain-on-exit -- sh -c', 'exit 3');
  await expect
    .poll(() => ok('surface-health'))
    .toBe('surface:1  type=terminal running=true\nsurface:2  type=terminal running=false exit_code=3');
  expect(await ok('respawn-surface --surface surface:2 -- sh -c', 'tty; cat')).toBe('OK surface:2 workspace:1');
  const [device] = (await box.waitForText({ surface_id: 'surface:2' }, '/dev/')).match(/\/dev\/\S+/);
  expect(await ok('resolve-tty', device)).toBe('OK surface:2 workspace:1');
});
