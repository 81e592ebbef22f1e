import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { copies, expectCopied, runCommand, topRow, waitForLive, wheel, withRows } from './copy-support.ts';

test('a drag stays in its pane, joins wrapped rows, and takes whole characters', async (t) => {
  const attached = await withRows(t, 3);
  const { box, host } = attached;
  await box.call('surface.split', { direction: 'right', argv: ['sh', '-c', 'yes neighbour | head -n 15; sleep 100'] });
  await host.waitForText('neighbour');
  const line = `日本語 ${'wrapped '.repeat(6)}👩‍👩‍👧 e\u0301nd`;
  box.write('text', `${line}    \nsecond\n`);
  host.type('clear; cat text\r');
  await host.waitForText('second');

  const start = host.find('日本語');
  const end = { x: 70, y: host.find('second').y };
  host.mouse('press', { ...start, x: start.x + 1 });
  host.mouse('move', end);
  await host.waitFor('the highlight', () => host.cell(start).isInverse());
  expect(host.cell(host.find('neighbour')).isInverse()).toBe(0);
  host.mouse('release', end);
  await expectCopied(attached, `${line}\nsecond`);
  await host.waitFor('the highlight to go', () => !host.cell(start).isInverse());
});

test('a click selects nothing, two a path, and three a line; the middle button pastes', async (t) => {
  const attached = await withRows(t, 3);
  const { host } = attached;
  await runCommand(host, `clear; echo "error in (src/a.ts:$((6 * 7))): bad"`, '): bad');
  host.click(host.find('error'));
  const path = host.find('a.ts:42');
  host.click(path);
  host.click(path);
  await expectCopied(attached, 'src/a.ts:42');
  expect(copies(host)).toHaveLength(1);

  const elsewhere = host.find('bad');
  for (let click = 0; click < 3; click++) host.click(elsewhere);
  await expectCopied(attached, 'error in (src/a.ts:42): bad');
  host.click({ x: 5, y: 10 }, 'middle');
  await host.waitForText('ready> error in (src/a.ts:42): bad');
});

test('a drag held at the edge scrolls, and a selection in history leaves the view there', async (t) => {
  const attached = await withRows(t, 40);
  const { host } = attached;
  const from = host.find('row-30.');
  host.mouse('press', { ...from, x: 6 });
  host.mouse('move', { x: 0, y: 0 });
  await host.waitForText('seq -f');
  const first = host.find('row-1.');
  host.mouse('move', first);
  host.mouse('release', first);
  await expectCopied(attached, Array.from({ length: 30 }, (_, index) => `row-${index + 1}.`).join('\n'));
  expect(topRow(host)).toBe(1);
  wheel(host, 20);
  await waitForLive(host);
});

test('a drag whose release was lost ends at the next report', async (t) => {
  const attached = await withRows(t, 3);
  const { host } = attached;
  const from = host.find('row-2.');
  host.mouse('press', from);
  host.mouse('move', { ...from, x: 4 });
  host.mouse('move', { x: 30, y: 12 }, 'none');
  await host.waitForText('Copied 5 characters');
  await expectCopied(attached, 'row-2');
});

test('with a display, a copy also goes to the first clipboard tool that works', async (t) => {
  const box = sandbox(t);
  box.write('tools/xclip', '#!/bin/sh\nexit 1\n', 0o755);
  box.write('tools/xsel', '#!/bin/sh\n{ echo "$@"; cat; } > "$HOME/clipboard"\n', 0o755);
  box.write('tools/pbcopy', '#!/bin/sh\nexit 1\n', 0o755);
  const clipboard = box.write('clipboard', '');
  const host = await box.open([], { env: { DISPLAY: ':987', PATH: `${box.home}/tools:${box.env.PATH}` } });
  const prompt = host.find('ready>');
  host.drag(prompt, { ...prompt, x: prompt.x + 4 });
  await expect.poll(() => readFileSync(clipboard, 'utf8')).toBe('--clipboard --input\nready');
});
