import { History } from './history.ts';
import type { InputModes } from './input/events.ts';
import { KeyModes } from './key-modes.ts';
import { joinRows, resizeScreen } from './reflow.ts';
import { SYNCHRONIZED_OUTPUT } from './xterm/modes.ts';
import { Screen } from './xterm/screen.ts';

/** What a program does, other than drawing. */
export interface TerminalListener {
  /** Bytes for the program: the answer to a query. */
  reply(data: string): void;
  title(title: string): void;
  bell(): void;
}

export interface ScreenStatus {
  cols: number;
  rows: number;
  cursorX: number;
  cursorY: number;
  cursorVisible: boolean;
  cursorShape: number;
  alternate: boolean;
  mouse: number;
  keyFlags: number;
}

/** What there is to show. It is never caught in the middle of a synchronized frame. */
export interface Picture {
  status: ScreenStatus;
  /** Packed. The array is reused. */
  rows: readonly string[];
}

const MAX_TITLE_LENGTH = 512;

/** A terminal without a process: bytes go in; a picture, history and replies come out. */
export class VirtualTerminal {
  readonly history: History;
  readonly screen: Screen;
  /** Whether anyone looks at it. An unwatched terminal skips all work on its picture. */
  watched = false;
  /** Counts the synchronized frames that have begun, to tell one that never ends from a busy program. */
  framesBegun = 0;

  private readonly keys: KeyModes;
  private readonly packedRows: string[] = [];
  private lastPicture: Picture | undefined;

  constructor(size: { cols: number; rows: number }, historyLimit: number, listener: TerminalListener) {
    this.history = new History(historyLimit);
    this.screen = new Screen(size.cols, size.rows, this.history);
    const { xterm } = this.screen;
    xterm.onData((data) => listener.reply(data));
    xterm.onBell(() => listener.bell());
    xterm.onTitleChange((title) => listener.title(title.slice(0, MAX_TITLE_LENGTH)));
    this.keys = new KeyModes(this.screen);
    this.screen.modes.onSet = (mode) => {
      if (mode === SYNCHRONIZED_OUTPUT && !this.screen.isSynchronized) this.beginFrame();
    };
    xterm.parser.registerEscHandler({ final: 'c' }, () => {
      this.keys.reset();
      this.screen.modes.reset();
      return false;
    });
  }

  get modes(): InputModes {
    return { ...this.screen.modes.input, keyFlags: this.keys.flags, modifyOtherKeys: this.keys.state.modifyOtherKeys };
  }

  /** Back to plain keys, on both screens. A program that crashed has left its kitty flags or modifyOtherKeys set. */
  resetKeyFlags(): void {
    this.keys.reset();
  }

  write(data: Uint8Array | string): void {
    this.screen.write(data);
  }

  resize(cols: number, rows: number): void {
    if (cols === this.screen.cols && rows === this.screen.rows) return;
    resizeScreen(this.screen, this.history, cols, rows);
  }

  /** Undefined while a frame that began unwatched is still being drawn. */
  picture(): Picture | undefined {
    if (this.screen.isSynchronized) return this.lastPicture;
    const { screen, modes } = this;
    const { x: cursorX, y: cursorY, visible: cursorVisible, shape: cursorShape } = screen.cursor;
    const { cols, rows, isAlternate: alternate } = screen;
    const { mouse, keyFlags } = modes;
    screen.refresh(this.packedRows);
    const status = { cols, rows, cursorX, cursorY, cursorVisible, cursorShape, alternate, mouse, keyFlags };
    this.lastPicture = { status, rows: this.packedRows };
    return this.lastPicture;
  }

  /** The packed lines that follow history's whole ones, from id `history.endId` to the bottom of the screen. */
  recentLines(): string[] {
    const { history, screen } = this;
    const head = history.hasOpenLine ? [{ packed: history.openLine, continues: screen.startsMidLine }] : [];
    return joinRows([...head, ...screen.readRows()]);
  }

  dispose(): void {
    this.screen.xterm.dispose();
    this.history.clear();
  }

  /** Keeps the finished frame, or a program that starts each frame as it ends the last would never be seen. */
  private beginFrame(): void {
    this.framesBegun++;
    this.lastPicture = undefined;
    if (!this.watched) return;
    // xterm reports changed rows only at the end of a write.
    this.screen.markDirty();
    this.picture();
  }
}
