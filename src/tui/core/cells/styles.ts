import type { Cells } from '../../../vt/cells.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import { COLOR_16, COLOR_RGB, type Color, PLAIN, type Style } from '../../../vt/style.ts';
import type { InkColor, Theme } from '../theme.ts';

/* The theme's colours, for what draws cells without Ink. */

const NAMED_COLORS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white', 'gray'];

function colorOf(color: InkColor): Color {
  if (!color) return 0;
  if (color === 'whiteBright') return COLOR_16 | 15;
  return color.startsWith('#')
    ? COLOR_RGB | Number.parseInt(color.slice(1), 16)
    : COLOR_16 | NAMED_COLORS.indexOf(color);
}

export const styleOf = (color: InkColor, background?: InkColor, flags = 0): Style => ({
  ...PLAIN,
  fg: colorOf(color),
  bg: colorOf(background),
  flags,
});

/** A row as the host is to show it. */
export function finished({ glyphs, styles }: Cells, { restyle }: Theme): Cells {
  return {
    glyphs,
    styles: styles.map((style, x) => (isTile(glyphs[x] as string) ? style : restyle(style))),
    fill: restyle(PLAIN),
  };
}
