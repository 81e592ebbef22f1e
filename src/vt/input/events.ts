/** Modifier bits, as xterm and kitty number them. */
export const SHIFT = 1;
export const ALT = 2;
export const CTRL = 4;
export const SUPER = 8;
export const CAPS_LOCK = 64;
export const NUM_LOCK = 128;

export interface KeyEvent {
  type: 'key';
  /**
   * One character, or a tmux name: `Enter`, `Escape`, `Tab`, `BSpace`, `Up`, `Home`, `PPage`, `DC`, `F5`, `KPEnter`…
   * The space bar is `' '`. A character has Shift applied, and then not in `mods`: Shift+5 is a plain `%`.
   */
  key: string;
  mods: number;
  /** Absent for a plain press. */
  phase?: 'repeat' | 'release';
  /** Modifiers that make no chord: the locks, and a Shift that went into `key`. */
  spentMods?: number;
  /** The key's character with no modifier, where it is known and is not `key`. */
  unshifted?: string;
  /** The character at the key's place on a US keyboard, where the layout differs. */
  base?: string;
  /** What the key types, where that is more than one character. */
  text?: string;
}

export interface MouseEvent {
  type: 'mouse';
  /** A wheel step is a `press`. `move` has the button that is held, else `none`. */
  action: 'press' | 'release' | 'move';
  button:
    | 'left'
    | 'middle'
    | 'right'
    | 'none'
    | 'wheelUp'
    | 'wheelDown'
    | 'wheelLeft'
    | 'wheelRight'
    | 'back'
    | 'forward';
  /** In cells, from 0. */
  x: number;
  y: number;
  mods: number;
}

export interface PasteEvent {
  type: 'paste';
  text: string;
}

export interface FocusEvent {
  type: 'focus';
  focused: boolean;
}

/** Input that goes on as it came: a sequence that we do not know, or bytes that are not UTF-8. */
export interface RawEvent {
  type: 'raw';
  /** One character for each byte. */
  latin1: string;
}

/** The host's answer to a query: a whole CSI, OSC or DCS sequence. It never reaches a program. */
export interface ReplyEvent {
  type: 'reply';
  sequence: string;
}

/** What can be sent to a program. */
export type InputEvent = KeyEvent | MouseEvent | PasteEvent | FocusEvent | RawEvent;

export type HostEvent = InputEvent | ReplyEvent;

/** The modes of a terminal that decide which bytes its program gets. */
export interface InputModes {
  applicationCursor: boolean;
  applicationKeypad: boolean;
  /** LNM: Enter sends CR LF. */
  newline: boolean;
  bracketedPaste: boolean;
  focusEvents: boolean;
  /** 9, 1000, 1002 or 1003, else 0. */
  mouse: number;
  /** 1005, 1006, 1015 or 1016, else 0. */
  mouseEncoding: number;
  /** The flags of the kitty keyboard protocol. */
  keyFlags: number;
  modifyOtherKeys: number;
}
