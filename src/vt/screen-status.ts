// In a file of its own, since the package's exported types reach it and must not need Node's.

/** The part of a terminal's state, other than its rows, that a client needs. */
export interface ScreenStatus {
  cols: number;
  rows: number;
  cursorX: number;
  cursorY: number;
  cursorVisible: boolean;
  /** As in DECSCUSR; 0 is the host's default. */
  cursorShape: number;
  alternate: boolean;
  /** The mouse mode that the program asked for: 9, 1000, 1002 or 1003, else 0. */
  mouse: number;
  /** The kitty keyboard flags that the program asked for. */
  keyFlags: number;
}
