import { expect, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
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
