import type { IDisposable, IFunctionIdentifier, Terminal } from '@xterm/headless';

/* The private parts of @xterm/headless 6.0.0 that we use. Nothing outside this folder may touch them. */

/** A cell is three words: content, foreground and background. */
export const CELL_WORDS = 3;

export const CODE_POINT = 0x1fffff;
export const COMBINED = 0x200000;
export const HAS_CONTENT = CODE_POINT | COMBINED;
export const WIDTH_SHIFT = 22;
export const NARROW = 1 << WIDTH_SHIFT;
export const WIDE = 2 << WIDTH_SHIFT;

/** In both colour words, and in `ExtendedAttrs._ext`. It has the layout of our `Color`. */
export const COLOR_BITS = 0x3ffffff;
/** In the background word: the cell has an entry in `_extendedAttrs`. */
export const HAS_EXTENDED = 0x10000000;

export interface ExtendedAttrs {
  _ext: number;
  /** xterm keeps the id of a link here. We keep the link itself: see `links.ts`. */
  _urlId: string | 0;
  clone(): ExtendedAttrs;
}

export interface Attrs {
  fg: number;
  bg: number;
  extended: ExtendedAttrs;
}

export interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, ExtendedAttrs | undefined>;
  length: number;
  /** This row carries on from the one above. */
  isWrapped: boolean;
  addCodepointToCell(x: number, codePoint: number, width: number): void;
}

export interface Lines {
  _startIndex: number;
  length: number;
  get(y: number): Line;
  set(y: number, line: Line): void;
}

/** We give xterm no scrollback, so `lines` is exactly the screen. */
export interface ScreenBuffer {
  lines: Lines;
  /** Equals the number of columns while a wrap is pending. */
  x: number;
  y: number;
  savedX: number;
  savedY: number;
  /** Ours: the rest of what DECSC keeps. */
  savedCursor?: object;
  scrollTop: number;
  scrollBottom: number;
}

export interface Params {
  params: Int32Array;
  length: number;
  hasSubParams(index: number): boolean;
}

export type CsiHandler = (params: Params) => boolean;
export type PrintHandler = (codePoints: Uint32Array, start: number, end: number) => void;

export interface Parser {
  precedingJoinState: number;
  setPrintHandler(handler: PrintHandler): void;
  /** The newest handler runs first, and passes the sequence on by returning false. */
  registerCsiHandler(id: IFunctionIdentifier, handler: (params: Params) => boolean): IDisposable;
}

export interface InputHandler {
  _parser: Parser;
  _activeBuffer: ScreenBuffer;
  _curAttrData: Attrs;
  _dirtyRowTracker: { markDirty(y: number): void; markRangeDirty(from: number, to: number): void };
  _eraseAttrData(): Attrs;
  parse(data: Uint8Array | string): void;
  print: PrintHandler;
  setModePrivate: CsiHandler;
  resetModePrivate: CsiHandler;
  setScrollRegion: CsiHandler;
  eraseInDisplay: CsiHandler;
  onRequestRefreshRows(listener: (range?: { start: number; end: number }) => void): IDisposable;
}

export interface Core {
  _inputHandler: InputHandler;
  _bufferService: {
    cols: number;
    rows: number;
    buffers: { normal: ScreenBuffer; alt: ScreenBuffer };
    scroll(erase: Attrs, isWrapped?: boolean): void;
  };
  _charsetService: { charset: object | undefined };
  _oscLinkService: {
    registerLink(link: { id?: string; uri: string }): string | 0;
    addLineToLink(): void;
  };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      applicationCursorKeys: boolean;
      applicationKeypad: boolean;
      bracketedPasteMode: boolean;
      origin: boolean;
      wraparound: boolean;
      reverseWraparound: boolean;
      sendFocus: boolean;
      synchronizedOutput: boolean;
      cursorStyle?: 'block' | 'underline' | 'bar';
      cursorBlink?: boolean;
    };
  };
  coreMouseService: {
    activeProtocol: 'NONE' | 'X10' | 'VT200' | 'DRAG' | 'ANY';
  };
  optionsService: { rawOptions: { convertEol: boolean; cursorBlink: boolean } };
}

export const coreOf = (terminal: Terminal): Core => (terminal as unknown as { _core: Core })._core;
