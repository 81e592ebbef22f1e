import { expect, test } from 'vitest';
import { open } from '../support.ts';

const READ = 'A'.repeat(64 * 1024);
const STRINGS = ['\x1b]0;', '\x1b]52;c;', '\x1bP$q', '\x1bPq', '\x1b_G', '\x1bk'];

test.for(STRINGS)('%j with no end holds little, and gives way to lines of text', (opener) => {
  const { vt, ask, text, heard } = open();
  ask(opener);
  for (let count = 0; count < 40; count++) ask(READ);
  expect(vt.screen.stream.openString?.text.length).toBeLessThan(10);
  ask('lost\r\n');
  ask('seen');
  expect(text()).toBe('seen');
  expect(heard).toMatchObject({ titles: [], copies: [], replies: '' });
});

// An image has limits of its own.
test.for(STRINGS.filter((opener) => opener !== '\x1bPq'))('%j that ends after too much is dropped whole', (opener) => {
  const { ask, text, heard } = open();
  ask(opener);
  for (let count = 0; count < 40; count++) ask(READ);
  ask('\x1b\\seen\x1b]2;next\x07');
  expect(text()).toBe('seen');
  expect(heard).toMatchObject({ titles: ['next'], copies: [], replies: '' });
});

test.for([
  '\x1bc',
  '\x1b#8',
  '\x1b[2J',
  '\x1b[9999b',
  '\x1b[?1049h\x1b[?1049l',
  '\x1b[?2026h\x1b[?2026l',
  '\x1b[9L',
  '\x1b[9S',
])('a run of %j stops when its time is up, and carries on to the same end', (costly) => {
  const output = Array.from({ length: 200 }, (_, n) => `${n}${costly}\x1b[6n`).join('');
  const [whole, sliced] = [open(), open()];
  whole.vt.write(`${output}end`);
  sliced.vt.write(output, 0);
  expect(sliced.vt.screen.stream.hasBacklog).toBe(true);
  sliced.vt.write('end', 0);
  while (sliced.vt.screen.stream.hasBacklog) sliced.vt.write('', 0);
  expect(sliced.heard.replies).toBe(whole.heard.replies);
  expect(sliced.vt.save()).toEqual(whole.vt.save());
});

test('a long write of slow text stops when its time is up, and carries on to the same end', () => {
  const output = Buffer.from(`\x1b[4h${'insertéd '.repeat(4000)}`);
  const [whole, sliced] = [open(), open()];
  whole.vt.write(output);
  sliced.vt.write(output, 0);
  expect(sliced.vt.screen.stream.hasBacklog).toBe(true);
  while (sliced.vt.screen.stream.hasBacklog) sliced.vt.write('', 0);
  expect(sliced.text()).toBe(whole.text());
});

test('one read of ordinary text is never left waiting', () => {
  const { vt } = open();
  vt.write(Buffer.from('\x1b[31mline\x1b[m\x1b[K\r\n'.repeat(200)), 0);
  expect(vt.screen.stream.hasBacklog).toBe(false);
});

test('a character survives a split at any byte', () => {
  const bytes = Buffer.from('—“…\u{1f000}é');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const { ask, text } = open();
    ask(bytes.subarray(0, cut));
    ask(bytes.subarray(cut));
    expect(text()).toBe(bytes.toString());
  }
});
