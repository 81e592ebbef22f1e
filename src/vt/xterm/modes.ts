import type { InputModes } from '../input/events.ts';
import type { Core, Params } from './internals.ts';

export const REVERSE_VIDEO = 5;
export const ORIGIN = 6;
export const FOCUS_EVENTS = 1004;
export const SYNCHRONIZED_OUTPUT = 2026;
export const THEME_NOTICES = 2031;
export const SIZE_NOTICES = 2048;
const WIDE_COLUMNS = 3;
const KEEP_SCREEN_ON_COLUMN_CHANGE = 95;

const MOUSE_MODES = { NONE: 0, X10: 9, VT200: 1000, DRAG: 1002, ANY: 1003 };
/** Setting one replaces the one before. */
const MOUSE_ENCODINGS = [1005, 1006, 1015, 1016];
/** The modes that xterm.js lacks. Smooth scrolling (4) and "allow 132 columns" (40) are only remembered. */
const OWN_MODES = new Set([
  ...[WIDE_COLUMNS, 4, REVERSE_VIDEO, 40, KEEP_SCREEN_ON_COLUMN_CHANGE, THEME_NOTICES, SIZE_NOTICES],
  ...MOUSE_ENCODINGS,
]);

/** DECRQM's answers. */
const UNKNOWN = 0;
const SET = 1;
const RESET = 2;
const ALWAYS_SET = 3;
const ALWAYS_RESET = 4;

const fixed = (answer: number, modes: number[]): [number, number][] => modes.map((mode) => [mode, answer]);
const FIXED_ANSI_MODES = new Map([
  ...fixed(ALWAYS_SET, [12]),
  ...fixed(ALWAYS_RESET, [1, 2, 3, 5, 7, 10, 11, 13, 14, 15, 16, 17, 18, 19]),
]);
const FIXED_PRIVATE_MODES = new Map([
  ...fixed(ALWAYS_SET, [2, 8, 2027]),
  ...fixed(ALWAYS_RESET, [18, 19, 42, 60, 61, 64, 67, 68, 69, 73, 81]),
]);

export interface ModesState {
  /** Those of our own modes that are set. */
  own: number[];
  /** What XTSAVE has kept. */
  saved: Record<number, boolean>;
}

/** Sets, resets, saves and reports modes: xterm's, and the ones that it lacks. */
export class Modes {
  state: ModesState = { own: [], saved: {} };
  /** Called before a program sets a private mode, even one that is set already. */
  onSet: (mode: number) => void = () => {};

  constructor(
    private readonly core: Core,
    reply: (data: string) => void,
  ) {
    const parser = core._inputHandler._parser;
    const forEachMode = (final: string, act: (mode: number) => void): void => {
      parser.registerCsiHandler({ prefix: '?', final }, ({ params, length }) => {
        for (let index = 0; index < length; index++) act(params[index] as number);
        return true;
      });
    };
    forEachMode('h', (mode) => this.set(mode, true));
    forEachMode('l', (mode) => this.set(mode, false));
    forEachMode('s', (mode) => {
      const value = this.get(mode);
      if (value !== undefined) this.state.saved[mode] = value;
    });
    forEachMode('r', (mode) => {
      const value = this.state.saved[mode];
      if (value !== undefined && value !== this.get(mode)) this.set(mode, value);
    });
    for (const prefix of ['', '?']) {
      parser.registerCsiHandler({ prefix, intermediates: '$', final: 'p' }, ({ params: [mode = 0] }) => {
        const value = prefix ? this.get(mode) : this.getAnsi(mode);
        const constant = (prefix ? FIXED_PRIVATE_MODES : FIXED_ANSI_MODES).get(mode) ?? UNKNOWN;
        reply(`\x1b[${prefix}${mode};${value === undefined ? constant : value ? SET : RESET}$y`);
        return true;
      });
    }
  }

  get input(): Omit<InputModes, 'keyFlags' | 'modifyOtherKeys'> {
    const { coreService, optionsService } = this.core;
    const modes = coreService.decPrivateModes;
    return {
      applicationCursor: modes.applicationCursorKeys,
      applicationKeypad: modes.applicationKeypad,
      newline: optionsService.rawOptions.convertEol,
      bracketedPaste: modes.bracketedPasteMode,
      focusEvents: modes.sendFocus,
      mouse: this.mouse,
      mouseEncoding: this.state.own.find((mode) => MOUSE_ENCODINGS.includes(mode)) ?? 0,
    };
  }

  get mouse(): number {
    return MOUSE_MODES[this.core.coreMouseService.activeProtocol];
  }

  /** A private mode's value, if it is one that can change. */
  get(mode: number): boolean | undefined {
    if (OWN_MODES.has(mode)) return this.state.own.includes(mode);
    const { coreService, coreMouseService, optionsService, _bufferService, _inputHandler } = this.core;
    const modes = coreService.decPrivateModes;
    if (mode > 0 && Object.values(MOUSE_MODES).includes(mode)) {
      return MOUSE_MODES[coreMouseService.activeProtocol] === mode;
    }
    if ([47, 1047, 1049].includes(mode)) return _inputHandler._activeBuffer === _bufferService.buffers.alt;
    return {
      1: modes.applicationCursorKeys,
      [ORIGIN]: modes.origin,
      7: modes.wraparound,
      12: optionsService.rawOptions.cursorBlink,
      25: !coreService.isCursorHidden,
      45: modes.reverseWraparound,
      66: modes.applicationKeypad,
      [FOCUS_EVENTS]: modes.sendFocus,
      1048: _inputHandler._activeBuffer.savedCursor !== undefined,
      2004: modes.bracketedPasteMode,
      [SYNCHRONIZED_OUTPUT]: modes.synchronizedOutput,
    }[mode];
  }

  /** Resets what xterm's own RIS leaves. */
  reset(): void {
    this.state = { own: [], saved: {} };
    this.core.coreService.isCursorHidden = false;
    Object.assign(this.core.optionsService.rawOptions, { convertEol: false, cursorBlink: false });
  }

  private getAnsi(mode: number): boolean | undefined {
    return { 4: this.core.coreService.modes.insertMode, 20: this.core.optionsService.rawOptions.convertEol }[mode];
  }

  private set(mode: number, on: boolean): void {
    const { _inputHandler: handler, coreService } = this.core;
    if (on) this.onSet(mode);
    if (OWN_MODES.has(mode)) this.setOwn(mode, on);
    // xterm would call every row changed at the end of each frame.
    else if (mode === SYNCHRONIZED_OUTPUT) coreService.decPrivateModes.synchronizedOutput = on;
    else if (on) handler.setModePrivate(paramsOf(mode));
    else handler.resetModePrivate(paramsOf(mode));
  }

  private setOwn(mode: number, on: boolean): void {
    const replaced = on && MOUSE_ENCODINGS.includes(mode) ? MOUSE_ENCODINGS : [mode];
    this.state.own = this.state.own.filter((other) => !replaced.includes(other));
    if (on) this.state.own.push(mode);
    const handler = this.core._inputHandler;
    if (mode === REVERSE_VIDEO) handler._dirtyRowTracker.markRangeDirty(0, this.core._bufferService.rows - 1);
    if (mode !== WIDE_COLUMNS) return;
    // A pane's width is the layout's, so DECCOLM has only its side effects.
    handler.setScrollRegion(paramsOf(0));
    if (!this.get(KEEP_SCREEN_ON_COLUMN_CHANGE)) handler.eraseInDisplay(paramsOf(2));
  }
}

const oneParam: Params = { params: new Int32Array(1), length: 1, hasSubParams: () => false };

/** Valid until the next call. */
function paramsOf(value: number): Params {
  oneParam.params[0] = value;
  return oneParam;
}
