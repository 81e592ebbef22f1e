import { COLOR_RGB, type Color, DIM, PLAIN, type Style } from '../../../vt/style.ts';
import type { HostFeatures } from '../host/features.ts';
import type { Rendering } from './jobs.ts';

export type Cell = [glyph: string, style: Style];

export const BLANK: Cell = [' ', PLAIN];
const FAINT = { ...PLAIN, flags: DIM };

/** Marks the place of an image that cannot be shown. */
export const shade = ({ unicode }: HostFeatures): Cell => [unicode ? '░' : '.', FAINT];

/** The default colour for a pixel that is mostly clear. */
function colorAt({ blocks, cols }: Rendering, x: number, y: number): Color {
  const [red = 0, green = 0, blue = 0, alpha = 0] = blocks.subarray((y * cols + x) * 4, (y * cols + x + 1) * 4);
  return alpha < 128 ? 0 : COLOR_RGB | (red << 16) | (green << 8) | blue;
}

/** One cell of an image, as two coloured halves. */
export function blockAt(rendering: Rendering, column: number, row: number, features: HostFeatures): Cell {
  if (features.colors === 0) return shade(features);
  if (column >= rendering.cols) return BLANK;
  const [top, bottom] = [colorAt(rendering, column, 2 * row), colorAt(rendering, column, 2 * row + 1)];
  if (top === bottom || !features.unicode) return [' ', { ...PLAIN, bg: top }];
  return top ? ['▀', { ...PLAIN, fg: top, bg: bottom }] : ['▄', { ...PLAIN, fg: bottom }];
}
