import { expect, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { expectInStep } from '../support/panes.ts';
import type { Probe } from '../support/probe.ts';
import { probed, splitProbe } from './support.ts';

/** One read for each character, as a person types: after the first, they take the short way to the program. */
async function typeSlowly(host: HostTerminal, probe: Probe, text: string) {
  for (const character of text) {
    host.type(character);
    await probe.expectInput(character);
  }
}

test('a run of typing follows the focus, and ends at the prefix', async (t) => {
  const { box, host, probe } = await probed(t);
  await typeSlowly(host, probe, 'aZ é');

  const before = host.cursor.x;
  const other = await splitProbe(box, 'right');
  await box.call('pane.last');
  await host.waitFor('the cursor in the new pane', () => host.cursor.x > before + 10);
  await typeSlowly(host, other, 'xyz');

  host.press('C-b');
  await host.waitForText('Detach');
  host.type('o');
  await typeSlowly(host, probe, 'back');
  expect(other.input).toBe('');
});

test('a run of typing is encoded afresh when the program asks for every key as a sequence', async (t) => {
  const { host, probe } = await probed(t);
  await typeSlowly(host, probe, 'ab');
  await probe.ask('\x1b[>8u');
  host.type('c');
  await probe.expectInput('\x1b[99u');
});

test('only what the program prints back is shown, in its style, and across the end of a row', async (t) => {
  const { box, host, probe } = await probed(t);
  await typeSlowly(host, probe, 'secret');
  await probe.print('.');
  await host.waitForText('.');
  expect(host.output).not.toMatch(/ecret/);

  const { columns } = (await box.call('pane.list')).panes[0];
  for (const [row, before, word] of [
    [3, '\x1b[3;1H', 'plain'],
    [5, '\x1b[5;1H\x1b[31m', 'crimson'],
    [7, `\x1b[m\x1b[7;${columns - 2}H`, 'wrapped'],
  ]) {
    await probe.print(before);
    await host.waitFor(`the cursor in row ${row}`, () => host.cursor.y === row - 1);
    for (const character of word) {
      const from = JSON.stringify(host.cursor);
      await typeSlowly(host, probe, character);
      await probe.print(character);
      await host.waitFor('its echo', (screen) => JSON.stringify(host.cursor) !== from || /wra$/m.test(screen));
    }
  }
  await expectInStep(box, host);
  expect(host.cell(host.find('plain')).isFgDefault()).toBe(true);
  const { x, y } = host.find('crimson');
  expect([0, 1, 2, 3, 4, 5, 6].map((at) => host.cell({ x: x + at, y }).getFgColor())).toEqual(new Array(7).fill(1));
});
