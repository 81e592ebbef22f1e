import { expect, test } from 'vitest';
import { PROMPT } from '../support/sandbox.ts';
import { POSITION, topRow, waitForLive, waitForTop, wheel, withRows } from './copy-support.ts';

test('the wheel scrolls three rows a step, and leaves at the bottom', async (t) => {
  const { host } = await withRows(t, 200);
  const live = topRow(host);
  wheel(host, -10);
  await waitForTop(host, live - 30);
  expect(host.screen).toContain(`30/${live}`);
  wheel(host, 4);
  await waitForTop(host, live - 18);
  wheel(host, -100);
  await waitForTop(host, 1);
  wheel(host, 100);
  await waitForLive(host);
  expect(topRow(host)).toBe(live);
});

test('typing in a scrolled view loses no key, while Escape and the page keys stay with the view', async (t) => {
  const { host } = await withRows(t, 200);
  wheel(host, -5);
  host.type('q=6; echo got-$((q * 7))\r');
  await host.waitForText('got-42');

  host.type('clear; seq 100; cat -v\r');
  await host.waitForText(/^100$/m);
  wheel(host, -1);
  host.press('PPage');
  await host.waitForText(/\b2\d\/\d+$/m);
  host.press('Escape', 'x', 'Enter');
  await host.waitForText(/^100\nx\nx$/m);
});

test('a view holds still while output trims history under it, and scripts still reach the program', async (t) => {
  const { box, host } = await withRows(t, 400, { settings: { terminal: { scrollbackLines: 1000 } } });
  const live = topRow(host);
  wheel(host, -10);
  await waitForTop(host, live - 30);
  await box.call('surface.send_text', { text: 'seq 50000; echo end-$((1 + 1))\n' });
  await box.waitForText({}, 'end-2');
  wheel(host, -100);
  await waitForTop(host, live - 330);
  wheel(host, 110);
  await host.waitForText('end-2');
  await waitForLive(host);
});

test('the wheel goes on through what was printed meanwhile', async (t) => {
  const { box, host } = await withRows(t, 100);
  const live = topRow(host);
  wheel(host, -1);
  await waitForTop(host, live - 3);
  await box.call('surface.send_text', { text: 'seq -f new-%.0f 60\n' });
  await box.waitForText({}, 'new-60');
  wheel(host, 3);
  await waitForTop(host, live + 6);
  expect(host.screen).toContain('new-1');
  wheel(host, 30);
  await waitForLive(host);
  expect(host.screen).toContain('new-60');
});

test('a view belongs to one client, rewraps, and survives a change of tab or workspace', async (t) => {
  const { box, host } = await withRows(t, 100);
  const other = await box.open(['attach'], { cols: 80, rows: 24 });
  const long = `${'a'.repeat(60)}${'b'.repeat(15)}`;
  await box.call('surface.send_text', { text: `clear -x; echo ${long}; seq -f 'row-%.0f.' 101 130\n` });
  await host.waitForText(`row-130.\n${PROMPT}`);
  // Two of the fifteen rows that the wheel passes hold the command, and one the long line.
  const top = topRow(host) - 12;
  wheel(host, -5);
  await waitForTop(host, top);
  expect(host.screen).toContain(long);
  await other.waitForText('row-130.');
  expect(other.screen).not.toMatch(POSITION);

  host.resize(60, 24);
  await host.waitForText(`${'a'.repeat(60)}\n${'b'.repeat(15)}`);
  expect(topRow(host)).toBe(top);

  for (const [away, back] of [
    ['t', 'Tab'],
    ['c', 'p'],
  ] as const) {
    host.press('C-b', away);
    await host.waitForNoText('row-');
    host.press('C-b', back);
    await waitForTop(host, top);
  }
});

test('the wheel sends arrows on the alternate screen, and reports to a program that asked', async (t) => {
  const { box, host } = await withRows(t, 100);
  host.type("printf '\\e[?1049h\\e[H%s\\n' alt-$((1 + 1)); cat -v\r");
  await host.waitForText('alt-2');
  wheel(host, -1);
  wheel(host, 1);
  await host.waitForText('^[[A^[[A^[[A^[[B^[[B^[[B');

  const script = String.raw`printf '\033[?1002h\033[?1006hmouse-on\n'; cat -v`;
  await box.call('surface.split', { direction: 'right', argv: ['sh', '-c', script] });
  await host.waitForText('mouse-on');
  const { x, y } = host.find('mouse-on');
  wheel(host, -1, { x: x + 2, y: y + 3 });
  host.drag({ x, y }, { x: 0, y: y + 1 });
  await box.waitForText(
    { surface_id: (await box.call('surface.list', {})).surfaces[1]?.id },
    '^[[<64;3;4M^[[<0;1;1M^[[<32;1;2M^[[<0;1;2m',
  );
});
