import { ALT, CAPS_LOCK, CTRL, type KeyEvent, NUM_LOCK, SHIFT } from './events.ts';

export const LOCKS = CAPS_LOCK | NUM_LOCK;

const US_UNSHIFTED = "`1234567890-=[]\\;',./";
const US_SHIFTED = '~!@#$%^&*()_+{}|:"<>?';

/** Whether a key is one character, and not a name. */
export function isCharacter(key: string): boolean {
  return key.length === 1 || (key.length === 2 && (key.codePointAt(0) ?? 0) > 0xffff);
}

export function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

/** The character that a number in text stands for, if it is a Unicode scalar value. */
export function characterOf(number: string | undefined): string | undefined {
  const code = Number(number || Number.NaN);
  const valid = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid ? String.fromCodePoint(code) : undefined;
}

export function upperCase(character: string): string {
  const upper = character.toUpperCase();
  // ß has no capital of one character.
  return isCharacter(upper) ? upper : character;
}

export function lowerCase(character: string): string {
  const lower = character.toLowerCase();
  return isCharacter(lower) ? lower : character;
}

/** What Shift makes of a character when nobody says: its capital, or the symbol above it on a US keyboard. */
function shiftedCharacter(character: string): string {
  return US_SHIFTED[US_UNSHIFTED.indexOf(character)] ?? upperCase(character);
}

/** A press of a key. Shift goes into a character, as `shifted` if that is given. */
export function press(key: string, mods = 0, shifted?: string): KeyEvent {
  if (!(mods & SHIFT) || key === ' ' || !isCharacter(key)) return { type: 'key', key, mods };
  const event: KeyEvent = { type: 'key', key: shifted ?? shiftedCharacter(key), mods: mods & ~SHIFT, spentMods: SHIFT };
  if (event.key !== key) event.unshifted = key;
  return event;
}

/** The key that a legacy terminal means by one character, which may be a control. */
export function pressOfCharacter(character: string, mods = 0): KeyEvent {
  const code = character.charCodeAt(0);
  if (code === 0x7f) return press('BSpace', mods);
  if (code >= 0x20) return press(character, mods);
  if (code === 0x0d) return press('Enter', mods);
  if (code === 0x09) return press('Tab', mods);
  if (code === 0x1b) return press('Escape', mods);
  return press(code === 0 ? ' ' : String.fromCharCode(code + 0x40).toLowerCase(), mods | CTRL);
}

export function withAlt(event: KeyEvent): KeyEvent {
  return { ...event, mods: event.mods | ALT };
}

/** The key of the main keyboard that does the same as a keypad key. Any other key is itself. */
function onMainKeyboard({ key, mods }: KeyEvent): KeyEvent {
  if (!key.startsWith('KP') || key === 'KPBegin') return press(key, mods);
  const twin = key.slice(2);
  // Shift does not make a % of the keypad's 5.
  return press(twin, mods, twin);
}

/** Every modifier that was down. A legacy terminal tells of Shift only by sending a capital. */
export function heldMods({ key, mods, spentMods }: KeyEvent): number {
  return mods | (spentMods ?? (isCharacter(key) && key !== lowerCase(key) ? SHIFT : 0));
}

/** The event as chords see it: keypad keys as their twins, and Ctrl with a letter of another script as the Latin one. */
export function asChord(event: KeyEvent): KeyEvent {
  const { key, mods, base } = event;
  if (!base || !(mods & CTRL) || codeOf(key) < 0x80) return { ...event, ...onMainKeyboard(event) };
  return press(base, mods | (heldMods(event) & SHIFT));
}

/** The text that a key types, if it types any. */
export function typedText(event: KeyEvent): string | undefined {
  if (event.mods & ~SHIFT || event.phase === 'release') return undefined;
  const { key } = onMainKeyboard(event);
  return event.text ?? (isCharacter(key) ? key : undefined);
}
