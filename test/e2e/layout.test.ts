import { expect, test } from 'vitest';
import { expectInStep, paneOn, panesOn } from '../support/panes.ts';
import { sandbox } from '../support/sandbox.ts';
import { attach, detach, probed, splitProbe } from './support.ts';

test('keys typed right behind a split, a tab or a workspace reach the new shell', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const name = (word: string) => `me=${word}; echo is-$me\r`;
  host.type(`${name('first')}\x02%${name('right')}\x02"${name('below')}\x02t${name('tab')}\x02c${name('other')}`);
  await host.waitForText('is-other');
  await host.waitForNoText('is-first');

  let asked = 0;
  const expectIn = async (word: string, ...keys: string[]) => {
    for (const key of keys) host.press('C-b', key);
    host.type(`echo ${++asked}-$me\r`);
    await host.waitForText(`${asked}-${word}`);
  };
  await expectIn('tab', 'p');
  await expectIn('below', 'Tab');
  await expectIn('right', 'Up');
  await expectIn('first', 'Left');
  await expectIn('right', ';');
  await expectIn('other', 'l');
  await expectIn('below', 'n', 'o');
  await expectInStep(box, host);
});

test('a click focuses, keys resize, and zoom gives the sizes back', async (t) => {
  const { box, host, probe: left } = await probed(t);
  const right = await splitProbe(box, 'right');
  await expectInStep(box, host);
  await right.print('on the right');
  await host.waitForText('on the right');
  const { rect } = await paneOn(box, host, 1);
  host.click(rect);
  host.type('r');
  await right.expectInput('r');

  host.press('C-b', 'M-Left', 'C-b', 'C-Left');
  await expect.poll(async () => (await paneOn(box, host, 1)).rect.x).toBe(rect.x - 6);
  const split = await panesOn(box, host);
  await left.print('on the left');
  await host.waitForText('on the left');
  host.press('C-b', 'z');
  await host.waitForNoText('on the left');
  expect(await panesOn(box, host)).toHaveLength(1);
  await expectInStep(box, host);
  host.press('C-b', 'z');
  await host.waitForText('on the left');
  expect(await panesOn(box, host)).toEqual(split);
  expect(left.input).toBe('');
});

test('a drag resizes a program once, and a popup, another workspace or a reattach never', async (t) => {
  const { box, host, probe } = await probed(t);
  await (await splitProbe(box, 'right')).print('neighbour');
  await host.waitForText('neighbour');
  await expect.poll(() => probe.resizes).toBeGreaterThan(0);
  host.type('a');
  await probe.expectInput('a');
  const before = probe.resizes;

  const { x } = host.find('neighbour');
  host.mouse('press', { x: x - 1, y: 9 });
  for (let step = 1; step <= 6; step++) {
    host.mouse('move', { x: x - 1 - step, y: 9 });
    await host.waitFor('the pane to follow', () => host.find('neighbour').x === x - step);
  }
  host.mouse('release', { x: x - 7, y: 9 });
  await expect.poll(() => probe.resizes).toBe(before + 1);

  const plain = host.screen;
  host.press('C-b', '?');
  await host.waitFor('a popup', (screen) => screen !== plain);
  host.press('Escape', 'C-b', 'c');
  await host.waitForText('ready>');
  host.press('C-b', 'l');
  await detach(host);
  (await attach(box)).type('b');
  await probe.expectInput('b');
  expect(probe.resizes).toBe(before + 1);
});
