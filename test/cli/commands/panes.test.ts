import { expect, test } from 'vitest';
import { started } from '../support.ts';

test('panes are split, sized and focused', async (t) => {
  const { ok, json, fails } = await started(t);
  const widths = async () => (await json('list-panes')).panes.map((pane) => pane.frame.width);
  expect(await ok('new-split r --size 40')).toBe('OK surface:2 workspace:1');
  expect(await ok('list-panes')).toBe('* pane:1  [1 surface]  [focused]\n  pane:2  [1 surface]');
  expect(await widths()).toEqual([159, 40]);
  expect(await ok('resize-pane --pane pane:2 -L --amount 10')).toBe('OK pane:2');
  expect(await widths()).toEqual([149, 50]);
  expect(await fails('resize-pane -U')).toMatch(/^Error: invalid_state: /);
  expect(await ok('equalize-splits --orientation vertical')).toBe('OK workspace:1 equalized=false');
  expect(await ok('equalize-splits')).toBe('OK workspace:1 equalized=true');
  expect((await widths()).sort()).toEqual([100, 99]);

  expect(await ok('focus-pane --pane pane:2')).toBe('OK pane:2 workspace:1');
  expect(await ok('last-pane')).toBe('OK pane:1');
  expect(await ok('zoom-pane')).toBe('OK pane:1 zoomed=true');
  expect(await ok('zoom-pane --zoomed true')).toBe('OK pane:1 zoomed=true');
  expect(await ok('zoom-pane')).toBe('OK pane:1 zoomed=false');
  expect(await ok('new-pane --direction down')).toBe('OK surface:3 pane:3 workspace:1');
  expect(await fails('new-pane --type browser')).toMatch(/^Error: not_supported: /);
});

test('tabs are swapped, joined and broken out', async (t) => {
  const { ok, json } = await started(t);
  const tabs = async () => (await json('list-panes')).panes.map((pane) => pane.surface_refs);
  await ok('new-pane');
  expect(await ok('swap-pane --pane pane:1 --target-pane pane:2')).toBe('OK');
  expect(await tabs()).toEqual([['surface:2'], ['surface:1']]);
  expect(await ok('join-pane --pane pane:2 --target-pane pane:1')).toBe('OK');
  expect(await tabs()).toEqual([['surface:2', 'surface:1']]);
  expect(await ok('break-pane --surface surface:1')).toBe('OK');
  expect(await tabs()).toEqual([['surface:2']]);
});
