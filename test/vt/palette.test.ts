import { expect, test } from 'vitest';
import { UNKNOWN_HOST, withReport } from '../../src/vt/host.ts';
import { open } from './support.ts';

const LIGHT = withReport(UNKNOWN_HOST, { foreground: 0x102030, background: 0xfafafa, 1: 0xaa0000 });

test.for([
  ['10;?', '10;rgb:1010/2020/3030'],
  ['11;?', '11;rgb:fafa/fafa/fafa'],
  ['12;?', '12;rgb:1010/2020/3030'],
  ['4;1;?', '4;1;rgb:aaaa/0000/0000'],
  ['4;2;?', '4;2;rgb:0000/cdcd/0000'],
  ['4;67;?', '4;67;rgb:5f5f/8787/afaf'],
  ['4;255;?', '4;255;rgb:eeee/eeee/eeee'],
  ['4;1;rgb:f/80/1234;1;?', '4;1;rgb:ffff/8080/1212'],
  ['4;1;#f80;1;?', '4;1;rgb:f0f0/8080/0000'],
  ['4;1;nonsense;256;?;1;?', '4;1;rgb:aaaa/0000/0000'],
  ['10;#000000;?', '11;rgb:fafa/fafa/fafa'],
])('OSC %s is answered with %s, and the same terminator', ([query, answer]) => {
  const { vt, ask } = open();
  vt.setHost(LIGHT);
  for (const end of ['\x07', '\x1b\\']) expect(ask(`\x1b]${query}${end}`)).toBe(`\x1b]${answer}${end}`);
});

test.for([
  ['4;1', '\x1b]104;1\x07'],
  ['4;1', '\x1b]104\x07'],
  ['10', '\x1b]110\x07'],
  ['11', '\x1b]111\x07'],
  ['12', '\x1b]112\x07'],
  ['11', '\x1bc'],
])("colour %s goes back to the host's after %j", ([color, reset = '']) => {
  const { vt, ask } = open();
  vt.setHost(LIGHT);
  const query = `\x1b]${color};?\x07`;
  const before = ask(query);
  expect(ask(`\x1b]${color};#010203\x07${query}`)).toContain('0101/0202/0303');
  expect(ask(reset + query)).toBe(before);
});

test("a program's colours show in its own picture", () => {
  const { vt, ask } = open();
  ask('\x1b[31ma\x1b[m');
  const before = vt.picture()?.rows[0];
  ask('\x1b]4;1;#010203\x07\x1b]11;#040506\x07');
  expect(vt.picture()?.rows[0]).toBe('\x1b[0;38;2;1;2;3;48;2;4;5;6ma\x1b[0;48;2;4;5;6m\x1b[K\x1b[m');
  ask('\x1b]104\x07\x1b]111\x07');
  expect(vt.picture()?.rows[0]).toBe(before);
});

test('reverse video inverts the whole picture while it is set', () => {
  const { vt, ask } = open(4, 2);
  ask('a\x1b[7mb\x1b[m\x1b[?5h');
  expect(vt.picture()?.rows).toEqual(['\x1b[0;7ma\x1b[mb\x1b[0;7m  \x1b[m', '\x1b[0;7m    \x1b[m']);
  ask('\x1b[?5l');
  expect(vt.picture()?.rows).toEqual(['a\x1b[0;7mb\x1b[m', '']);
});

test('a theme is dark until the host says otherwise, and a change is passed on in mode 2031', () => {
  const { vt, ask, heard } = open();
  expect(ask('\x1b[?996n')).toBe('\x1b[?997;1n');
  vt.setHost(LIGHT);
  expect(heard.replies).toBe('\x1b[?997;1n');
  expect(ask('\x1b[?2031h\x1b[?996n')).toBe('\x1b[?997;2n');
  ask('');
  vt.setHost(withReport(LIGHT, LIGHT.colors));
  vt.setHost(withReport(LIGHT, { background: 0x202020 }));
  expect(heard.replies).toBe('\x1b[?997;1n');
});

test('what makes no sense in a report is left out', () => {
  const report = { background: -1, cursor: 0x1000000, 256: 1, other: 1 };
  expect(withReport(LIGHT, report, { width: 0, height: 0 })).toEqual(LIGHT);
});
