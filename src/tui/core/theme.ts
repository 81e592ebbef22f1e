import { COLOR_16, COLOR_RGB, DIM, INVERSE, PLAIN, type Style } from '../../vt/style.ts';
import { type Glyphs, glyphsFor } from './glyphs.ts';
import type { ColorDepth } from './host/features.ts';

/** A colour as Ink takes it: hex, or one of the 16 by name. Undefined is the terminal's own. */
export type InkColor = string | undefined;

export type SyntaxKind = 'keyword' | 'string' | 'constant' | 'comment' | 'function' | 'type';

export interface Theme {
  /** Secondary text. */
  muted: InkColor;
  /** Lines, and controls that cannot be used. */
  faint: InkColor;
  accent: InkColor;
  /** Text on a background of the accent or a state colour. */
  onAccent: InkColor;
  success: InkColor;
  warning: InkColor;
  danger: InkColor;
  /** Behind the sidebar, the bar and tab rows. */
  panel: InkColor;
  /** Behind what the pointer is over. */
  hover: InkColor;
  /** Behind a button, the selected tab, and a selection that does not have the keys. */
  raised: InkColor;
  /** Behind the selected row of a list. Where colours are too few, it shows as reverse video. */
  selection: InkColor;
  /** The same for the sidebar, whose colour is a setting. */
  sidebarSelection: InkColor;
  /** For code. Undefined with too few colours to tell syntax from what was added or removed. */
  syntax?: Record<SyntaxKind, InkColor>;
  /** There are colours enough for tints and fades. Without them, `panel`, `hover` and `raised` are undefined. */
  blends: boolean;
  isLight: boolean;
  ascii: boolean;
  glyphs: Glyphs;
  /** A colour (default: the text's) `share` of the way to a background (default: the terminal's). */
  fade(color: InkColor, share: number, background?: InkColor): InkColor;
  /** How a cell looks behind a large popup. */
  recede(style: Style): Style;
  /** The last word on each style that Ink draws. */
  restyle(style: Style): Style;
}

export interface ThemeInput {
  appearance: 'system' | 'light' | 'dark';
  colors: ColorDepth;
  ascii: boolean;
  host: { background?: number; foreground?: number };
  /** Hex colours from the settings. */
  accent?: string;
  sidebarSelection?: string;
}

const DARK = {
  background: 0x16181d,
  foreground: 0xd7dae0,
  states: { accent: '#7aa2f7', success: '#73c991', warning: '#e0af68', danger: '#f7768e' },
  syntax: { keyword: '#c39ef7', string: '#9ece8a', constant: '#f2b27a', function: '#82aaff', type: '#5fc9d8' },
};
const LIGHT = {
  background: 0xfafafa,
  foreground: 0x24292f,
  states: { accent: '#2563d0', success: '#1a7f37', warning: '#9a6700', danger: '#cf222e' },
  syntax: { keyword: '#8239c4', string: '#22682f', constant: '#a04a00', function: '#1f55b8', type: '#0a6c7a' },
};
/** Secondary text is dimmed only as far as leaves it this contrast, on schemes that have little to spare. */
const MIN_MUTED_CONTRAST = 4;

const channelsOf = (rgb: number): number[] => [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];
const rgbOf = (color: InkColor): number | undefined =>
  color?.startsWith('#') ? Number.parseInt(color.slice(1), 16) : undefined;

function luminance(rgb: number): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(rgb).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** As WCAG defines it: from 1 to 21. */
export function contrast(a: number, b: number): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

const isLight = (rgb: number): boolean => contrast(rgb, 0) > contrast(rgb, 0xffffff);

/** `share` of the way from one colour to another. */
function blend(from: number, to: number, share: number): string {
  const target = channelsOf(to);
  const mixed = channelsOf(from).map((value, index) => Math.round(value + ((target[index] as number) - value) * share));
  return `#${Buffer.from(mixed).toString('hex')}`;
}

/** With 16 colours or none, bright black stands for dim text, and as a background for reverse video. */
const STAND_IN = { name: 'gray', color: COLOR_16 | 8 };
const DIMMED: Style = { ...PLAIN, flags: DIM };

function basicTheme(hasColor: boolean, light: boolean): Omit<Theme, 'ascii' | 'glyphs' | 'isLight'> {
  const restyle = (style: Style): Style => {
    if (style.bg === STAND_IN.color) return { ...style, fg: 0, bg: 0, flags: style.flags | INVERSE };
    if (!hasColor && style.bg) return { ...style, fg: 0, bg: 0, flags: style.flags | INVERSE };
    if (style.fg === STAND_IN.color) return { ...style, fg: 0, flags: style.flags | DIM };
    return hasColor ? style : { ...style, fg: 0 };
  };
  return {
    muted: STAND_IN.name,
    faint: STAND_IN.name,
    accent: light ? 'blue' : 'cyan',
    onAccent: light ? 'whiteBright' : 'black',
    success: 'green',
    warning: light ? 'magenta' : 'yellow',
    danger: 'red',
    panel: undefined,
    hover: undefined,
    raised: undefined,
    selection: STAND_IN.name,
    sidebarSelection: STAND_IN.name,
    blends: false,
    fade: (color) => color,
    recede: () => DIMMED,
    restyle,
  };
}

/** Surfaces are tints of the host's own background, so the interface belongs in any colour scheme. */
export function themeFor(input: ThemeInput): Theme {
  const { appearance, colors, ascii, host } = input;
  const hostIsLight = host.background === undefined ? appearance === 'light' : isLight(host.background);
  const light = appearance === 'system' ? hostIsLight : appearance === 'light';
  const common = { ascii, glyphs: glyphsFor(ascii), isLight: light };
  if (colors === 0 || colors === 16) return { ...common, ...basicTheme(colors === 16, hostIsLight) };

  const base = light ? LIGHT : DARK;
  const { background, foreground } = light === hostIsLight ? { ...base, ...host } : base;
  const tint = (share: number): string => blend(background, foreground, share);
  const accent = input.accent ?? base.states.accent;
  const accentRgb = rgbOf(accent) as number;
  const isReadable = (color: string): boolean => contrast(rgbOf(color) as number, background) >= MIN_MUTED_CONTRAST;
  // The 256 have no dark or pale shades of a hue, only greys.
  const selection = colors === 256 ? tint(0.16) : blend(background, accentRgb, light ? 0.16 : 0.22);
  // A theme that is not the host's cannot leave anything to the host's colours.
  const paintOver = (style: Style): Style => ({
    ...style,
    fg: style.fg || COLOR_RGB | foreground,
    bg: style.bg || COLOR_RGB | background,
  });
  const restyle = light === hostIsLight ? (style: Style): Style => style : paintOver;
  const cellColor = (share: number): number => COLOR_RGB | (rgbOf(tint(share)) as number);
  // Not by the dim attribute, which some terminals draw darker, and so stronger on a light background.
  const receded = restyle({ ...PLAIN, fg: cellColor(0.32) });
  const recededFill = { ...receded, bg: cellColor(0.04) };
  const muted = [0.62, 0.75, 0.88].map(tint).find(isReadable) ?? tint(0.88);
  return {
    ...common,
    ...base.states,
    accent,
    onAccent: isLight(accentRgb) ? '#101216' : '#ffffff',
    muted,
    syntax: { ...base.syntax, comment: muted },
    faint: tint(0.3),
    panel: tint(0.05),
    hover: tint(0.09),
    raised: tint(0.13),
    selection,
    sidebarSelection: input.sidebarSelection ?? selection,
    blends: true,
    fade: (color, share, toward) => blend(rgbOf(color) ?? foreground, rgbOf(toward) ?? background, share),
    recede: ({ bg, flags }) => (bg || flags & INVERSE ? recededFill : receded),
    restyle,
  };
}
