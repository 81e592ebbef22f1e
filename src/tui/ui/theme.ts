import type { ColorDepth } from '../host/features.ts';
import { type Glyphs, glyphsFor } from './glyphs.ts';

/** A colour as Ink takes it: hex, or one of the 16 by name. Undefined is the terminal's own. */
export type InkColor = string | undefined;

export interface Theme {
  /** Secondary text. */
  muted: InkColor;
  /** Lines, and controls that cannot be used. */
  faint: InkColor;
  accent: InkColor;
  danger: InkColor;
  /** Behind the sidebar, the bar and tab rows. */
  panel: InkColor;
  /** Behind what is selected. */
  raised: InkColor;
  ascii: boolean;
  glyphs: Glyphs;
}

export interface ThemeInput {
  appearance: 'system' | 'light' | 'dark';
  colors: ColorDepth;
  ascii: boolean;
  host: { background?: number; foreground?: number };
}

const DARK = { background: 0x16181d, foreground: 0xd7dae0, accent: '#7aa2f7', danger: '#f7768e' };
const LIGHT = { background: 0xfafafa, foreground: 0x24292f, accent: '#2f6fde', danger: '#cf222e' };

const channelsOf = (rgb: number): number[] => [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];

function isLight(rgb: number): boolean {
  const [red = 0, green = 0, blue = 0] = channelsOf(rgb);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 128;
}

/** `share` of the way from one colour to another. */
export function blend(from: number, to: number, share: number): string {
  const target = channelsOf(to);
  const mixed = channelsOf(from).map((value, index) => Math.round(value + ((target[index] as number) - value) * share));
  return `#${Buffer.from(mixed).toString('hex')}`;
}

/** Surfaces are tints of the host's own background, so the interface belongs in any colour scheme. */
export function themeFor({ appearance, colors, ascii, host }: ThemeInput): Theme {
  const common = { ascii, glyphs: glyphsFor(ascii) };
  if (colors === 0 || colors === 16) {
    const named = (name: string): InkColor => (colors === 0 ? undefined : name);
    return {
      ...common,
      muted: undefined,
      faint: named('gray'),
      accent: named('cyan'),
      danger: named('red'),
      panel: undefined,
      raised: undefined,
    };
  }
  const hostIsLight = isLight(host.background ?? DARK.background);
  const light = appearance === 'system' ? hostIsLight : appearance === 'light';
  const base = light ? LIGHT : DARK;
  const { background, foreground, accent, danger } = light === hostIsLight ? { ...base, ...host } : base;
  const tint = (share: number): string => blend(background, foreground, share);
  return { ...common, muted: tint(0.62), faint: tint(0.28), accent, danger, panel: tint(0.05), raised: tint(0.13) };
}
