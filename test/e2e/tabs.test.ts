import { expect, test } from 'vitest';
import { addTab, beside, choose, hover, placeOf, rowTitles, tabTitles, withTabs } from './chrome-support.ts';

test('a click selects, the plus opens, and an idle shell closes without a question', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two', 'three']);
  host.click(await placeOf(host, 'two'));
  host.click(beside(await placeOf(host, 'two ×'), 4));
  await host.waitForNoText('two');
  host.click(await placeOf(host, 'one'), 'middle');
  await expect.poll(() => tabTitles(box)).toEqual([['three']]);
  await host.waitForNoText('three');
  await addTab(box, 'four');
  host.click(await placeOf(host, '+', await placeOf(host, 'four')));
  await host.waitForText('▌❯ bash ×');
});

test('closing asks when a program or a stopped job would end, and the key always asks', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two']);
  host.press('C-b', 'x');
  await host.waitForText('Close the tab "one"?');
  expect(host.screen).not.toContain('running');
  host.press('Enter');
  host.type(`sh -c 'echo up-$((1+1)); exec sleep 600'\r`);
  await host.waitForText('up-2');
  for (const key of ['C-z', 'y']) {
    host.click(await placeOf(host, 'one'), 'middle');
    await host.waitForText('sleep is still running');
    if (key === 'C-z') host.press('n');
    host.press(key);
    if (key === 'C-z') await host.waitForText('Stopped');
  }
  await expect.poll(() => tabTitles(box)).toEqual([['two']]);
});

test('the menu renames, colours, pins and closes others, by mouse and by keys', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two', 'three']);
  host.click(await placeOf(host, 'three'), 'right');
  await choose(host, 'Pin');
  await host.waitForText(/three ▪.*one/);
  host.click(await placeOf(host, 'two'), 'right');
  await choose(host, 'Colour');
  await choose(host, 'Teal');
  await host.waitFor('a teal title', () => host.cell(host.find('two')).getFgColor() === 0x12a594);
  host.press('C-b', 'm', 'Enter', 'C-u');
  host.type('first\r');
  await host.waitForText('first ×');
  host.press('C-b', '>');
  await expect.poll(() => tabTitles(box)).toEqual([['three', 'two', 'first']]);
  host.press('C-b', 'm');
  await choose(host, 'Close other tabs');
  await expect.poll(() => tabTitles(box)).toEqual([['three', 'first']]);
});

test('header controls act on their own pane, and say why they cannot', async (t) => {
  const { box, host } = await withTabs(t, ['one'], { settings: { panes: { max: 3 } } });
  const { surface_id } = await box.call('pane.create', { direction: 'right' });
  await box.call('tab.action', { surface_id, action: 'rename', title: 'other' });
  await box.call('tab.action', { surface_id, action: 'pin' });
  const other = await placeOf(host, 'other ▪');
  hover(host, host.find('⊟', other));
  await host.waitForText('Split down  C-b "');
  host.click(host.find('⊟', other));
  await expect.poll(() => tabTitles(box)).toEqual([['one'], ['other'], ['bash']]);
  await host.waitForText('▌❯ bash');
  hover(host, host.find('◫'));
  await host.waitForText('Split limit reached');
  hover(host, host.find('×', other));
  await host.waitForText('The tab is pinned');
  host.click(host.find('↗'));
  await host.waitForText(/▌❯ one.*zoomed.*↙/);
});

test('either wheel scrolls a crowded row, and a new selection comes into view', async (t) => {
  const titles = Array.from({ length: 12 }, (_, index) => `job-${index}-x`);
  const { host } = await withTabs(t, titles, { cols: 70 });
  const at = await placeOf(host, 'job-1-x');
  for (let turn = 0; turn < 20; turn++) host.mouse('press', at, turn % 2 ? 'wheelDown' : 'wheelRight');
  await host.waitForText('job-11-x');
  expect(host.screen).not.toContain('job-0-x');
  host.press('C-b', 'Tab');
  await host.waitForText('job-1-x ×');
});

test('a drag reorders behind a landing mark, and Escape cancels it', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two', 'three']);
  const [one, three] = [await placeOf(host, 'one'), await placeOf(host, 'three')];
  host.mouse('press', three);
  host.mouse('move', beside(one, -1));
  await host.waitForText('┃❯ one');
  host.press('Escape');
  await host.waitForNoText('┃');
  host.mouse('release', one);
  host.drag(one, beside(three, -1));
  await expect.poll(() => tabTitles(box)).toEqual([['two', 'one', 'three']]);

  // A click that slips under the row only selects.
  host.drag(three, beside(three, 0, 1));
  await host.waitForText(/two.*one.*▌❯ three/);
});

test('a drag splits at an edge, joins in the middle, and moves to a row or a new workspace', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two', 'three']);
  const drag = async (title: string, x: number, y: number) =>
    host.drag(await placeOf(host, title, { x: 28 }), { x, y });
  await drag('three', 117, 15);
  await host.waitForText(/│▌❯ three/);
  await drag('two', 97, 17);
  await host.waitForText(/│.*three.*▌❯ two/);
  await drag('one', 97, 28);
  await host.waitForText('▌❯ one');
  expect(await tabTitles(box)).toEqual([['three', 'two'], ['one']]);
  await drag('two', 10, 20);
  await expect.poll(() => rowTitles(box)).toEqual(['home', 'two']);
  await host.waitForNoText('three');
  host.press('C-b', '0');
  await placeOf(host, 'three');
  const row = await placeOf(host, '1 ❯ two');
  await drag('three', row.x, row.y);
  await expect.poll(() => tabTitles(box)).toEqual([['two', 'three']]);
});

test('a tab dropped on "New session" keeps its process and history, and the person is never thrown out', async (t) => {
  const { box, host, ids } = await withTabs(t, ['one', 'two']);
  const windows = async () => (await box.call('window.list', {})).windows.length;
  host.type('n=$((6 * 7)); echo set-$n; seq 100\r');
  await host.waitForText('100');
  const from = await placeOf(host, 'one');
  host.mouse('press', from);
  host.mouse('move', beside(from, 5, 5));
  const target = await placeOf(host, 'New session');
  host.mouse('move', target);
  host.mouse('release', target);
  await host.waitForText('Now in the new session');
  host.type('echo kept-$n\r');
  await host.waitForText('kept-42');
  expect((await box.call('surface.read_text', { surface_id: ids[0], scrollback: true })).text).toContain('set-42');

  host.press('C-b', ':');
  host.type('move the tab to a new session');
  await host.waitForText('It has a session');
  host.press('Escape');
  expect(await windows()).toBe(2);

  await box.call('surface.move', { surface_id: ids[0] as string, window_id: 'work' });
  await host.waitForText(/two.*one/);
  expect(await windows()).toBe(1);
});

test('the keys move a tab wherever a drag can', async (t) => {
  const { box, host } = await withTabs(t, ['one', 'two']);
  host.press('C-b', ':');
  host.type('move the tab elsewhere\r');
  await host.waitForText('Move one to');
  host.type('split down\r');
  await expect.poll(() => tabTitles(box)).toEqual([['two'], ['one']]);
});

test('a lone pane flashes with an outline', async (t) => {
  const { box, host } = await withTabs(t, ['one']);
  const outlined = host.waitForText('╭───');
  await box.call('surface.trigger_flash', {});
  await outlined;
  await host.waitForText('ready>');
});

test('a menu whose tab has closed meanwhile says so', async (t) => {
  const { box, host, ids } = await withTabs(t, ['one', 'two']);
  host.click(await placeOf(host, 'two'), 'right');
  await host.waitForText('Pin');
  await box.call('surface.close', { surface_id: ids[1] });
  await choose(host, 'Pin');
  await host.waitForText('That tab has closed');
});
