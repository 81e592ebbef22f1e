import { ALT, CTRL, type KeyEvent, SHIFT, SUPER } from './events.ts';
import { CONTROL_CODES, KEYPAD_CODES, KITTY_CODES, LETTER_CODES, TILDE_CODES } from './key-codes.ts';
import { asChord, characterOf, isCharacter, lowerCase, press, pressOfCharacter } from './keys.ts';

type Names = ReadonlyMap<string, KeyEvent>;

function names(keys: string[], aliases: Record<string, KeyEvent>): Names {
  return new Map([...keys.map((key) => [key.toLowerCase(), press(key)] as const), ...Object.entries(aliases)]);
}

const F1_TO_F12 = /^F(?:\d|1[0-2])$/;
const LEGACY_KEYS = [CONTROL_CODES, LETTER_CODES, TILDE_CODES, KEYPAD_CODES].flatMap((table) => [...table.keys()]);

const SHARED_ALIASES = {
  space: press(' '),
  btab: press('Tab', SHIFT),
  insert: press('IC'),
  delete: press('DC'),
  pageup: press('PPage'),
  pgup: press('PPage'),
  pagedown: press('NPage'),
  pgdn: press('NPage'),
};

// Only tmux's own names: `send-keys pause` and `send-keys menu` must type those words.
const TMUX_NAMES = names(
  LEGACY_KEYS.filter((key) => F1_TO_F12.test(key) || !/^(?:F\d|KP(?:Begin|=|,))/.test(key)),
  SHARED_ALIASES,
);

const CHORD_NAMES = names([...LEGACY_KEYS, ...KITTY_CODES.keys()], {
  ...SHARED_ALIASES,
  return: press('Enter'),
  esc: press('Escape'),
  backtab: press('Tab', SHIFT),
  backspace: press('BSpace'),
  del: press('DC'),
  ins: press('IC'),
  arrowup: press('Up'),
  arrowdown: press('Down'),
  arrowleft: press('Left'),
  arrowright: press('Right'),
  plus: press('+'),
  minus: press('-'),
  sigint: press('c', CTRL),
  eof: press('d', CTRL),
  sigtstp: press('z', CTRL),
  sigquit: press('\\', CTRL),
});

const HYPER = 16;
const META = 32;

/** In the order that names show them. */
const TMUX_MODIFIERS = new Map([
  ['C', CTRL],
  ['M', ALT],
  ['S', SHIFT],
  ['Super', SUPER],
  ['Hyper', HYPER],
  ['Meta', META],
]);
const TMUX_MODIFIER_BITS = new Map(Array.from(TMUX_MODIFIERS, ([name, bit]) => [name.toLowerCase(), bit]));

// tmux lacks the long ones, so they count only as spelled here: `send-keys meta-a` types text.
const TMUX_PREFIX = /^([CMScms]|Super|Hyper|Meta)-(?=.)/s;

const CHORD_MODIFIER_BITS = new Map([
  ...['ctrl', 'control', 'c'].map((name) => [name, CTRL] as const),
  ...['alt', 'meta', 'option', 'opt', 'm'].map((name) => [name, ALT] as const),
  ...['shift', 's'].map((name) => [name, SHIFT] as const),
  ...['super', 'cmd', 'command'].map((name) => [name, SUPER] as const),
]);

/** Chords that a legacy terminal sends as one byte, under the name that byte has. */
const SAME_CONTROL: Record<string, string> = { '@': ' ', 2: ' ', 6: '^', '/': '_', '-': '_' };

/** Splits leading modifiers from the key's own name. */
function splitModifiers(name: string, prefix: RegExp, bits: ReadonlyMap<string, number>): [number, string] {
  let mods = 0;
  let rest = name;
  for (;;) {
    const [matched, word] = prefix.exec(rest) ?? [];
    const bit = bits.get(word?.toLowerCase() ?? '');
    if (!matched || !bit) return [mods, rest];
    mods |= bit;
    rest = rest.slice(matched.length);
  }
}

function lookUp(name: string, mods: number, known: Names): KeyEvent | undefined {
  // People write C-C for Ctrl+c; Shift has to be spelled out.
  if (isCharacter(name)) return pressOfCharacter(mods & (CTRL | SHIFT) ? lowerCase(name) : name, mods);
  const named = known.get(name.toLowerCase());
  return named && press(named.key, named.mods | mods);
}

/** A key as tmux's `send-keys` and `bind-key` name it. Undefined means that the word is literal text. */
export function parseTmuxKey(name: string): KeyEvent | undefined {
  const numbered = /^0x[\da-fA-F]+$/.test(name) && characterOf(name);
  if (numbered) return pressOfCharacter(numbered);
  const caret = name.length > 1 && name.startsWith('^');
  const [mods, rest] = splitModifiers(caret ? name.slice(1) : name, TMUX_PREFIX, TMUX_MODIFIER_BITS);
  return lookUp(rest, caret ? mods | CTRL : mods, TMUX_NAMES);
}

/** A key as `surface.send_key` names it: `enter`, `ctrl+c`, `shift-tab`, `sigint`, `arrow_up`. */
export function parseKeyChord(name: string): KeyEvent | undefined {
  const [mods, rest] = splitModifiers(name, /^([a-z]+)[+-](?=.)/is, CHORD_MODIFIER_BITS);
  const key = isCharacter(rest) ? rest : rest.replace(/(?<=[a-z]{2})[_-](?=[a-z])/gi, '');
  // Names are in any case, so Alt+B is alt+b.
  return lookUp(mods && isCharacter(key) ? lowerCase(key) : key, mods, CHORD_NAMES);
}

/** The name that a chord is bound and shown by, however the host encoded it: `C-b`, `%`, `S-Tab`, `M-1`, `Space`. */
export function formatKey(event: KeyEvent): string {
  let { key, mods } = asChord(event);
  if (mods & CTRL && isCharacter(key)) {
    if (key === '[') [key, mods] = ['Escape', mods & ~CTRL];
    else if (key !== lowerCase(key)) [key, mods] = [lowerCase(key), mods | SHIFT];
    else key = SAME_CONTROL[key] ?? key;
  }
  let prefix = '';
  if (mods) for (const [name, bit] of TMUX_MODIFIERS) if (mods & bit) prefix += `${name}-`;
  return prefix + (key === ' ' ? 'Space' : key);
}
