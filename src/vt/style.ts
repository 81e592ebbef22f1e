/** 0 is the default colour. Otherwise a mode, and a palette index or 0xRRGGBB below it. */
export type Color = number;

export const COLOR_16 = 0x1000000;
export const COLOR_256 = 0x2000000;
export const COLOR_RGB = 0x3000000;
export const COLOR_MODE = 0x3000000;

export const BOLD = 1;
export const DIM = 2;
export const ITALIC = 4;
export const BLINK = 8;
export const INVERSE = 16;
export const INVISIBLE = 32;
export const STRIKE = 64;
export const OVERLINE = 128;

export interface Style {
  readonly fg: Color;
  readonly bg: Color;
  readonly flags: number;
  /** 0 none, 1 single, 2 double, 3 curly, 4 dotted, 5 dashed. */
  readonly underline: number;
  readonly underlineColor: Color;
  /** What follows `8;` in an OSC 8 sequence, or empty. */
  readonly link: string;
}

export const PLAIN: Style = { fg: 0, bg: 0, flags: 0, underline: 0, underlineColor: 0, link: '' };

/** Each flag, with the SGR codes that set and clear it. */
const FLAG_CODES = [
  [BOLD, 1, 22],
  [DIM, 2, 22],
  [ITALIC, 3, 23],
  [BLINK, 5, 25],
  [INVERSE, 7, 27],
  [INVISIBLE, 8, 28],
  [STRIKE, 9, 29],
  [OVERLINE, 53, 55],
] as const;

/** Equal but for their links. */
export function sameLook(a: Style, b: Style): boolean {
  return (
    a.fg === b.fg &&
    a.bg === b.bg &&
    a.flags === b.flags &&
    a.underline === b.underline &&
    a.underlineColor === b.underlineColor
  );
}

export const sameStyle = (a: Style, b: Style): boolean => a === b || (sameLook(a, b) && a.link === b.link);

/** The SGR parameters for a colour. `base` is 30 for text, 40 for the background and 50 for the underline. */
export function colorParams(color: Color, base: 30 | 40 | 50): string {
  const mode = color & COLOR_MODE;
  const index = color & 0xff;
  if (mode === 0) return `${base + 9}`;
  if (mode === COLOR_16) return `${index < 8 ? base + index : base + 52 + index}`;
  // Terminals that lack underline colours skip the form with colons, and misread the other.
  const separator = base === 50 ? ':' : ';';
  if (mode === COLOR_256) return [base + 8, 5, index].join(separator);
  return [base + 8, base === 50 ? '2:' : 2, (color >> 16) & 0xff, (color >> 8) & 0xff, index].join(separator);
}

/** The sequence that gives this look, whatever came before. */
export function sgrOf(style: Style): string {
  let params = '';
  if (style.flags) for (const [flag, code] of FLAG_CODES) if (style.flags & flag) params += `;${code}`;
  if (style.underline) params += style.underline === 1 ? ';4' : `;4:${style.underline}`;
  if (style.fg) params += `;${colorParams(style.fg, 30)}`;
  if (style.bg) params += `;${colorParams(style.bg, 40)}`;
  if (style.underlineColor) params += `;${colorParams(style.underlineColor, 50)}`;
  return params ? `\x1b[0${params}m` : '\x1b[m';
}

/** The same change as tmux's `capture-pane -e` spells it, since scripts look for that: attributes, then each colour alone. */
export function stepwiseSgr(from: Style, to: Style): string {
  const resets = (from.flags & ~to.flags) !== 0 || (from.underline !== 0 && from.underline !== to.underline);
  const base = resets ? PLAIN : from;
  const added = FLAG_CODES.filter(([flag]) => to.flags & ~base.flags & flag).map(([, code]) => `${code}`);
  if (to.underline !== base.underline) added.push(to.underline === 1 ? '4' : `4:${to.underline}`);
  added.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
  const steps = [
    (resets ? ['0', ...added] : added).join(';'),
    to.fg !== base.fg && colorParams(to.fg, 30),
    to.bg !== base.bg && colorParams(to.bg, 40),
    to.underlineColor !== base.underlineColor && colorParams(to.underlineColor, 50),
  ];
  return steps.map((params) => (params ? `\x1b[${params}m` : '')).join('');
}

export const linkSequence = (link: string): string => `\x1b]8;${link || ';'}\x07`;

/** What to write to get from one style to another. */
export function styleChange(from: Style, to: Style): string {
  return (sameLook(from, to) ? '' : sgrOf(to)) + (from.link === to.link ? '' : linkSequence(to.link));
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

const COLOR_FIELDS = { 3: 'fg', 4: 'bg', 5: 'underlineColor' } as const;

/** The style after an SGR sequence with these parameters. */
export function applySgr(before: Style, params: string): Style {
  let style: Mutable<Style> = { ...before };
  const parts = params.split(';');
  for (let part = parts.shift(); part !== undefined; part = parts.shift()) {
    const [first, ...subParams] = part.split(':').filter((value, index) => value || index === 0);
    const code = Number(first);
    const field = COLOR_FIELDS[Math.floor(code / 10) as 3 | 4 | 5];
    if (code === 0) style = { ...PLAIN, link: before.link };
    else if (code === 4) style.underline = Number(subParams[0] ?? 1);
    else if (code === 24) style.underline = 0;
    else if (field && code % 10 === 8) style[field] = takeColor(subParams.length ? subParams : parts);
    else if (field && code % 10 === 9) style[field] = 0;
    else if (field && code < 50) style[field] = COLOR_16 | (code % 10);
    else if (code >= 90 && code < 108) style[code < 100 ? 'fg' : 'bg'] = COLOR_16 | 8 | (code % 10);
    else style.flags = applyFlagCode(style.flags, code);
  }
  return style;
}

function applyFlagCode(before: number, code: number): number {
  let flags = before;
  for (const [flag, set, clear] of FLAG_CODES) {
    if (code === set) flags |= flag;
    if (code === clear) flags &= ~flag;
  }
  return flags;
}

function takeColor(values: string[]): Color {
  const take = (): number => Number(values.shift()) & 0xff;
  return take() === 5 ? COLOR_256 | take() : COLOR_RGB | (take() << 16) | (take() << 8) | take();
}

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
export const BASIC_COLORS = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

/** 0xRRGGBB in xterm's 256-colour palette. */
export function rgbOfIndex(index: number): number {
  if (index < 16) return BASIC_COLORS[index] as number;
  if (index >= 232) return (8 + (index - 232) * 10) * 0x010101;
  const level = (divisor: number): number => CUBE_LEVELS[Math.floor((index - 16) / divisor) % 6] as number;
  return (level(36) << 16) | (level(6) << 8) | level(1);
}
