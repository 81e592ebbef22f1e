import xterm, { type IFunctionIdentifier, type Terminal } from '@xterm/headless';
import { ByteSink } from '../byte-sink.ts';
import { type Cells, emptyCells } from '../cells.ts';
import type { History } from '../history.ts';
import type { ImageProtocol } from '../images/image.ts';
import type { Style } from '../style.ts';
import { unicodeProvider } from '../width.ts';
import { fixDefaultUnderlineColor, styleOf } from './attrs.ts';
import { mendCursor } from './cursor.ts';
import { moveCursorBackTo } from './cursor-line.ts';
import { limitCounts, mendEdits } from './edits.ts';
import { installFastCsi } from './fast-csi.ts';
import { guardHooks } from './hooks.ts';
import { hookImageSequences, type SequenceReader } from './image-sequences.ts';
import { type Core, coreOf, PROTECTED, type ScreenBuffer } from './internals.ts';
import { keepLinksInCells } from './links.ts';
import { Modes, type ModesState } from './modes.ts';
import { packRow, wrapsInto } from './pack-row.ts';
import { installFastPrint } from './print.ts';
import { scrollIntoHistory, usedRowCount } from './scroll.ts';
import { loadXterm, saveXterm, type XtermState } from './snapshot.ts';
import { Stream, type StreamState } from './stream.ts';
import { installStrings } from './strings.ts';
import { keepTabsInCells } from './tabs.ts';
import { printsPlainly, skipUnseenLines } from './unseen-lines.ts';
import { writeRow } from './write-row.ts';

export interface ScreenRow {
  packed: string;
  /** The next row carries on from this one. */
  continues: boolean;
}

/** What a resize rewraps: the normal screen, whether it is showing or not. */
export interface NormalScreen {
  /** Down to the cursor or the last row in use, whichever is lower. */
  rows: ScreenRow[];
  cursor: { x: number; y: number };
  /** The top row carries on from history. */
  startsMidLine: boolean;
}

export interface ScreenState {
  cols: number;
  rows: number;
  xterm: XtermState;
  modes: ModesState;
  stream: StreamState;
}

const STEADY_CURSOR_SHAPES = { block: 2, underline: 4, bar: 6 };

/** More than a PTY gives in one read. */
const BULK_BYTES = 4097;
const NEWLINE = 0x0a;

const scratch = new ByteSink();

/** xterm.js as a screen and nothing more: what scrolls off goes to `history`. */
export class Screen {
  /** For xterm's public API, which only `src/vt/` may use. */
  readonly xterm: Terminal;
  readonly modes: Modes;
  readonly stream: Stream;
  /** Inside an OSC handler: what ended the sequence, and so should end its answer. */
  readonly oscTerminator: () => string;
  /** For the functions of this folder. */
  readonly core: Core;
  private dirtyFrom = 0;
  private dirtyTo = Number.POSITIVE_INFINITY;

  constructor(
    cols: number,
    rows: number,
    private readonly history: History,
    private readonly onError: (error: unknown) => void,
  ) {
    this.xterm = new xterm.Terminal({ cols, rows, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
    this.xterm.unicode.register(unicodeProvider);
    this.xterm.unicode.activeVersion = unicodeProvider.version;
    this.core = coreOf(this.xterm);
    this.modes = new Modes(this.core, (data) => this.reply(data));
    fixDefaultUnderlineColor(this.core._inputHandler._curAttrData.extended);
    keepLinksInCells(this.core);
    keepTabsInCells(this.core);
    installFastPrint(this.core);
    installFastCsi(this.core);
    scrollIntoHistory(this.core, history);
    mendCursor(this.core);
    mendEdits(this.core);
    limitCounts(this.core);
    guardHooks(this.core, onError);
    this.oscTerminator = installStrings(this.core);
    // Last, so that its hooks run first.
    this.stream = new Stream(this.core);
    this.core._inputHandler.onRequestRefreshRows((range) => this.markDirty(range?.start, range?.end));
    this.xterm.buffer.onBufferChange(() => this.markDirty());
  }

  get cols(): number {
    return this.core._bufferService.cols;
  }

  get rows(): number {
    return this.core._bufferService.rows;
  }

  get isAlternate(): boolean {
    return this.active !== this.core._bufferService.buffers.normal;
  }

  /** Whether a letter written now would simply appear at the cursor, with no style. */
  get printsInPlace(): boolean {
    return !this.isSynchronized && !this.stream.hasBacklog && printsPlainly(this.core) && this.active.x < this.cols - 1;
  }

  get isSynchronized(): boolean {
    return this.core.coreService.decPrivateModes.synchronizedOutput;
  }

  /** The top row carries on from history's open line. */
  get startsMidLine(): boolean {
    return !this.isAlternate && this.history.hasOpenLine && this.active.lines.get(0).isWrapped;
  }

  get cursor(): { x: number; y: number; visible: boolean; shape: number } {
    const { isCursorHidden, decPrivateModes } = this.core.coreService;
    const { cursorStyle, cursorBlink } = decPrivateModes;
    const shape = cursorStyle ? STEADY_CURSOR_SHAPES[cursorStyle] - (cursorBlink ? 1 : 0) : 0;
    return { x: Math.min(this.active.x, this.cols - 1), y: this.active.y, visible: !isCursorHidden, shape };
  }

  /** The scroll region's first and last row. */
  get margins(): { top: number; bottom: number } {
    return { top: this.active.scrollTop, bottom: this.active.scrollBottom };
  }

  /** The style of what is printed next. */
  get pen(): Style {
    const { fg, bg, extended } = this.core._inputHandler._curAttrData;
    return styleOf(fg, bg, extended);
  }

  get protectsCells(): boolean {
    return (this.core._inputHandler._curAttrData.bg & PROTECTED) !== 0;
  }

  /** Handles a control sequence in place of xterm. An omitted first parameter is 0. */
  onCsi(id: IFunctionIdentifier, handle: (params: number[]) => void): void {
    this.core._inputHandler._parser.registerCsiHandler(id, ({ params, length }) => {
      handle(Array.from(params.subarray(0, length)));
      return true;
    });
  }

  onOsc(code: number, handle: (data: string) => void): void {
    this.xterm.parser.registerOscHandler(code, consuming(handle));
  }

  onDcs(id: IFunctionIdentifier, handle: (data: string) => void): void {
    this.xterm.parser.registerDcsHandler(id, consuming(handle));
  }

  onImage(open: (protocol: ImageProtocol) => SequenceReader): void {
    hookImageSequences(this.core, this.stream, open);
  }

  /** Hears of a full reset (RIS), just before it is carried out. */
  onReset(handle: () => void): void {
    this.xterm.parser.registerEscHandler({ final: 'c' }, () => {
      handle();
      return false;
    });
  }

  moveCursorBackTo(text: string): void {
    moveCursorBackTo(this.xterm, text);
  }

  /** Sends bytes to the program, in order with xterm's own replies. */
  reply(data: string): void {
    if (data) this.xterm.input(data, false);
  }

  /** Parses at once. Only what is left when the budget runs out waits, in `stream`. It never throws. */
  write(data: Uint8Array | string, budgetMs = Number.POSITIVE_INFINITY): void {
    try {
      const isBulk = typeof data !== 'string' && data.length >= BULK_BYTES;
      this.stream.write(isBulk ? this.skipAhead(data, budgetMs) : data, budgetMs);
    } catch (error) {
      this.stream.abandon();
      this.markDirty();
      this.onError(error);
    }
  }

  save(): ScreenState {
    const { cols, rows, core, modes, stream } = this;
    return { cols, rows, xterm: saveXterm(core), modes: structuredClone(modes.state), stream: stream.save() };
  }

  load(state: ScreenState): void {
    this.xterm.reset();
    this.resize(state.cols, state.rows, [], { x: 0, y: 0 });
    loadXterm(this.core, state.xterm);
    this.modes.state = structuredClone(state.modes);
    this.stream.load(state.stream);
  }

  /** xterm reports changed rows only at the end of a write. This takes those so far, in the middle of one. */
  collectDirtyRows(): void {
    const tracker = this.core._inputHandler._dirtyRowTracker;
    this.markDirty(tracker.start, tracker.end);
    tracker.clearRange();
  }

  endSynchronizedFrame(): void {
    this.core.coreService.decPrivateModes.synchronizedOutput = false;
  }

  markDirty(from = 0, to = Number.POSITIVE_INFINITY): void {
    this.dirtyFrom = Math.min(this.dirtyFrom, from);
    this.dirtyTo = Math.max(this.dirtyTo, to);
  }

  /** Brings `packedRows` up to date, by packing the rows that may have changed since the last call. */
  refresh(packedRows: string[], paint?: (packed: string) => string): void {
    packedRows.length = this.rows;
    const last = Math.min(this.dirtyTo, this.rows - 1);
    for (let y = this.dirtyFrom; y <= last; y++) {
      const packed = pack(this.active, y, false);
      packedRows[y] = paint ? paint(packed) : packed;
    }
    this.dirtyFrom = Number.POSITIVE_INFINITY;
    this.dirtyTo = -1;
  }

  readRows(): ScreenRow[] {
    return readRows(this.active, this.rows);
  }

  readNormal(): NormalScreen {
    const { normal } = this.core._bufferService.buffers;
    return {
      rows: readRows(normal, Math.max(usedRowCount(normal), normal.y + 1)),
      cursor: { x: normal.x, y: normal.y },
      startsMidLine: this.history.hasOpenLine && normal.lines.get(0).isWrapped,
    };
  }

  /** Changes the size, and replaces the normal screen with rows that were wrapped for it. */
  resize(
    cols: number,
    rows: number,
    content: { cells: Cells; wrapped: boolean }[],
    cursor: NormalScreen['cursor'],
  ): void {
    const { normal, alt } = this.core._bufferService.buffers;
    const template = this.core._inputHandler._curAttrData.extended;
    // The saved cursor keeps its distance from the real one, which puts a shell back at its prompt after an editor.
    const savedAtCursor = normal.savedX === normal.x && normal.savedY === normal.y;
    const savedY = normal.savedY - normal.y + cursor.y;
    // Emptied first, so that xterm's own rewrapping has nothing to do.
    for (let y = 0; y < this.rows; y++) {
      writeRow(normal.lines.get(y), emptyCells(), template);
      normal.lines.get(y).isWrapped = false;
    }
    normal.x = normal.y = 0;
    this.xterm.resize(cols, rows);
    // xterm never narrows the alternate screen's rows, nor shortens its list of them while that is empty.
    alt.lines.maxLength = rows;
    for (let y = 0; y < alt.lines.length; y++) alt.lines.get(y).resize(cols, this.core._inputHandler._eraseAttrData());
    // The cell that a mark would join has moved.
    this.core._inputHandler._parser.precedingJoinState = 0;
    content.forEach(({ cells, wrapped }, y) => {
      writeRow(normal.lines.get(y), cells, template);
      normal.lines.get(y).isWrapped = wrapped;
    });
    normal.x = cursor.x;
    normal.y = cursor.y;
    normal.savedY = Math.max(0, Math.min(rows - 1, savedY));
    if (savedAtCursor) normal.savedX = cursor.x;
    this.markDirty();
  }

  /** Parses to the end of the line in hand, and skips what it can of the lines after. Returns what is left. */
  private skipAhead(data: Uint8Array, budgetMs: number): Uint8Array {
    const lineEnd = data.indexOf(NEWLINE) + 1;
    if (lineEnd === 0) return data;
    this.stream.write(data.subarray(0, lineEnd), budgetMs);
    const rest = data.subarray(lineEnd);
    if (this.stream.hasBacklog) return rest;
    const left = skipUnseenLines(this.core, this.history, rest);
    if (left !== rest) this.markDirty();
    return left;
  }

  private get active(): ScreenBuffer {
    return this.core._inputHandler._activeBuffer;
  }
}

const consuming =
  (handle: (data: string) => void) =>
  (data: string): boolean => {
    handle(data);
    return true;
  };

function pack(buffer: ScreenBuffer, y: number, continues: boolean): string {
  scratch.length = 0;
  packRow(buffer.lines.get(y), scratch, continues);
  return scratch.toString();
}

function readRows(buffer: ScreenBuffer, count: number): ScreenRow[] {
  return Array.from({ length: count }, (_, y) => {
    const continues = y + 1 < count && wrapsInto(buffer.lines.get(y), buffer.lines.get(y + 1));
    return { packed: pack(buffer, y, continues), continues };
  });
}
