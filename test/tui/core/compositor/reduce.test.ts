import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduceStyle } from '../../../../src/tui/core/compositor/reduce.ts';
import { featuresOf } from '../../../../src/tui/core/host/features.ts';
import { applySgr, COLOR_256, COLOR_RGB, PLAIN } from '../../../../src/vt/style.ts';

test.for([
  ['xterm-kitty', '4:3;38;2;1;2;3;58:5:9', '4:3;38;2;1;2;3;58:5:9'],
  ['xterm-256color', '38;2;255;135;0;48;2;18;18;18', '38;5;208;48;5;233'],
  ['xterm-256color', '31;48;5;99', '31;48;5;99'],
  ['xterm-256color', '4:3;58:5:9', '4'],
  ['linux', '38;2;250;5;5;48;5;21', '91;44'],
  ['linux', '38;5;3', '33'],
  ['vt100', '1;7;31;48;2;1;2;3', '1;7'],
] as const)('%s shows %s as %s', ([TERM, given, shown]) => {
  expect(reduceStyle(applySgr(PLAIN, given), featuresOf({ TERM }))).toEqual(applySgr(PLAIN, shown));
});

test('a true colour becomes the nearest of the 240 fixed ones', () => {
  const levels = [0, 95, 135, 175, 215, 255];
  const cube = levels.flatMap((red) => levels.flatMap((green) => levels.map((blue) => [red, green, blue])));
  const palette = [...cube, ...Array.from({ length: 24 }, (_, step) => Array<number>(3).fill(8 + step * 10))];
  const features = featuresOf({ TERM: 'xterm-256color' });
  fc.assert(
    fc.property(fc.tuple(fc.nat(255), fc.nat(255), fc.nat(255)), (rgb) => {
      const { fg } = reduceStyle({ ...PLAIN, fg: COLOR_RGB | (rgb[0] << 16) | (rgb[1] << 8) | rgb[2] }, features);
      const errors = palette.map((entry) => rgb.reduce((sum, value, at) => sum + (value - Number(entry[at])) ** 2, 0));
      expect(errors[fg - COLOR_256 - 16]).toBe(Math.min(...errors));
    }),
    { seed: 21, numRuns: 500 },
  );
});
