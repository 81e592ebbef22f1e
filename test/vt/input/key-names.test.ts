import { expect, test } from 'vitest';
import type { KeyEvent } from '../../../src/vt/input/events.ts';
import { formatKey, parseKeyChord, parseTmuxKey } from '../../../src/vt/input/key-names.ts';
import { decode, encode, named } from './codec.ts';

const nameOf = (event: KeyEvent | undefined) => event && formatKey(event);

test.each(
  Object.entries({
    ...{ Enter: '\r', eNTER: '\r', 'C-m': '\r', Escape: '\x1b', BTab: '\x1b[Z', Space: ' ', BSpace: '\x7f' },
    ...{ Insert: '\x1b[2~', Delete: '\x1b[3~', PgUp: '\x1b[5~', PageDown: '\x1b[6~', f12: '\x1b[24~', KPEnter: '\r' },
    ...{ '0x41': 'A', '0x0d': '\r', '0xe9': 'é', '^c': '\x03', 'c-C': '\x03', '^': '^', '^^': '\x1e', 'C--': '\x1f' },
    ...{ 'M-x': '\x1bx', 'M-X': '\x1bX', 'M-C-a': '\x1b\x01', 'C-S-Up': '\x1b[1;6A', '-': '-', '😀': '😀', '\n': '\n' },
  }),
)('tmux key %j sends %j', (name, bytes) => {
  const event = parseTmuxKey(name);
  expect(event && encode(event)).toBe(bytes);
});

test.each([
  ...['', 'Return', 'Esc', 'Backspace', 'Ctrl-c', 'C-foo', 'C-', '^foo', 'ls', '\\n', 'F13'],
  ...['0x', '0X41', '0x110000', 'pause', 'menu', 'meta-a', 'constructor'],
])('%j is text to tmux', (name) => {
  expect(parseTmuxKey(name)).toBeUndefined();
});

test.each(
  Object.entries({
    ...{ RETURN: 'Enter', esc: 'Escape', backtab: 'S-Tab', 'shift-tab': 'S-Tab', backspace: 'BSpace', del: 'DC' },
    ...{ arrow_up: 'Up', ArrowLeft: 'Left', page_down: 'NPage', 'ctrl-page-up': 'C-PPage', f5: 'F5', space: 'Space' },
    ...{ sigint: 'C-c', eof: 'C-d', sigtstp: 'C-z', sigquit: 'C-\\', 'Ctrl+C': 'C-c', 'ctrl+shift+a': 'C-S-a' },
    ...{ 'Option+B': 'M-b', 'meta-.': 'M-.', 'cmd+k': 'Super-k', 'ctrl++': 'C-+', 'alt--': 'M--', 'shift+b': 'B' },
  }),
)('chord %j is %s', (name, canonical) => {
  expect(nameOf(parseKeyChord(name))).toBe(canonical);
});

test.each(['', 'ctrl', 'ctrl+', 'ctrl+foo', 'fn+a', 'a+b', 'constructor'])('%j is no chord', (name) => {
  expect(parseKeyChord(name)).toBeUndefined();
});

test.each([
  ['C-b', '\x02', '\x1b[98;5u', '\x1b[27;5;98~', '\x1b[98;69u', '\x1b[27;5;66~', '\x1b[1080::98;133u'],
  ['%', '%', '\x1b[53:37;2u', '\x1b[53;2u', '\x1b[53;2;37u', '\x1b[27;2;37~'],
  ['B', 'B', '\x1b[98:66;2u', '\x1b[98;65u', '\x1b[27;2;66~'],
  ['S-Tab', '\x1b[Z', '\x1b[9;2u', '\x1b[27;2;9~'],
  ['M-1', '\x1b1', '\x1b[49;3u', '\x1b[27;3;49~'],
  ['M-{', '\x1b{', '\x1b[91:123;4u', '\x1b[27;4;123~'],
  ['C-S-a', '\x1b[97:65;6u', '\x1b[97;6u', '\x1b[27;6;65~', '\x1b[1092:1060:97;6u'],
  ['C-Up', '\x1b[1;5A', '\x1bOa', '\x1b[57419;5u'],
  ['Space', ' ', '\x1b[32u'],
  ['C-Space', '\0', '\x1b[32;5u', '\x1b[50:64;6u'],
  ['C-_', '\x1f', '\x1b[47;5u', '\x1b[45:95;6u'],
  ['Escape', '\x1b', '\x1b[27u', '\x1b[91;5u'],
  ['Enter', '\r', '\x1b[13u', '\x1bOM', '\x1b[57414u'],
  ['Super-k', '\x1b[107;9u'],
])('%s has one name in every encoding', (name, ...encodings) => {
  expect(encodings.flatMap((bytes) => named(decode(bytes)))).toEqual(encodings.map(() => name));
  expect(nameOf(parseTmuxKey(name))).toBe(name);
});
