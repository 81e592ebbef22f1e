import { encodeKittyKey } from './encode-kitty.ts';
import { encodeLegacyKey } from './encode-legacy.ts';
import type { InputEvent, InputModes, KeyEvent } from './events.ts';
import { press } from './keys.ts';
import { type CellSize, encodeMouse } from './mouse.ts';
import { encodePaste } from './paste.ts';

export const USUAL_CELL: CellSize = { width: 8, height: 16 };

function encodeKey(event: KeyEvent, modes: InputModes): string {
  const { key, mods, phase, text } = event;
  if (key.length === 1 && !mods && !phase && !modes.keyFlags) return text ?? key;
  return encodeKittyKey(event, modes.keyFlags) ?? encodeLegacyKey(event, modes);
}

/** The bytes that a program in these modes gets for an event: none if it did not ask for such events. */
export function encodeInput(event: InputEvent, modes: InputModes, cell: CellSize = USUAL_CELL): Buffer {
  switch (event.type) {
    case 'key':
      return Buffer.from(encodeKey(event, modes));
    case 'mouse':
      return encodeMouse(event, modes, cell);
    case 'paste':
      return encodePaste(event.text, modes.bracketedPaste);
    case 'focus':
      return Buffer.from(modes.focusEvents ? `\x1b[${event.focused ? 'I' : 'O'}` : '');
    case 'raw':
      return Buffer.from(event.latin1, 'latin1');
  }
}

/** Text as if typed: each line ending presses Enter once, and the rest goes as it is. */
export function encodeText(text: string, modes: InputModes): Buffer {
  return Buffer.from(text.replace(/\r\n?|\n/g, encodeKey(press('Enter'), modes)));
}
