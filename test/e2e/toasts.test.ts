import { expect, test } from 'vitest';
import { choose, selectedRow, withRows } from './chrome-support.ts';
import { waitForOutput } from './support.ts';

test('a toast takes no keys, is passed on to the host, and a click on it jumps', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web'], { env: { TERM_PROGRAM: 'WezTerm' } });
  await box.call('notification.create', { ...row(1), title: 'Claude', body: 'May I; push?' });
  await waitForOutput(host, '\x1b]777;notify;web: Claude;May I, push?');
  await host.waitForText(/web +●1/);
  host.type('echo typed-$((1+1))\r');
  await host.waitForText('typed-2');
  await choose(host, '● Claude');
  await host.waitForNoText('●');
  expect(await selectedRow(box)).toBe('web');
});

test('what the person is looking at makes no toast, unless their terminal is in the background', async (t) => {
  const { box, host, row } = await withRows(t, ['api']);
  let bells = 0;
  host.emulator.onBell(() => bells++);
  await box.call('notification.create', { ...row(0), title: 'Seen', body: 'first' });
  await host.waitForText('first');
  expect([host.screen.includes('Seen'), bells]).toEqual([false, 0]);
  const look = () => host.cell(host.find('first')).getBgColor();
  const focusedLook = look();
  host.type('\x1b[O');
  await host.waitFor('the row to turn grey', () => look() !== focusedLook);
  await box.call('notification.create', { ...row(0), title: 'Unseen', body: 'second' });
  await host.waitForText('Unseen');
  await expect.poll(() => bells).toBe(1);
});

test('`u` goes through the unread, newest first, also into another window', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web']);
  const { surface_id } = await box.call('window.create', { name: 'elsewhere', title: 'far' });
  await box.call('notification.create', { ...row(1), title: 'older' });
  await box.call('notification.create', { surface_id, title: 'newer' });
  host.press('C-b', 'u');
  await host.waitForText('▌0 ❯ far');
  host.press('C-b', 'u');
  await host.waitForText('▌1 ❯ web');
  host.press('C-b', 'u');
  await host.waitForText('Nothing is unread');
});

test('the list follows what arrives, and dismisses, marks, jumps and clears', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web', 'docs']);
  host.press('C-b', 'i');
  await host.waitForText('No notifications');
  await box.call('notification.create', { ...row(1), title: 'alpha' });
  await box.call('notification.create', { ...row(2), title: 'beta' });
  await host.waitForText(/● beta +docs +now.*● alpha +web +now/s);
  host.press('d');
  await host.waitForText('1 unread');
  host.press('r');
  await host.waitForNoText('unread');
  host.press('Enter');
  await host.waitForText('▌1 ❯ web');
  host.press('C-b', 'i', 'C');
  await host.waitForText('No notifications');
  expect((await box.call('notification.list', {})).notifications).toEqual([]);
});
