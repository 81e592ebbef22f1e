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

/** In the background word: DECSCA's flag. */
export const PROTECTED = 0x20000000;

/** States of the parser. From `IN_STRING` (SOS, PM and APC) on, each is inside a sequence that holds text. */
export const GROUND = 0;
export const ESCAPE = 1;
export const IN_STRING = 7;
export const IN_OSC = 8;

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
  resize(cols: number, fill: Attrs): void;
  insertCells(x: number, count: number, fill: Attrs): void;
  addCodepointToCell(x: number, codePoint: number, width: number): void;
}

export interface Lines {
  _startIndex: number;
  maxLength: number;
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
  savedCursor?: SavedCursor;
  tabs: Record<number, boolean>;
  scrollTop: number;
  scrollBottom: number;
  getNullCell(attrs: Attrs): Attrs;
}

export interface Params {
  params: Int32Array;
  length: number;
  hasSubParams(index: number): boolean;
}

export type CsiHandler = (params: Params) => boolean;
export type PrintHandler = (codePoints: Uint32Array, start: number, end: number) => void;

export type Hook = (...args: unknown[]) => boolean;
export type Charset = Record<string, string>;

/** Collects the text of an OSC or DCS sequence for one hook. */
export interface PayloadHandler {
  _data: string;
}

interface StringParser {
  _handlers: Record<number, PayloadHandler[]>;
  /** Drops the payload, and ignores the rest of it. */
  reset(): void;
}

interface ParseError {
  position: number;
  abort: boolean;
  code: number;
  currentState: number;
}

export interface Parser {
  currentState: number;
  /** Of the sequence that is being read. */
  _params: Params & { reset(): void; addParam(value: number): void };
  /** Indexed by state and character; an entry is an action and the next state. */
  _transitions: { table: Uint8Array };
  /** Where a handler's promise stopped the parser. */
  _parseStack: { state: number; chunkPos: number };
  _oscParser: StringParser & { end(success: boolean): void };
  _dcsParser: StringParser;
  parse(codePoints: Uint32Array, length: number): Promise<boolean> | undefined;
  reset(): void;
  _errorHandler: (error: ParseError) => ParseError;
  setErrorHandler(handler: Parser['_errorHandler']): void;
  registerDcsHandler(id: IFunctionIdentifier, handler: object): IDisposable;
  registerOscHandler(code: number, handler: object): IDisposable;
  registerEscHandler(id: IFunctionIdentifier, handler: () => boolean | Promise<boolean>): IDisposable;
  precedingJoinState: number;
  setPrintHandler(handler: PrintHandler): void;
  /** The newest handler runs first, and passes the sequence on by returning false. */
  registerCsiHandler(id: IFunctionIdentifier, handler: (params: Params) => boolean | Promise<boolean>): IDisposable;
}

type PublicHooks = Record<`register${'Csi' | 'Esc' | 'Osc' | 'Dcs'}Handler`, (id: unknown, hook: Hook) => IDisposable>;

export interface InputHandler extends PublicHooks {
  _parser: Parser;
  _activeBuffer: ScreenBuffer;
  _curAttrData: Attrs;
  _dirtyRowTracker: {
    start: number;
    end: number;
    clearRange(): void;
    markDirty(y: number): void;
    markRangeDirty(from: number, to: number): void;
  };
  _eraseAttrData(): Attrs;
  parse(data: Uint8Array | string): void;
  print: PrintHandler;
  charAttributes: CsiHandler;
  setModePrivate: CsiHandler;
  resetModePrivate: CsiHandler;
  setScrollRegion: CsiHandler;
  eraseInDisplay: CsiHandler;
  insertLines: CsiHandler;
  deleteLines: CsiHandler;
  scrollDown: CsiHandler;
  softReset: CsiHandler;
  cursorCharAbsolute: CsiHandler;
  charPosAbsolute: CsiHandler;
  screenAlignmentPattern(): boolean;
  tab(): boolean;
  /** Moves down a row, and scrolls at the bottom margin. */
  index(): boolean;
  saveCursor(): boolean;
  restoreCursor(): boolean;
  _moveCursor(columns: number, rows: number): void;
  /** Brings the cursor onto the screen, or between the margins in origin mode. */
  _restrictCursor(lastColumn?: number): void;
  onRequestRefreshRows(listener: (range?: { start: number; end: number }) => void): IDisposable;
}

export interface Core {
  _inputHandler: InputHandler;
  _bufferService: {
    cols: number;
    rows: number;
    buffers: { normal: ScreenBuffer; alt: ScreenBuffer; activateAltBuffer(): void };
    scroll(erase: Attrs, isWrapped?: boolean): void;
  };
  _charsetService: {
    charset: Charset | undefined;
    _charsets: (Charset | undefined)[];
    glevel: number;
    setgLevel(level: number): void;
  };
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

/** xterm's attributes as plain data. */
export interface Pen {
  fg: number;
  bg: number;
  extended: PlainExtended;
}

export type PlainExtended = [bits: number, link: string | 0];

interface Charsets {
  /** G0 to G3. */
  slots: (Charset | null)[];
  active: number;
}

/** What DECSC keeps besides the position. */
export interface SavedCursor {
  pen: Pen;
  charsets: Charsets;
  origin: boolean;
  wraparound: boolean;
}
