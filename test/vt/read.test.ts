import { expect, test } from 'vitest';
import { captureRows, readText, screenLines } from '../../src/vt/read.ts';
import { open } from './support.ts';

const ALL = Number.POSITIVE_INFINITY;

/** Its third line begins in history and ends on the screen. */
function filled() {
  const terminal = open(10, 4);
  terminal.ask('one\r\n\x1b[31mtwo\x1b[m  \r\nthis line wraps over three\r\nab日本語日本\r\n');
  return terminal;
}

test.for([
  [{ scrollback: false }, ' three\nab日本語日本'],
  [{ scrollback: true }, 'one\ntwo\nthis line wraps over three\nab日本語日本'],
  [{ scrollback: false, lines: 1 }, 'ab日本語日本'],
  [{ scrollback: false, lines: 3 }, 'two\nthis line wraps over three\nab日本語日本'],
  [{ scrollback: false, lines: 3, escapes: true }, '\x1b[31mtwo\x1b[39m\nthis line wraps over three\nab日本語日本'],
] as const)('reads text with %j', ([options, text]) => {
  expect([...readText(filled().vt, { escapes: false, ...options })].join('')).toBe(text);
});

test.for([
  ['\x1b[1;32ma\x1b[mb', '\x1b[1m\x1b[32ma\x1b[0mb'],
  ['\x1b[44ma\x1b[91mb', '\x1b[44ma\x1b[91mb\x1b[39m\x1b[49m'],
  ['\x1b[7;4;1;31ma\x1b[22mb', '\x1b[1;4;7m\x1b[31ma\x1b[0;4;7m\x1b[31mb\x1b[0m'],
  ['\x1b[38;5;100ma\x1b[38;2;1;2;3mb', '\x1b[38;5;100ma\x1b[38;2;1;2;3mb\x1b[39m'],
])('spells the colours of %j as tmux does', ([printed, text]) => {
  const terminal = open(10, 4);
  terminal.ask(printed);
  expect([...readText(terminal.vt, { scrollback: false, escapes: true })].join('')).toBe(text);
});

test.for([
  [0, ALL, false, ' three\nab日本語日\n本\n\n'],
  [-ALL, -1, false, 'one\ntwo\nthis line\nwraps over\n'],
  [-3, 0, true, 'two  \nthis line wraps over three\n'],
  [-1, 1, true, 'wraps over three\nab日本語日\n'],
  [1, -1, false, 'wraps over\n three\nab日本語日\n'],
  [-99, -99, false, 'one\n'],
  [2, 99, false, '本\n\n'],
] as const)('captures rows %d to %d, with join %s', ([start, end, join, text]) => {
  expect([...captureRows(filled().vt, { start, end, join, escapes: false })].join('')).toBe(text);
});

test('history is captured at the width that the pane has now, over many pages', () => {
  const { vt, ask } = open(20, 2, 10_000);
  const numbers = Array.from({ length: 5000 }, (_, n) => `${n}`.padStart(4, '0'));
  ask(numbers.map((n) => `${n}-end\r\n`).join(''));
  vt.resize(4, 2);
  const rows = [...captureRows(vt, { start: -ALL, end: ALL, join: false, escapes: false })].join('').trimEnd();
  expect(rows === numbers.map((n) => `${n}\n-end`).join('\n')).toBe(true);
});

test('the alternate screen follows history, and is not joined to it', () => {
  const { ask, text } = filled();
  ask('\x1b[?1049h\x1b[Heditor');
  expect(text()).toBe('one\ntwo\nthis line wraps over\neditor');
});

test.for([
  ['all:\r\n\tcc\t-o\r\n\t\tx\r\nend\t', 'all:\n\tcc\t-o\n\t\tx\nend\t'],
  ['1234567\tb', '1234567\tb'],
  ['\x1b[41m日\tb\x1b[m', '日\tb'],
  ['          \r\tb', '\tb'],
  ['abcdefghij\rX\tY', 'XbcdefghYj'],
  ['a\tb\r12345678', '12345678b'],
  ['a\tb\r\x1b[7CZ', 'a      Zb'],
  ['a\t\u0301b', 'a\tb'],
])('the tabs of %j are read as tabs where they passed over blanks', ([printed, wanted]) => {
  const { vt, ask, text } = open(30, 4);
  ask(printed);
  expect(text()).toBe(wanted);
  vt.resize(5, 20);
  vt.resize(30, 4);
  expect(text()).toBe(wanted);
  ask('\r\n'.repeat(5));
  const captured = [...captureRows(vt, { start: -ALL, end: ALL, join: false, escapes: false })].join('');
  expect(captured.replace(/\n+$/, '')).toBe(wanted);
});

test('what looks at the screen sees spaces for tabs', () => {
  const { vt, ask } = open(30, 4);
  ask('a\tb');
  expect([screenLines(vt)[0], vt.marks.textBeforeCursor]).toEqual(['a       b', 'a       b']);
});
