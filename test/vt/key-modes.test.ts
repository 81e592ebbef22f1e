import { expect, test } from 'vitest';
import { DEFAULT_INPUT_MODES } from '../support/input-modes.ts';
import { open } from './support.ts';

test.for([
  ['', 0],
  ['\x1b[>1u', 1],
  ['\x1b[>1u\x1b[>7u\x1b[<u', 1],
  ['\x1b[>1u\x1b[>7u\x1b[<99u', 0],
  ['\x1b[>255u', 31],
  ['\x1b[=5u\x1b[=2;2u\x1b[=4;3u', 3],
  ['\x1b[=5u\x1b[>1u\x1b[<u', 5],
  ['\x1b[=5u\x1b[<u', 0],
  ['\x1b[>1u\x1b[?1049h', 0],
  ['\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[?1049l', 1],
  ['\x1b[?1049h\x1b[>7u\x1b[?1049l\x1b[?1049h', 0],
  [`${'\x1b[>1u'.repeat(40)}\x1b[<16u`, 0],
] as const)('kitty flags after %j are %i', ([output, flags]) => {
  const { vt, ask } = open();
  expect(ask(`${output}\x1b[?u`)).toBe(`\x1b[?${flags}u`);
  expect(vt.modes.keyFlags).toBe(flags);
});

test.for([
  ['\x1b[>4;2m', 2],
  ['\x1b[>4;1m\x1b[>1;2m', 1],
  ['\x1b[>4;2m\x1b[>4m', 0],
  ['\x1b[>4;2m\x1b[>4;m', 0],
  ['\x1b[>4;2m\x1b[>m', 0],
  ['\x1b[>4;2m\x1b[>4n', 0],
] as const)('modifyOtherKeys after %j is %i', ([output, level]) => {
  const { vt, ask } = open();
  expect(ask(`${output}\x1b[?4m`)).toBe(`\x1b[>4;${level}m`);
  expect(vt.modes.modifyOtherKeys).toBe(level);
});

test.for([
  ['\x1b[?1005h', 1005],
  ['\x1b[?1006;1015h', 1015],
  ['\x1b[?1015;1006h\x1b[?1015l', 1006],
  ['\x1b[?1016h\x1b[?1016l', 0],
] as const)('the mouse encoding after %j is %i', ([output, encoding]) => {
  const { vt, ask } = open();
  ask(output);
  expect(vt.modes.mouseEncoding).toBe(encoding);
});

test('RIS resets every input mode, and resetKeyFlags only those of the keys', () => {
  const { vt, ask } = open();
  const everything = '\x1b[?1;66;1002;1004;1015;2004h\x1b[20h\x1b[>3u\x1b[>4;2m';
  ask(everything);
  const set = vt.modes;
  for (const [name, value] of Object.entries(set)) expect(value, name).toBeTruthy();
  vt.resetKeyFlags();
  expect(vt.modes).toEqual({ ...set, keyFlags: 0, modifyOtherKeys: 0 });
  ask(`${everything}\x1bc`);
  expect(vt.modes).toEqual(DEFAULT_INPUT_MODES);
});
