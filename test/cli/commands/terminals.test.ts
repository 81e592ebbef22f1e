import { expect, test } from 'vitest';
import { started } from '../support.ts';

test('each way of typing delivers its exact bytes', async (t) => {
  const { box, ok, fails } = await started(t);
  const show = `process.stdin.setRawMode(true).on('data', (d) => process.stdout.write(d.toString('hex'))); console.log('on')`;
  await ok('new-split down -- node -e', show);
  const surface = { surface_id: 'surface:2' };
  await box.waitForText(surface, 'on');

  expect(await ok('send --surface surface:2 a\\nb\\rc\\t 007')).toBe('OK surface:2 workspace:1');
  expect(await ok('send-panel --panel surface:2 -- -x')).toBe('OK surface:2 workspace:1');
  expect(await ok('send-key --panel surface:2 ctrl+c')).toBe('OK surface:2 workspace:1');
  expect(await ok('send-key-panel --panel surface:2 up')).toBe('OK surface:2 workspace:1');
  expect(await ok('send-keys -t work:0.1 0x41 Enter \\n -l')).toBe('');
  await ok('send-keys -lt%2 Enter');
  await ok('send-keys -t surface:2 -H 42 zz 43');
  await ok('send-keys --surface surface:2 -N 2 z Space');
  const hex = Buffer.from('a\rb\rc\t 007-x\x03\x1b[AA\r\\n-lEnterBCz z ').toString('hex');
  await box.waitForText(surface, hex);

  expect(await fails('send-key nonsense')).toMatch(/^Error: invalid_params: /);
  expect(await fails('send --surface surface:9 x')).toMatch(/^Error: not_found: /);
  expect(await fails('send-keys -t nope x')).toBe("can't find pane: nope");
  expect(await fails('send-keys -t work --surface surface:1 x')).toContain('-t cannot be used with');
});

test('read-screen and capture-pane read the screen and its history', async (t) => {
  const { box, ok, json } = await started(t);
  await ok('new -d -s small -x 10 -y 4', "seq 5; printf '\\033[31mred\\033[0m\\n0123456789ab\\n'; cat");
  await box.waitForText({ window_id: 'small' }, 'ab');
  const capture = (...flags: string[]) => box.ok('capture-pane', '-t', 'small', ...flags);
  expect(await capture('-p')).toBe('red\n0123456789\nab\n\n');
  expect(await capture('-S', '-2', '-E', '0')).toBe('4\n5\nred\n');
  expect(await capture('-pJ', '-S-', '-E-')).toBe('1\n2\n3\n4\n5\nred\n0123456789ab\n\n');
  expect(await capture('-e', '-E0')).toMatch(/\x1b\[31mred/);
  expect(await json('capture-pane -t small -E 0')).toMatchObject({ surface_ref: 'surface:2', text: 'red\n' });

  expect(await ok('--window small read-screen')).toBe('red\n0123456789ab');
  expect(await ok('--window small read-screen --lines 3')).toBe('5\nred\n0123456789ab');
  expect(await ok('--window small read-screen --escapes')).toMatch(/\x1b\[(0;)?31mred/);
  expect(await ok('--window small read-screen --scrollback')).toMatch(/^1\n2\n/);
  expect(await ok('--window small clear-history')).toBe('OK surface:2 workspace:2');
  expect(await ok('--window small read-screen --scrollback')).toBe('red\n0123456789ab');
});
