import type { InputModes } from '../../src/vt/input/events.ts';

export const DEFAULT_INPUT_MODES: Readonly<InputModes> = {
  applicationCursor: false,
  applicationKeypad: false,
  newline: false,
  bracketedPaste: false,
  focusEvents: false,
  mouse: 0,
  mouseEncoding: 0,
  keyFlags: 0,
  modifyOtherKeys: 0,
};
