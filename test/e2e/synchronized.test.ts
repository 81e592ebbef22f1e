import { expect, test } from 'vitest';
import { probed, splitProbe } from './support.ts';

test('synchronized panes each get the keys in their own encoding, under a sign that a click turns off', async (t) => {
  const { box, host, probe } = await probed(t);
  const other = await splitProbe(box, 'right');
  await other.ask('\x1b[?1h\x1b[?2004h');
  expect(await box.ok('synchronize-panes', 'on')).toBe('OK workspace:1 synchronized=true\n');
  await host.waitForText(/SYNC.*SYNC/);
  for (const key of 'abc') {
    host.type(key);
    await Promise.all([probe.expectInput(key), other.expectInput(key)]);
  }
  host.press('Up');
  host.type('\x1b[200~text\x1b[201~');
  await probe.expectInput('\x1b[Atext');
  await other.expectInput('\x1bOA\x1b[200~text\x1b[201~');
  await box.ok('send-keys', 'both');
  await box.ok('send', 'one');
  await probe.expectInput('bothone');
  await other.expectInput('both');

  host.press('C-b', 'z', 'h');
  await host.waitForNoText('SYNC');
  host.press('C-b', 'z');
  await host.waitForText(/SYNC.*SYNC/);
  host.click(host.find('SYNC'));
  await host.waitForNoText('SYNC');
  host.type('d');
  await probe.expectInput('hd');
  await box.ok('send', '--surface', 'surface:2', '.');
  await other.expectInput('.');
});
