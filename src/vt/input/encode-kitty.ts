// Keys in the kitty keyboard protocol.
import { type KeyEvent, SHIFT } from './events.ts';
import { CONTROL_CODES, KITTY_CODES, LETTER_CODES, MODIFIER_KEYS, TILDE_CODES } from './key-codes.ts';
import { codeOf, heldMods, isCharacter, lowerCase, press, typedText } from './keys.ts';

const DISAMBIGUATE = 1;
const EVENT_TYPES = 2;
const ALTERNATES = 4;
const ALL_KEYS = 8;
const TEXT = 16;

const PHASE_CODES = { repeat: ':2', release: ':3' };

/** Joins parameters, leaving out the empty ones at the end. */
function joined(parts: (string | number)[], separator: string): string {
  return parts.slice(0, parts.findLastIndex((part) => part !== '') + 1).join(separator);
}

function characterCodes(event: KeyEvent, flags: number): string {
  const code = codeOf(event.unshifted ?? lowerCase(event.key));
  if (!(flags & ALTERNATES)) return `${code}`;
  const shifted = heldMods(event) & SHIFT ? codeOf(press(event.key, event.mods).key) : code;
  return joined([code, shifted === code ? '' : shifted, event.base ? codeOf(event.base) : ''], ':');
}

/** The first parameter and the last byte. */
function keyCode(event: KeyEvent, flags: number): [code: string | number, final: string] | undefined {
  const { key } = event;
  if (isCharacter(key)) return [characterCodes(event, flags), 'u'];
  // CSI R would read as a cursor position report.
  if (key === 'F3') return [13, '~'];
  const letter = LETTER_CODES.get(key);
  if (letter) return [1, letter];
  const code = CONTROL_CODES.get(key) ?? KITTY_CODES.get(key);
  if (code) return [code, 'u'];
  const number = TILDE_CODES.get(key);
  return number ? [number, '~'] : undefined;
}

function sequence(event: KeyEvent, flags: number): string {
  const [code, final] = keyCode(event, flags) ?? [];
  if (code === undefined) return '';
  const mods = heldMods(event);
  const phase = event.phase && flags & EVENT_TYPES ? PHASE_CODES[event.phase] : '';
  const modifiers = mods || phase ? `${mods + 1}${phase}` : '';
  const text = flags & TEXT && flags & ALL_KEYS ? Array.from(typedText(event) ?? '', codeOf).join(':') : '';
  return `\x1b[${joined([code === 1 && !modifiers ? '' : code, modifiers, text], ';')}${final}`;
}

/** Undefined where these flags leave the key to the legacy encoding. */
export function encodeKittyKey(event: KeyEvent, flags: number): string | undefined {
  const { key, mods, phase } = event;
  if (phase === 'release' && !(flags & EVENT_TYPES)) return '';
  if (flags & ALL_KEYS) return sequence(event, flags);
  if (MODIFIER_KEYS.has(key)) return '';
  // These stay as they were, so that `reset` can be typed after a program dies with its flags set.
  if (!mods && (key === 'Enter' || key === 'Tab' || key === 'BSpace')) return phase === 'release' ? '' : undefined;
  if (!(flags & DISAMBIGUATE) && !(phase && flags & EVENT_TYPES)) return undefined;
  return typedText(event) ?? sequence(event, flags);
}
