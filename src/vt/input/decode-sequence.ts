// What a complete CSI or SS3 sequence from the host means.
import { CAPS_LOCK, CTRL, type HostEvent, type KeyEvent, SHIFT } from './events.ts';
import { inverted, KEYPAD_CODES, KITTY_CODES, LETTER_CODES, TILDE_CODES } from './key-codes.ts';
import { characterOf, isCharacter, LOCKS, lowerCase, press, pressOfCharacter, upperCase } from './keys.ts';
import { decodeMouse } from './mouse.ts';

const LETTER_KEYS = inverted(LETTER_CODES);
const KEYPAD_KEYS = inverted(KEYPAD_CODES);
const KITTY_KEYS = inverted(KITTY_CODES);
const TILDE_KEYS = new Map([
  ...inverted(TILDE_CODES),
  // The Linux console, screen and rxvt number some keys that xterm gives a letter.
  [1, 'Home'],
  [4, 'End'],
  [7, 'Home'],
  [8, 'End'],
  [11, 'F1'],
  [12, 'F2'],
  [13, 'F3'],
  [14, 'F4'],
  [57427, 'KPBegin'],
]);

/** rxvt puts the modifiers in the last byte. */
const TILDE_MODS: Record<string, number> = { '~': 0, $: SHIFT, '^': CTRL, '@': CTRL | SHIFT };

const REPLY = /^(?:[?>][\d;]*c|\??\d+;\d+\$y|\?\d*u|\?[\d;]+[nS]|[468];\d+;\d+t|>4(?:;\d*)?m)$/;
const SGR_MOUSE = /^<(\d{1,3});(-?\d{1,6});(-?\d{1,6})([Mm])$/;
const KEY_PARAMETERS = /^[\d:;]*$/;

function printableOf(parameter: string | undefined): string | undefined {
  const character = characterOf(parameter);
  return character && character >= ' ' && character !== '\x7f' ? character : undefined;
}

/** Builds a key with the `modifiers:phase` parameter applied. */
function modified(parameter: string, build: (mods: number, locks: number) => KeyEvent): KeyEvent | undefined {
  const [modifiers, phase] = parameter.split(':');
  const bits = Math.max(0, Number(modifiers) - 1);
  if (bits > 0xff || Number(phase) > 3) return undefined;
  const locks = bits & LOCKS;
  const event = build(bits & ~LOCKS, locks);
  if (locks) event.spentMods = (event.spentMods ?? 0) | locks;
  if (phase === '2') event.phase = 'repeat';
  if (phase === '3') event.phase = 'release';
  return event;
}

function namedKey(name: string | undefined, parameter: string, extraMods = 0): KeyEvent | undefined {
  return name ? modified(parameter, (mods) => press(name, mods | extraMods)) : undefined;
}

function controlKey(character: string, mods: number): KeyEvent {
  // Some terminals report a modified Backspace as BS.
  return character === '\b' ? press('BSpace', mods) : pressOfCharacter(character, mods);
}

/** `CSI 27 ; modifiers ; code ~`, where the code already has Shift applied. */
function otherKey(parameter: string, code: string | undefined): KeyEvent | undefined {
  const character = characterOf(code);
  if (!character) return undefined;
  return modified(parameter, (mods) => {
    if (!printableOf(code)) return controlKey(character, mods);
    // A capital with Ctrl and no Shift comes from Caps Lock, which must not turn the prefix into another chord.
    return press(mods & CTRL ? lowerCase(character) : character, mods, upperCase(character));
  });
}

/** `CSI code : shifted : base ; modifiers : phase ; text u` */
function kittyKey(codes: string, parameter: string, textCodes: string): KeyEvent | undefined {
  const [code, shiftedCode, baseCode] = codes.split(':');
  const name = KITTY_KEYS.get(Number(code));
  if (name) return namedKey(name, parameter);
  const text = textCodes.split(':').map(printableOf).join('');
  // Text with no key, as from an input method, has the code 0.
  const character = code === '0' ? [...text][0] : characterOf(code);
  if (!character) return undefined;
  if (code !== '0' && !printableOf(code)) return modified(parameter, (mods) => controlKey(character, mods));

  return modified(parameter, (mods, locks) => {
    const event = press(character, mods, printableOf(shiftedCode));
    if (!(mods & ~SHIFT)) {
      if (isCharacter(text)) event.key = text;
      else if (text) event.text = text;
      else if (locks & CAPS_LOCK) event.key = upperCase(event.key);
      if (event.key !== character) event.unshifted = character;
    }
    const base = printableOf(baseCode);
    if (base) event.base = base;
    return event;
  });
}

function csiKey(parameters: string, final: string): KeyEvent | undefined {
  const [first = '', modifiers = '', third] = parameters.split(';');
  if (final === 'u') return kittyKey(first, modifiers, third ?? '');
  if (final === '~' && first === '27') return otherKey(modifiers, third);
  if (third) return undefined;
  if (final in TILDE_MODS) return namedKey(TILDE_KEYS.get(Number(first)), modifiers, TILDE_MODS[final]);
  if (first !== '' && first !== '1') return undefined;
  if (final === 'Z') return namedKey('Tab', modifiers, SHIFT);
  return namedKey(LETTER_KEYS.get(final), modifiers) ?? rxvtArrow(parameters + final, SHIFT);
}

function rxvtArrow(body: string, mods: number): KeyEvent | undefined {
  return /^[a-d]$/.test(body) ? namedKey(LETTER_KEYS.get(body.toUpperCase()), '', mods) : undefined;
}

/** `body` is what follows `ESC [`. */
export function decodeCsi(body: string): HostEvent | undefined {
  if (body === 'I' || body === 'O') return { type: 'focus', focused: body === 'I' };
  const mouse = SGR_MOUSE.exec(body);
  if (mouse) return decodeMouse(Number(mouse[1]), Number(mouse[2]), Number(mouse[3]), mouse[4] === 'm');
  if (REPLY.test(body)) return { type: 'reply', sequence: `\x1b[${body}` };
  // The Linux console's first five function keys.
  if (/^\[[A-E]$/.test(body)) return press(`F${body.charCodeAt(1) - 0x40}`);
  const parameters = body.slice(0, -1);
  return KEY_PARAMETERS.test(parameters) ? csiKey(parameters, body.slice(-1)) : undefined;
}

/** `body` is what follows `ESC O`: a letter, which old terminals put a modifier before. */
export function decodeSs3(body: string): KeyEvent | undefined {
  const final = body.slice(-1);
  const modifiers = body.slice(body.indexOf(';') + 1, -1);
  return namedKey(LETTER_KEYS.get(final) ?? KEYPAD_KEYS.get(final), modifiers) ?? rxvtArrow(body, CTRL);
}
