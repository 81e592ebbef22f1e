import type { Size } from '../../../base/geometry.ts';

/** The number of colours, where 0 means none. */
export type ColorDepth = 0 | 16 | 256 | 'true';

/** What the host terminal can show. */
export interface HostFeatures {
  colors: ColorDepth;
  /** Curly, dotted and coloured underlines. */
  styledUnderlines: boolean;
  links: boolean;
  /** The locale is UTF-8. */
  unicode: boolean;
  /** NO_COLOR is set. It applies to our own interface; programs decide for themselves. */
  plainInterface: boolean;
}

/** What the host has answered about images. */
export interface HostGraphics {
  kitty?: boolean;
  sixel?: boolean;
  sixelColors?: number;
  /** In pixels. */
  cell?: Size;
}

const MODERN = /kitty|ghostty|wezterm|foot|alacritty|contour|iterm|vscode|programa|rio|mintty|konsole|vte/i;
const BASIC = /^(linux|vt\d+|ansi|cons\d+|dumb|screen$|xterm-(16)?color$)/;

function colorDepth({ TERM = '', COLORTERM = '' }: NodeJS.ProcessEnv, isModern: boolean): ColorDepth {
  if (/^(vt\d+|dumb)|-(m|mono)$/.test(TERM)) return 0;
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || TERM.endsWith('-direct') || isModern) return 'true';
  return BASIC.test(TERM) ? 16 : TERM.includes('256') || TERM.startsWith('xterm') ? 256 : 16;
}

export function featuresOf(env: NodeJS.ProcessEnv): HostFeatures {
  const isModern =
    MODERN.test(`${env.TERM} ${env.TERM_PROGRAM}`) || Number(env.VTE_VERSION) >= 5200 || !!env.WT_SESSION;
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || '';
  return {
    colors: colorDepth(env, isModern),
    styledUnderlines: isModern,
    // Other terminals skip a sequence that they do not know; these print it.
    links: !BASIC.test(env.TERM ?? ''),
    unicode: /utf-?8/i.test(locale),
    plainInterface: !!env.NO_COLOR,
  };
}

/** What to add once the terminal has given its name, which SSH does not strip as it does variables. */
export function featuresOfName(name: string): Partial<HostFeatures> {
  if (MODERN.test(name) || name.startsWith('tmux') || name.startsWith('xterm.js'))
    return { colors: 'true', styledUnderlines: true };
  return name.startsWith('XTerm') ? { colors: 'true' } : {};
}
