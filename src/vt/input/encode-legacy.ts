// Keys as xterm sends them, with or without modifyOtherKeys.
import { ALT, CTRL, type InputModes, type KeyEvent, NUM_LOCK, SHIFT } from './events.ts';
import { CONTROL_CODES, KEYPAD_CODES, LETTER_CODES, TILDE_CODES } from './key-codes.ts';
import { asChord, codeOf, heldMods, isCharacter, LOCKS } from './keys.ts';

/** With Ctrl, besides the characters from `@` to `~`, which lose their high bits. */
const CONTROL_ALIASES: Record<string, number> = {
  ...{ ' ': 0x00, 2: 0x00, 3: 0x1b, 4: 0x1c, 5: 0x1d, 6: 0x1e },
  ...{ 7: 0x1f, '/': 0x1f, '-': 0x1f, 8: 0x7f, '?': 0x7f },
};

function controlOf(character: string): string | undefined {
  const code = character >= '@' && character <= '~' ? codeOf(character) & 0x1f : CONTROL_ALIASES[character];
  return code === undefined ? undefined : String.fromCharCode(code);
}

function functionKey({ key, mods }: KeyEvent, modes: InputModes): string {
  const letter = LETTER_CODES.get(key);
  if (letter && mods) return `\x1b[1;${mods + 1}${letter}`;
  if (letter) return (modes.applicationCursor || key.startsWith('F') ? '\x1bO' : '\x1b[') + letter;
  const number = TILDE_CODES.get(key === 'Menu' ? 'F16' : key);
  if (!number) return '';
  return mods ? `\x1b[${number};${mods + 1}~` : `\x1b[${number}~`;
}

/** Level 1 changes only the chords that would otherwise lose a modifier; level 2 changes all that are not text. */
function isOtherKey({ key, mods }: KeyEvent, level: number): boolean {
  if (!level || !mods || (key === 'Tab' && mods === SHIFT)) return false;
  if (level >= 2 || mods & ~(SHIFT | ALT | CTRL)) return true;
  if (isCharacter(key)) return (mods & CTRL) !== 0 && controlOf(key) === undefined;
  return key !== 'BSpace' && mods !== ALT;
}

function withoutAlt({ key, mods, text }: KeyEvent, code: number, modes: InputModes): string {
  if (key === 'Enter' && modes.newline) return '\r\n';
  if (key === 'Tab' && mods & SHIFT) return '\x1b[Z';
  if (key === 'BSpace' && mods & CTRL) return '\b';
  if (!isCharacter(key)) return String.fromCharCode(code);
  return mods & CTRL ? (controlOf(key) ?? key) : (text ?? key);
}

export function encodeLegacyKey(event: KeyEvent, modes: InputModes): string {
  // As in xterm, Num Lock overrides the application keypad: shells turn that on, and bind none of its codes.
  const keypad = modes.applicationKeypad && !(heldMods(event) & ~ALT & (NUM_LOCK | ~LOCKS));
  const keypadLetter = keypad ? KEYPAD_CODES.get(event.key) : undefined;
  const altPrefix = event.mods & ALT ? '\x1b' : '';
  if (keypadLetter) return `${altPrefix}\x1bO${keypadLetter}`;

  const chord = asChord(event);
  const character = isCharacter(chord.key);
  const code = character ? codeOf(chord.key) : CONTROL_CODES.get(chord.key);
  if (code === undefined) return functionKey(chord, modes);
  if (isOtherKey(chord, modes.modifyOtherKeys)) return `\x1b[27;${(heldMods(chord) & ~LOCKS) + 1};${code}~`;
  // Super has no code here, and Cmd+K must not type a k.
  if (character && chord.mods & ~(SHIFT | ALT | CTRL)) return '';
  return altPrefix + withoutAlt(chord, code, modes);
}
