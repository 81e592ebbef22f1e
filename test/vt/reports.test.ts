import { expect, test } from 'vitest';
import { UNKNOWN_HOST, withReport } from '../../src/vt/host.ts';
import { open } from './support.ts';

const hex = (text: string) => Buffer.from(text).toString('hex').toUpperCase();

test.for([
  ['DA1', '\x1b[c', '\x1b[?62;4;22;52c'],
  ['DA2', '\x1b[>c', '\x1b[>1;277;0c'],
  ['DA3', '\x1b[=c', '\x1bP!|00000000\x1b\\'],
  ['an echo of our own answers', '\x1b[?62;4;22;52c\x1b[>1;277;0c\x1b[0n\x1b[?997;1n\x1b[8;5;20t', ''],
  ['XTVERSION', '\x1b[>q', '\x1bP>|programa 9.9\x1b\\'],
  ['DSR', '\x1b[5n\x1b[2;3H\x1b[6n\x1b[?6n', '\x1b[0n\x1b[2;3R\x1b[?2;3R'],
  ['DSR at a pending wrap', `${'x'.repeat(20)}\x1b[6n`, '\x1b[1;20R'],
  ['DSR in origin mode', '\x1b[3;5r\x1b[?6h\x1b[2;4H\x1b[6n', '\x1b[2;4R'],
  ["DEC's status reports", '\x1b[?15n\x1b[?63;7n', '\x1b[?13n\x1bP7!~0000\x1b\\'],
  ['DECRQM of a fixed mode', '\x1b[?2027$p\x1b[?69$p\x1b[2$p', '\x1b[?2027;3$y\x1b[?69;4$y\x1b[2;4$y'],
  ['DECRQM of an unknown mode', '\x1b[?4242$p\x1b[?$p\x1b[99$p', '\x1b[?4242;0$y\x1b[?0;0$y\x1b[99;0$y'],
  ['DECRQM of ANSI modes', '\x1b[4h\x1b[4$p\x1b[20$p', '\x1b[4;1$y\x1b[20;2$y'],
  ['DECRQSS of plain text', '\x1bP$qm\x1b\\', '\x1bP1$r0m\x1b\\'],
  ['DECRQSS of SGR', '\x1b[1;4:3;38;2;1;2;3;44m\x1bP$qm\x1b\\', '\x1bP1$r0;1;4:3;38;2;1;2;3;44m\x1b\\'],
  ['DECRQSS of the cursor', '\x1b[5 q\x1bP$q q\x1b\\', '\x1bP1$r5 q\x1b\\'],
  ['DECRQSS of the margins', '\x1b[2;4r\x1bP$qr\x1b\\', '\x1bP1$r2;4r\x1b\\'],
  ['DECRQSS of protection', '\x1b[1"q\x1bP$q"q\x1b\\', '\x1bP1$r1"q\x1b\\'],
  [
    'XTGETTCAP',
    `\x1bP+q${hex('Co')};${hex('Tc')};${hex('no')}\x1b\\`,
    '\x1bP1+r436F=323536\x1b\\\x1bP1+r5463\x1b\\\x1bP0+r6E6F\x1b\\',
  ],
  ['XTGETTCAP of program status', '\x1bP+q507374\x1b\\', '\x1bP1+r507374=1B5D373530313B25703125731B5C\x1b\\'],
  ['sizes', '\x1b[14t\x1b[16t\x1b[18t\x1b[19t', '\x1b[4;80;160t\x1b[6;16;8t\x1b[8;5;20t\x1b[9;5;20t'],
  [
    'a mixture, in order',
    '\x1b[?u\x1b]11;?\x07\x1b[>4;1m\x1b[?4m\x1b[5n',
    '\x1b[?0u\x1b]11;rgb:0000/0000/0000\x07\x1b[>4;1m\x1b[0n',
  ],
  ['DECRQCRA, which is off', '\x1b[1;1;1;1;1;1*y', ''],
])('answers %s', ([, query = '', answer]) => {
  expect(open(20, 5, 0, { version: 'programa 9.9' }).ask(query)).toBe(answer);
});

test.for([
  1, 3, 5, 6, 7, 9, 12, 25, 45, 47, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 1049, 2004, 2026, 2031, 2048,
])('mode %i is reported, saved and restored', (mode) => {
  const { ask } = open();
  const after = (actions: string) => {
    for (const action of actions) ask(`\x1b[?${mode}${action}`);
    return ask(`\x1b[?${mode}$p`);
  };
  const [set, reset] = [1, 2].map((value) => `\x1b[?${mode};${value}$y`);
  expect([after('h'), after('sl'), after('r'), after('lshr')]).toEqual([set, reset, set, reset]);
});

test("no answer holds a program's own text", () => {
  const { ask } = open();
  const replies = ask(
    '\x1b]2;evil\x07\x1b[21t\x1b[20t\x1bP$qevil\r\x1b\\\x1bP+qevil\n\x1b\\\x1b]4;evil;?\x07\x1b]52;c;?\x07\x1b]50;?\x07',
  );
  expect(replies).toBe('\x1b]l\x1b\\\x1b]L\x1b\\\x1bP0$r\x1b\\\x1bP0+r\x1b\\');
});

test('DECRQCRA sums a rectangle, for conformance suites', () => {
  const { ask } = open(20, 5, 0, { conformance: true });
  expect(ask('ab\r\nc\x1b[7;0;1;1;2;2*y')).toBe('\x1bP7!~0146\x1b\\');
});

test('focus is reported when the mode is set, and as it changes', () => {
  const { vt, ask, heard } = open();
  vt.setFocused(true);
  expect(heard.replies).toBe('');
  expect(ask('\x1b[?1004h')).toBe('\x1b[I');
  vt.setFocused(false);
  vt.setFocused(false);
  expect(heard.replies).toBe('\x1b[I\x1b[O');
});

test('mode 2048 reports the size at once, after a resize, and when the font changes', () => {
  const { vt, ask, heard } = open();
  ask('\x1b[?2048h');
  vt.resize(30, 10);
  vt.setHost(withReport(UNKNOWN_HOST, {}, { width: 10, height: 20 }));
  expect(heard.replies).toBe('\x1b[48;5;20;80;160t\x1b[48;10;30;160;240t\x1b[48;10;30;200;300t');
  ask('\x1b[?2048l');
  vt.resize(20, 10);
  expect(heard.replies).toBe('');
});

test('titles are cut, pushed and popped', () => {
  const { ask, heard } = open();
  ask(`\x1b]0;shell\x07\x1b[22;0t\x1b]1;icon\x07\x1b]2;${'v'.repeat(100_000)}\x1b\\\x1b[23;0t\x1b[23;0t`);
  expect(heard.titles).toEqual(['shell', 'v'.repeat(512), 'shell']);
});

test('a copy of up to 1 MiB is passed on, and anything else in OSC 52 is not', () => {
  const { ask, heard } = open();
  const [largest, tooLarge] = [0, 1].map((extra) => Buffer.alloc(1024 * 1024 + extra, 'x').toString('base64'));
  for (const data of ['c;aGk=', ';aGk', 'c;aG\r\nk=', `c;${largest}`]) ask(`\x1b]52;${data}\x07`);
  for (const data of ['c;?', 'c;', 'c;a b', 'c;aGk=x', 'c;a', 'aGk=', `c;${tooLarge}`]) {
    expect(ask(`\x1b]52;${data}\x07`)).toBe('');
  }
  expect(heard.copies).toEqual(['aGk=', 'aGk=', 'aGk=', largest]);
});
