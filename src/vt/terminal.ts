import { isDeepStrictEqual } from 'node:util';
import { copiedBy } from './clipboard.ts';
import { History, type HistoryState } from './history.ts';
import { type Host, UNKNOWN_HOST } from './host.ts';
import { Images } from './images/images.ts';
import { encodeInput } from './input/encode.ts';
import type { InputModes } from './input/events.ts';
import { KeyModes, type KeyModesState } from './key-modes.ts';
import { Marks } from './marks.ts';
import { Palette } from './palette.ts';
import { joinRows, resizeScreen } from './reflow.ts';
import { answerChecksums, answerQueries, graphicsReport, sizeNotice, themeReport, windowReport } from './reports.ts';
import type { ScreenStatus } from './screen-status.ts';
import { Titles, type TitlesState } from './titles.ts';
import { FOCUS_EVENTS, REVERSE_VIDEO, SIZE_NOTICES, SYNCHRONIZED_OUTPUT, THEME_NOTICES } from './xterm/modes.ts';
import { Screen, type ScreenState } from './xterm/screen.ts';

/** What a program does, other than drawing. */
export interface TerminalListener {
  /** Bytes for the program: the answer to a query. */
  reply(data: string): void;
  title(title: string): void;
  bell(): void;
  clipboard?(base64: string): void;
  /** The host has told of another size of cell, in pixels. */
  cellResized?(): void;
  /** A hook or the emulator threw. The terminal carries on. */
  error?(error: unknown): void;
}

export interface TerminalOptions {
  /** The answer to XTVERSION. */
  version?: string;
  /** Lets programs read the screen, as conformance suites do. */
  conformance?: boolean;
}

export interface TerminalState {
  version: number;
  screen: ScreenState;
  history: HistoryState;
  keys: KeyModesState;
  colors: Record<string, number>;
  titles: TitlesState;
  host: Host;
  focused: boolean;
  promptIds: number[];
}

/** What there is to show. It is never caught in the middle of a synchronized frame. */
export interface Picture {
  status: ScreenStatus;
  /** Packed. The array is reused. */
  rows: readonly string[];
}

const STATE_VERSION = 1;
/** Room for a wide character. */
const MIN_COLS = 2;
const PUSH_TITLE = 22;
const POP_TITLE = 23;

/** A terminal without a process: bytes go in; a picture, history and replies come out. */
export class VirtualTerminal {
  readonly history: History;
  readonly screen: Screen;
  readonly marks: Marks;
  /** Whether anyone looks at it. An unwatched terminal skips all work on its picture. */
  watched = false;
  /** Counts the synchronized frames that have begun, to tell one that never ends from a busy program. */
  framesBegun = 0;
  /** Changed through `setHost`. */
  host = UNKNOWN_HOST;
  /** Undefined until a program sends one. */
  images: Images | undefined;

  private readonly keys: KeyModes;
  private readonly palette: Palette;
  private readonly titles: Titles;
  private focused = false;
  /** During a write, its replies gather here to go out as one. */
  private replies: string | undefined;
  private readonly packedRows: string[] = [];
  private lastPicture: Picture | undefined;

  constructor(
    size: { cols: number; rows: number },
    historyLimit: number,
    private readonly listener: TerminalListener,
    options: TerminalOptions = {},
  ) {
    this.history = new History(historyLimit);
    const screen = new Screen(size.cols, size.rows, this.history, (error) => listener.error?.(error));
    this.screen = screen;
    this.keys = new KeyModes(screen);
    this.marks = new Marks(screen, this.history);
    this.palette = new Palette(screen, () => this.host);
    this.titles = new Titles(screen, (title) => listener.title(title));
    answerQueries(screen, options.version ?? 'programa', () => this.palette.isDark);
    if (options.conformance) answerChecksums(screen);

    screen.xterm.onData((data) => {
      if (this.replies === undefined) listener.reply(data);
      else this.replies += data;
    });
    screen.xterm.onBell(() => listener.bell());
    screen.modes.onSet = (mode) => this.handleModeSet(mode);
    screen.onOsc(52, (data) => {
      const base64 = copiedBy(data);
      if (base64) listener.clipboard?.(base64);
    });
    screen.onImage((protocol) => {
      this.images ??= new Images(screen, () => this.host.cell);
      return this.images.read(protocol);
    });
    screen.onCsi({ prefix: '?', final: 'S' }, ([item = 0]) =>
      screen.reply(graphicsReport(item, screen, this.host.cell)),
    );
    screen.onCsi({ final: 't' }, ([operation = 0, which = 0]) => {
      if (operation === PUSH_TITLE) this.titles.push(which);
      else if (operation === POP_TITLE) this.titles.pop(which);
      else screen.reply(windowReport(operation, screen, this.host.cell));
    });
    screen.onReset(() => {
      this.keys.reset();
      screen.modes.reset();
      this.palette.overrides = {};
      this.titles.state.stack = [];
    });
  }

  get keyFlags(): number {
    return this.keys.flags;
  }

  get modes(): InputModes {
    return { ...this.screen.modes.input, keyFlags: this.keys.flags, modifyOtherKeys: this.keys.state.modifyOtherKeys };
  }

  /** Back to plain keys, on both screens. A program that crashed has left its kitty flags or modifyOtherKeys set. */
  resetKeyFlags(): void {
    this.keys.reset();
  }

  /** With a budget, costly output may be left waiting: see `screen.stream.hasBacklog`. */
  write(data: Uint8Array | string, budgetMs?: number): void {
    this.replies ??= '';
    this.screen.write(data, budgetMs);
    const { replies } = this;
    this.replies = undefined;
    if (replies) this.listener.reply(replies);
  }

  /** True if the size changed. `onResized` comes before the program is told. */
  resize(cols: number, rows: number, onResized?: () => void): boolean {
    const size = [Math.max(MIN_COLS, cols), Math.max(1, rows)] as const;
    if (size[0] === this.screen.cols && size[1] === this.screen.rows) return false;
    const colsBefore = this.screen.cols;
    resizeScreen(this.screen, this.history, ...size);
    this.images?.canvas.widen(colsBefore);
    onResized?.();
    this.noticeSize();
    return true;
  }

  /** Takes the host's colours and cell size, and tells a program that has asked to hear of changes. */
  setHost(host: Host): void {
    const before = this.host;
    if (host === before) return;
    this.host = host;
    const { screen } = this;
    if (screen.modes.get(THEME_NOTICES) && !isDeepStrictEqual(host.colors, before.colors)) {
      screen.reply(themeReport(this.palette.isDark));
    }
    if (isDeepStrictEqual(host.cell, before.cell)) return;
    // A server that has just taken over has heard from no client yet, which is no reason for programs to repaint.
    if (host !== UNKNOWN_HOST) this.listener.cellResized?.();
    this.noticeSize();
  }

  setFocused(focused: boolean): void {
    if (focused === this.focused) return;
    this.focused = focused;
    if (this.screen.modes.get(FOCUS_EVENTS)) this.reportFocus();
  }

  /** The whole state, as data that `structuredClone` and `v8.serialize` can carry. */
  save(): TerminalState {
    const { keys, palette, titles, host, focused } = this;
    return {
      version: STATE_VERSION,
      screen: this.screen.save(),
      history: this.history.save(),
      promptIds: this.promptLineIds(),
      ...structuredClone({ keys: keys.state, colors: palette.overrides, titles: titles.state, host, focused }),
    };
  }

  /** Becomes the terminal that was saved, size and all. Hooks stay, and the listener is told nothing. */
  load(state: TerminalState): void {
    if (state.version !== STATE_VERSION) {
      throw new Error(`a terminal was saved in format ${state.version}, and this release reads ${STATE_VERSION}`);
    }
    this.screen.load(state.screen);
    this.history.load(state.history);
    this.keys.state = structuredClone(state.keys);
    this.palette.overrides = { ...state.colors };
    this.titles.state = structuredClone(state.titles);
    this.marks.promptIds = [...state.promptIds];
    this.host = state.host;
    this.focused = state.focused;
    this.lastPicture = undefined;
  }

  /** Undefined while a frame that began unwatched is still being drawn. */
  picture(): Picture | undefined {
    if (this.screen.isSynchronized) return this.lastPicture;
    const { screen, keyFlags } = this;
    const { x: cursorX, y: cursorY, visible: cursorVisible, shape: cursorShape } = screen.cursor;
    const { cols, rows, isAlternate: alternate } = screen;
    const { mouse } = screen.modes;
    screen.refresh(this.packedRows, this.painter());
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

  /** The ids of the lines that a shell's prompts start on, oldest first. */
  promptLineIds(): number[] {
    return this.marks.promptIds.filter((id) => id >= this.history.firstId);
  }

  dispose(): void {
    this.screen.xterm.dispose();
    this.history.clear();
    this.images = undefined;
  }

  /** How to show a packed row. Undefined when rows are right as they are. */
  private painter(): ((packed: string) => string) | undefined {
    const { images } = this;
    const recolor = this.palette.painter(this.screen.modes.get(REVERSE_VIDEO) === true);
    if (!images) return recolor;
    return (packed) => (recolor ? recolor(images.withTiles(packed)) : images.withTiles(packed));
  }

  private handleModeSet(mode: number): void {
    if (mode === SYNCHRONIZED_OUTPUT && !this.screen.isSynchronized) this.beginFrame();
    else if (mode === FOCUS_EVENTS) this.reportFocus();
    else if (mode === SIZE_NOTICES) this.screen.reply(sizeNotice(this.screen, this.host.cell));
  }

  private reportFocus(): void {
    const modes = { ...this.modes, focusEvents: true };
    this.screen.reply(encodeInput({ type: 'focus', focused: this.focused }, modes).toString());
  }

  private noticeSize(): void {
    if (this.screen.modes.get(SIZE_NOTICES)) this.screen.reply(sizeNotice(this.screen, this.host.cell));
  }

  /** Keeps the finished frame, or a program that starts each frame as it ends the last would never be seen. */
  private beginFrame(): void {
    this.framesBegun++;
    this.lastPicture = undefined;
    if (!this.watched) return;
    this.screen.collectDirtyRows();
    this.picture();
  }
}
