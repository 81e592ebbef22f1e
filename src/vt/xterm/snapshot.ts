import { crc32 } from 'node:zlib';
import { type CellRun, runsOf, writeRuns } from './cell-runs.ts';
import { applyCursorState, extendedFrom, plainExtended, readCursorState } from './cursor.ts';
import {
  CELL_WORDS,
  COMBINED,
  type Core,
  type ExtendedAttrs,
  HAS_EXTENDED,
  type Line,
  type PlainExtended,
  type SavedCursor,
  type ScreenBuffer,
} from './internals.ts';
import { usedLength } from './pack-row.ts';
import { blankRow } from './write-row.ts';

/** Not a packed line, which cannot tell a blank cell from a space, or a protected cell from another. */
export interface RowState {
  /** Blank cells with the background `fill` follow. */
  runs: CellRun[];
  fill: number;
  clusters: [x: number, text: string][];
  extended: [x: number, value: PlainExtended][];
  isWrapped: boolean;
}

export const EMPTY_ROW: RowState = { runs: [], fill: 0, clusters: [], extended: [], isWrapped: false };

type Positions = Pick<ScreenBuffer, 'x' | 'y' | 'savedX' | 'savedY' | 'scrollTop' | 'scrollBottom'>;

interface BufferState extends Positions {
  /** None for the alternate screen while it is not in use. */
  rows: RowState[];
  tabStops: number[];
  savedCursor: SavedCursor | null;
}

export interface XtermState {
  normal: BufferState;
  alternate: BufferState;
  cursor: SavedCursor;
  cursorHidden: boolean;
  insertMode: boolean;
  privateModes: Core['coreService']['decPrivateModes'];
  options: Core['optionsService']['rawOptions'];
  mouse: Core['coreMouseService']['activeProtocol'];
}

/** From one save to the next, most of a terminal's rows are as they were. */
const savedRows = new WeakMap<Line, { checksum: number; row: RowState }>();

function saveRow(line: Line): RowState {
  const checksum = crc32(line._data, Number(line.isWrapped));
  const saved = savedRows.get(line);
  if (saved?.checksum === checksum) return saved.row;
  const row = readRow(line);
  // These two lie outside the cells, so the checksum does not cover them.
  if (row.clusters.length + row.extended.length === 0) savedRows.set(line, { checksum, row });
  return row;
}

function readRow(line: Line): RowState {
  const { _data: data, isWrapped } = line;
  const used = usedLength(line);
  const runs = runsOf(data, used);
  const row: RowState = { runs, fill: data[used * CELL_WORDS + 2] ?? 0, clusters: [], extended: [], isWrapped };
  for (let x = 0; x < line.length; x++) {
    const extended = (data[x * CELL_WORDS + 2] as number) & HAS_EXTENDED && line._extendedAttrs[x];
    if (extended) row.extended.push([x, plainExtended(extended)]);
    if ((data[x * CELL_WORDS] as number) & COMBINED) row.clusters.push([x, line._combined[x] as string]);
  }
  return row;
}

function loadRow(line: Line, row: RowState, template: ExtendedAttrs): void {
  blankRow(line, 0, row.fill);
  writeRuns(line._data, row.runs);
  line.isWrapped = row.isWrapped;
  for (const [x, text] of row.clusters) line._combined[x] = text;
  // Neighbours share one object, which is how `packRow` knows a run of one style.
  let shared = template;
  for (const [x, value] of row.extended) {
    if (shared._ext !== value[0] || shared._urlId !== value[1]) shared = extendedFrom(value, template);
    line._extendedAttrs[x] = shared;
  }
}

function saveBuffer(buffer: ScreenBuffer): BufferState {
  const { lines, tabs, x, y, savedX, savedY, scrollTop, scrollBottom, savedCursor = null } = buffer;
  const rows = Array.from({ length: lines.length }, (_, index) => saveRow(lines.get(index)));
  return { rows, tabStops: Object.keys(tabs).map(Number), x, y, savedX, savedY, scrollTop, scrollBottom, savedCursor };
}

function loadBuffer(buffer: ScreenBuffer, state: BufferState, template: ExtendedAttrs): void {
  const { rows, tabStops, savedCursor, ...positions } = state;
  for (const [y, row] of rows.entries()) loadRow(buffer.lines.get(y), row, template);
  Object.assign(buffer, positions);
  buffer.tabs = Object.fromEntries(tabStops.map((x) => [x, true]));
  buffer.savedCursor = savedCursor ?? undefined;
}

export function saveXterm(core: Core): XtermState {
  const { coreService, _bufferService: service } = core;
  const { convertEol, cursorBlink } = core.optionsService.rawOptions;
  return {
    normal: saveBuffer(service.buffers.normal),
    alternate: saveBuffer(service.buffers.alt),
    cursor: readCursorState(core),
    cursorHidden: coreService.isCursorHidden,
    insertMode: coreService.modes.insertMode,
    privateModes: { ...coreService.decPrivateModes },
    options: { convertEol, cursorBlink },
    mouse: core.coreMouseService.activeProtocol,
  };
}

/** The terminal must be freshly reset, and of the saved size. */
export function loadXterm(core: Core, state: XtermState): void {
  const { coreService } = core;
  const { buffers } = core._bufferService;
  const template = core._inputHandler._curAttrData.extended;
  if (state.alternate.rows.length > 0) buffers.activateAltBuffer();
  loadBuffer(buffers.normal, state.normal, template);
  loadBuffer(buffers.alt, state.alternate, template);
  applyCursorState(core, state.cursor);
  coreService.isCursorHidden = state.cursorHidden;
  coreService.modes.insertMode = state.insertMode;
  Object.assign(coreService.decPrivateModes, state.privateModes);
  Object.assign(core.optionsService.rawOptions, state.options);
  core.coreMouseService.activeProtocol = state.mouse;
}
