import {
  BLINK,
  BOLD,
  COLOR_MODE,
  COLOR_RGB,
  type Color,
  DIM,
  INVERSE,
  INVISIBLE,
  ITALIC,
  OVERLINE,
  STRIKE,
  type Style,
} from '../style.ts';
import { type Attrs, COLOR_BITS, type ExtendedAttrs, HAS_EXTENDED } from './internals.ts';

const UNDERLINED = 0x10000000;
const UNDERLINE_SHIFT = 26;

/** Our flag, and xterm's bit for it in the foreground word. */
const FG_FLAGS = [
  [INVERSE, 0x4000000],
  [BOLD, 0x8000000],
  [BLINK, 0x20000000],
  [INVISIBLE, 0x40000000],
  [STRIKE, 0x80000000],
] as const;

const BG_FLAGS = [
  [ITALIC, 0x4000000],
  [DIM, 0x8000000],
  [OVERLINE, 0x40000000],
] as const;

/** xterm leaves the high bytes of an earlier true colour under a palette index. */
function colorOf(word: number): Color {
  const mode = word & COLOR_MODE;
  return mode === COLOR_RGB ? word & COLOR_BITS : mode && mode | (word & 0xff);
}

export function styleOf(fg: number, bg: number, extendedAttrs: ExtendedAttrs | undefined): Style {
  const extended = bg & HAS_EXTENDED ? extendedAttrs : undefined;
  let flags = 0;
  for (const [flag, bit] of FG_FLAGS) if (fg & bit) flags |= flag;
  for (const [flag, bit] of BG_FLAGS) if (bg & bit) flags |= flag;
  const ext = extended?._ext ?? 0;
  const underline = fg & UNDERLINED ? (ext >> UNDERLINE_SHIFT) & 7 || 1 : 0;
  const underlineColor = underline && colorOf(ext);
  return { fg: colorOf(fg), bg: colorOf(bg), flags, underline, underlineColor, link: extended?._urlId || '' };
}

/** `template` is any of xterm's extended attributes, since their class is not exported. */
export function attrsOf(style: Style, template: ExtendedAttrs): Attrs {
  let { fg, bg } = style;
  for (const [flag, bit] of FG_FLAGS) if (style.flags & flag) fg |= bit;
  for (const [flag, bit] of BG_FLAGS) if (style.flags & flag) bg |= bit;
  if (!style.underline && !style.link) return { fg, bg, extended: template };
  const extended = template.clone();
  extended._ext = (style.underline << UNDERLINE_SHIFT) | style.underlineColor;
  extended._urlId = style.link || 0;
  return { fg: style.underline ? fg | UNDERLINED : fg, bg: bg | HAS_EXTENDED, extended };
}

/** xterm stores SGR 59 (the default underline colour) as -1, which it then cannot tell from white. */
export function fixDefaultUnderlineColor(sample: ExtendedAttrs): void {
  Object.defineProperty(Object.getPrototypeOf(sample), 'underlineColor', {
    set(this: ExtendedAttrs, color: number): void {
      this._ext = (this._ext & ~COLOR_BITS) | (color === -1 ? 0 : color & COLOR_BITS);
    },
  });
}
