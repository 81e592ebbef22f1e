import type { Cells } from '../../vt/cells.ts';
import { BOLD, COLOR_16, COLOR_RGB, type Color, PLAIN, type Style } from '../../vt/style.ts';
import type { InkColor, Theme } from '../ui/theme.ts';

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

type Part = 'muted' | 'faint' | 'accent' | 'heading' | 'strong' | 'success' | 'danger' | 'warning' | 'selection';

/** The theme as styles of cells. They are yet to pass through its `restyle`. */
export type Look = Record<Part | 'inlineCode' | 'code' | 'codeLabel', Style> & { theme: Theme };

export const lookOf = (theme: Theme): Look => ({
  theme,
  muted: styleOf(theme.muted),
  faint: styleOf(theme.faint),
  accent: styleOf(theme.accent),
  heading: styleOf(theme.accent, undefined, BOLD),
  strong: styleOf(undefined, undefined, BOLD),
  success: styleOf(theme.success),
  danger: styleOf(theme.danger),
  warning: styleOf(theme.warning, undefined, BOLD),
  selection: styleOf(undefined, theme.blends ? theme.fade(theme.accent, 0.6) : theme.selection),
  inlineCode: styleOf(theme.warning, theme.hover),
  code: styleOf(undefined, theme.panel),
  codeLabel: styleOf(theme.muted, theme.panel),
});

/** A row as the host is to show it. */
export function finished({ glyphs, styles }: Cells, { restyle }: Theme): Cells {
  return { glyphs, styles: styles.map(restyle), fill: restyle(PLAIN) };
}
