import { COLOR_16, COLOR_256, COLOR_MODE, COLOR_RGB, type Color, type Style } from '../../vt/style.ts';
import type { ColorDepth, HostFeatures } from '../host/features.ts';

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const BASIC_COLORS = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

function rgbOfIndex(index: number): number {
  if (index < 16) return BASIC_COLORS[index] as number;
  if (index >= 232) return (8 + (index - 232) * 10) * 0x010101;
  const level = (divisor: number): number => CUBE_LEVELS[Math.floor((index - 16) / divisor) % 6] as number;
  return (level(36) << 16) | (level(6) << 8) | level(1);
}

function distance(a: number, b: number): number {
  const part = (shift: number): number => (((a >> shift) & 0xff) - ((b >> shift) & 0xff)) ** 2;
  return part(16) + part(8) + part(0);
}

function nearest(rgb: number, indexes: number[]): number {
  return indexes.reduce((best, index) =>
    distance(rgb, rgbOfIndex(index)) < distance(rgb, rgbOfIndex(best)) ? index : best,
  );
}

function nearestOf256(rgb: number): number {
  const [red, green, blue] = [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];
  const step = (value: number): number => (value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40));
  const grey = Math.max(0, Math.min(23, Math.round(((red + green + blue) / 3 - 8) / 10)));
  return nearest(rgb, [16 + 36 * step(red) + 6 * step(green) + step(blue), 232 + grey]);
}

function reduceColor(color: Color, depth: ColorDepth): Color {
  const mode = color & COLOR_MODE;
  if (depth === 0) return 0;
  if (depth === 'true' || mode === 0 || mode === COLOR_16) return color;
  if (depth === 256) return mode === COLOR_256 ? color : COLOR_256 | nearestOf256(color & 0xffffff);
  return COLOR_16 | nearest(mode === COLOR_RGB ? color & 0xffffff : rgbOfIndex(color & 0xff), [...BASIC_COLORS.keys()]);
}

/** The nearest style that the host can show. */
export function reduceStyle(style: Style, { colors, styledUnderlines, links }: HostFeatures): Style {
  if (colors === 'true' && links && (styledUnderlines || !style.underline)) return style;
  return {
    fg: reduceColor(style.fg, colors),
    bg: reduceColor(style.bg, colors),
    flags: style.flags,
    underline: styledUnderlines ? style.underline : Math.min(1, style.underline),
    underlineColor: styledUnderlines ? reduceColor(style.underlineColor, colors) : 0,
    link: links ? style.link : '',
  };
}
