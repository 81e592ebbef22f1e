import { ALT, CTRL, type InputModes, type MouseEvent, SHIFT } from './events.ts';

/** In pixels. */
export interface CellSize {
  width: number;
  height: number;
}

const BUTTON_CODES: Record<MouseEvent['button'], number> = {
  left: 0,
  middle: 1,
  right: 2,
  none: 3,
  wheelUp: 64,
  wheelDown: 65,
  wheelLeft: 66,
  wheelRight: 67,
  back: 128,
  forward: 129,
};
const BUTTONS = Object.keys(BUTTON_CODES) as MouseEvent['button'][];

const MODS = SHIFT | ALT | CTRL;
const MODS_OFFSET = 2;
const MOTION = 32;

/** The older encodings send each number as a character, this far past NUL. */
export const CHARACTER_OFFSET = 32;

/** The event for a report's three numbers, with `column` and `row` from 1. */
export function decodeMouse(code: number, column: number, row: number, released: boolean): MouseEvent | undefined {
  const buttonCode = code & ~(MOTION | (MODS << MODS_OFFSET));
  const button = BUTTONS.find((name) => BUTTON_CODES[name] === buttonCode);
  if (!button) return undefined;
  const click = released || button === 'none' ? 'release' : 'press';
  return {
    type: 'mouse',
    action: code & MOTION ? 'move' : click,
    button,
    // A drag past the window's edge is reported at 0 or less by some terminals.
    x: Math.max(0, column - 1),
    y: Math.max(0, row - 1),
    mods: (code >> MODS_OFFSET) & MODS,
  };
}

function isWanted({ action, button }: MouseEvent, mode: number): boolean {
  if (mode === 0) return false;
  if (mode === 9) return action === 'press' && BUTTON_CODES[button] < BUTTON_CODES.none;
  if (action === 'move') return mode === 1003 || (mode === 1002 && button !== 'none');
  return action === 'press' || !button.startsWith('wheel');
}

export function encodeMouse(event: MouseEvent, { mouse, mouseEncoding }: InputModes, cell: CellSize): Buffer {
  if (!isWanted(event, mouse)) return Buffer.alloc(0);
  const released = event.action === 'release';
  const flags = (mouse === 9 ? 0 : (event.mods & MODS) << MODS_OFFSET) | (event.action === 'move' ? MOTION : 0);
  const position = (cells: number, pixels: number): number =>
    Math.floor((Math.max(0, cells) + 0.5) * (mouseEncoding === 1016 ? pixels : 1)) + 1;
  const column = position(event.x, cell.width);
  const row = position(event.y, cell.height);

  if (mouseEncoding === 1006 || mouseEncoding === 1016) {
    return Buffer.from(`\x1b[<${BUTTON_CODES[event.button] | flags};${column};${row}${released ? 'm' : 'M'}`);
  }
  const code = BUTTON_CODES[released ? 'none' : event.button] | flags;
  if (mouseEncoding === 1015) return Buffer.from(`\x1b[${code + CHARACTER_OFFSET};${column};${row}M`);

  const utf8 = mouseEncoding === 1005;
  const limit = (utf8 ? 0x7ff : 0xff) - CHARACTER_OFFSET;
  // A click must not land on the wrong cell, but a lost release would leave the button stuck.
  if (!released && Math.max(column, row) > limit) return Buffer.alloc(0);
  const characters = [code, column, row].map((value) => Math.min(value, limit) + CHARACTER_OFFSET);
  return Buffer.from(`\x1b[M${String.fromCharCode(...characters)}`, utf8 ? 'utf8' : 'latin1');
}
