import {
  BASIC_COLORS,
  COLOR_16,
  COLOR_256,
  COLOR_MODE,
  COLOR_RGB,
  type Color,
  rgbOfIndex,
  type Style,
} from '../../../vt/style.ts';
import type { ColorDepth, HostFeatures } from '../host/features.ts';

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
