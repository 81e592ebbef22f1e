import { expect, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { copies, expectCopied, runCommand, topRow, waitForLive, waitForTop, wheel, withRows } from './copy-support.ts';

const waitForCursorOn = (host: HostTerminal, text: string) =>
  host.waitFor(`the cursor on ${text}`, () => host.rows[host.cursor.y]?.startsWith(text, host.cursor.x));

test('keys typed ahead apply in order: search, select, copy, leave and paste', async (t) => {
  const attached = await withRows(t, 5000);
  const { host } = attached;
  host.type('\x02[?row-1234.\r2jf- t.;,y');
  await expectCopied(attached, '-1236');
  host.type('\x02[g3jw Ey' + 'echo "<\x02]>"\r');
  await host.waitForText(/^<-3\.>$/m);
});

test('all of 100,000 lines can be searched, selected and copied', async (t) => {
  const { box, host } = await withRows(t, 100_000);
  host.type('\x02[\x12row-77.\r');
  await waitForCursorOn(host, 'row-77.');
  host.type('gjVGky');
  await host.waitFor('the copy', () => copies(host).length > 0);
  const wanted = Array.from({ length: 100_000 }, (_, index) => `row-${index + 1}.\n`).join('');
  expect(copies(host)[0] === wanted).toBe(true);
  expect((await box.call('buffer.get', {})).text === wanted).toBe(true);
});

test('/ and ? take a regular expression, and one that never ends holds up neither the server nor the client', async (t) => {
  const { box, host } = await withRows(t, 200);
  const other = await box.call('workspace.create', {});
  await runCommand(host, "printf '%060d!\\n' 0; echo end", 'end');
  host.type('\x02[?^row-(7|8){2}\\.$\r');
  await waitForCursorOn(host, 'row-88.');
  host.type('n');
  await waitForCursorOn(host, 'row-87.');
  host.type('\x12row-1.\r');
  await waitForCursorOn(host, 'row-1.');

  host.type('/(0+)+x, and more');
  await box.call('surface.send_text', { surface_id: other.surface_id, text: 'echo alive-$((6 * 7))\n' });
  await box.waitForText(other, 'alive-42');
  await host.waitForText(/and more_ +Too slow/);
  // This one matches before it comes to the zeros, which are then drawn.
  host.type('\x15^row-199|(0+)+x\r');
  await waitForCursorOn(host, 'row-199.');
  host.type('n');
  await host.waitForText(/COPY +Too slow/);
});

test('search is incremental, highlights every match, goes round, and can be cancelled', async (t) => {
  const { host } = await withRows(t, 200);
  await runCommand(host, "clear -x; printf '%seedle\\n' n N n; echo end", 'end');
  host.type('\x02[?nee');
  await host.waitForText('Search up: nee');
  await waitForCursorOn(host, 'needle');
  const first = host.find('needle');
  const isMarked = (x: number, row: number) => Boolean(host.cell({ x, y: first.y + row }).isInverse());
  await host.waitFor('three matches', () => [0, 1, 2].every((row) => isMarked(2, row) && !isMarked(3, row)));
  expect(host.cursor.y).toBe(first.y + 2);

  host.type('\x15Nee');
  await waitForCursorOn(host, 'Needle');
  await host.waitFor('one match', () => isMarked(2, 1) && !isMarked(0, 0));
  host.type('X');
  await host.waitForText('No match');
  host.type('\x15row-19');
  await waitForCursorOn(host, 'row-199.');
  host.press('Escape');
  await host.waitFor('the old place', (screen) => screen.includes('COPY') && !screen.includes('row-'));

  host.type('/row-19\r');
  await waitForCursorOn(host, 'row-19.');
  host.type('2n');
  await waitForCursorOn(host, 'row-191.');
  host.type('3N');
  await waitForCursorOn(host, 'row-199.');
  host.type('993n');
  await waitForCursorOn(host, 'row-191.');
});

test('emacs keys, from the setting; and the prefix still works', async (t) => {
  const attached = await withRows(t, 100, { settings: { terminal: { modeKeys: 'emacs' } } });
  const { host } = attached;
  host.press('C-b', '[');
  await host.waitForText('C-Space select');
  host.type('\x12row-5\x12\x12\r');
  await waitForCursorOn(host, 'row-57.');
  host.press('C-Space', 'C-n', 'C-e', 'C-b', 'C-b', 'C-b', '%');
  host.type('echo right-$((1 + 1))\r');
  await host.waitForText('right-2');
  expect(host.screen).toContain('COPY');
  host.press('C-b', 'o', 'M-w');
  await expectCopied(attached, 'row-57.\nrow-58');
  await host.waitForNoText('COPY');
});

test('copy mode starts a page up, or where the wheel left off, and no key reaches the program', async (t) => {
  const { box, host } = await withRows(t, 200);
  const live = topRow(host);
  host.press('C-b', 'PPage');
  await host.waitFor('an earlier page', () => topRow(host) < live - 15);
  host.type('zx\x1b[200~pasted\x1b[201~q');
  await waitForLive(host);

  wheel(host, -10);
  host.press('C-b', '[', 'H');
  await waitForCursorOn(host, `row-${live - 30}.`);
  wheel(host, 50);
  await waitForTop(host, live);
  expect(host.screen).toContain('COPY');
  expect((await box.call('surface.read_text', { lines: 1 })).text).toBe('ready>');

  await box.call('surface.send_text', { text: 'echo new-$((1 + 1))\n' });
  await box.waitForText({}, 'new-2');
  host.type('rG');
  await host.waitForText('new-2');
  expect(host.screen).toContain('COPY');
});

test('the chooser previews, deletes and pastes buffers', async (t) => {
  const { box, host } = await withRows(t, 1);
  host.press('C-b', ']');
  await host.waitForText('no buffers');
  for (const text of ['oldest', 'unwanted', `${'padding '.repeat(20)}\nsecond line`])
    await box.call('buffer.set', { text });
  host.press('C-b', '=');
  await host.waitForText('second line');
  host.press('Down', 'C-x');
  host.type('old\r');
  await host.waitForText('ready> oldest');
  expect((await box.call('buffer.list', {})).buffers.map(({ name }) => name)).toEqual(['buffer2', 'buffer0']);
});

test('a read-only client copies to its own clipboard, and leaves the buffers alone', async (t) => {
  const { box } = await withRows(t, 3);
  const viewer = await box.open(['attach', '-r'], { cols: 80, rows: 24 });
  viewer.type('\x02[kVy');
  await expect.poll(() => copies(viewer)).toEqual(['row-3.\n']);
  expect((await box.call('buffer.list', {})).buffers).toEqual([]);
});

test('[ and ] jump between prompts, and bring a command to the top', async (t) => {
  const { host } = await withRows(t, 100);
  await runCommand(host, 'seq 50', '50');
  host.type('\x02[[');
  await waitForCursorOn(host, 'ready> seq 50');
  expect(host.rows[host.cursor.y + 1]).toMatch(/^1\b/);
  host.type('[');
  await waitForCursorOn(host, 'ready> seq -f');
  host.type('2]');
  await host.waitFor('the last prompt', () => host.rows[host.cursor.y] === 'ready>');
});
