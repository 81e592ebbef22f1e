import { expect, test } from 'vitest';
import { contrast, themeFor } from '../../../src/tui/core/theme.ts';
import { COLOR_RGB, PLAIN } from '../../../src/vt/style.ts';

const rgb = (hex) => Number.parseInt(hex.slice(1), 16);
const theme = (host, more = {}) => themeFor({ appearance: 'system', colors: 'true', ascii: false, host, ...more });

test.for([
  ['black', 0x000000, 0xffffff],
  ['white', 0xffffff, 0x000000],
  ['Solarized dark', 0x002b36, 0x839496],
  ['Solarized light', 0xfdf6e3, 0x586e75],
  ['Dracula', 0x282a36, 0xf8f8f2],
])('every text colour can be read on %s', ([, background, foreground]) => {
  const colors = theme({ background, foreground });
  for (const name of ['muted', 'accent', 'success', 'warning', 'danger'])
    expect(contrast(rgb(colors[name]), background), name).toBeGreaterThan(3.8);
  expect(contrast(rgb(colors.onAccent), rgb(colors.accent))).toBeGreaterThan(4.5);
  expect(rgb(colors.fade(colors.accent, 1))).toBe(background);
});

test("a forced appearance brings its own text and background; the host's needs neither", () => {
  const host = { background: 0, foreground: 0xffffff };
  expect(theme(host).restyle(PLAIN)).toBe(PLAIN);
  const { fg, bg } = theme(host, { appearance: 'light' }).restyle(PLAIN);
  expect([fg, bg]).toEqual([COLOR_RGB | 0x24292f, COLOR_RGB | 0xfafafa]);
});
