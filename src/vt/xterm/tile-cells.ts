import { columnOfTile, isTileCode, keyOfColors, tileCode, tileStyle } from '../images/tiles.ts';
import { attrsOf } from './attrs.ts';
import { CELL_WORDS, CODE_POINT, type Core, NARROW, WIDE } from './internals.ts';

export interface DrawOptions {
  /**
   * Where the cursor ends: on the image's last row, `after` it or in its first column; `below` it; or where it was.
   * Only a cursor that moves scrolls the screen to make room.
   */
  cursor: 'after' | 'lastRow' | 'below' | 'stays';
  /** Cells that hold text keep it. */
  isUnderText?: boolean;
}

/** Neighbouring tiles of one placement. */
export interface TileRun {
  key: number;
  x: number;
  y: number;
  length: number;
}

const SPACE = NARROW | 0x20;

const isText = (content: number): boolean =>
  content !== NARROW && content !== SPACE && !isTileCode(content & CODE_POINT);

function setCell(data: Uint32Array, x: number, content: number, fg: number, bg: number): void {
  data[x * CELL_WORDS] = content;
  data[x * CELL_WORDS + 1] = fg;
  data[x * CELL_WORDS + 2] = bg;
}

/** Of one that has a half in this cell, the other half must go too. */
function blankWideCharacter(data: Uint32Array, x: number): void {
  for (const head of [x - 1, x]) {
    if (!((data[head * CELL_WORDS] ?? 0) & WIDE)) continue;
    setCell(data, head, NARROW, 0, 0);
    setCell(data, head + 1, NARROW, 0, 0);
  }
}

/** Writes a placement's tiles from the cursor on. Those beyond the right edge are left out. */
export function drawTiles(
  { _inputHandler: handler, _bufferService: screen }: Core,
  key: number,
  { cols, rows }: { cols: number; rows: number },
  { cursor, isUnderText }: DrawOptions,
): void {
  const buffer = handler._activeBuffer;
  const { fg, bg } = attrsOf(tileStyle(key), handler._curAttrData.extended);
  const left = Math.min(buffer.x, screen.cols - 1);
  const right = Math.min(left + cols, screen.cols);
  for (let row = 0; row < rows; row++) {
    if (row > 0 && cursor !== 'stays') handler.index();
    const y = cursor === 'stays' ? buffer.y + row : buffer.y;
    if (y >= screen.rows) break;
    const data = buffer.lines.get(y)._data;
    for (let x = left; x < right; x++) {
      if (isUnderText && isText(data[x * CELL_WORDS] as number)) continue;
      blankWideCharacter(data, x);
      setCell(data, x, NARROW | tileCode(x - left, row), fg, bg);
    }
    handler._dirtyRowTracker.markDirty(y);
  }
  if (cursor === 'below') handler.index();
  if (cursor === 'after') buffer.x = right;
}

export function tileRuns({ _inputHandler: handler, _bufferService: screen }: Core): TileRun[] {
  const runs: TileRun[] = [];
  for (let y = 0; y < screen.rows; y++) {
    const data = handler._activeBuffer.lines.get(y)._data;
    let run: TileRun | undefined;
    for (let x = 0, at = 0; x < screen.cols; x++, at += CELL_WORDS) {
      if (!isTileCode((data[at] as number) & CODE_POINT)) continue;
      const key = keyOfColors(data[at + 1] as number, data[at + 2] as number);
      if (run?.key !== key || run.x + run.length !== x) {
        run = { key, x, y, length: 0 };
        runs.push(run);
      }
      run.length++;
    }
  }
  return runs;
}

export function eraseTiles({ _inputHandler: handler }: Core, { x, y, length }: TileRun): void {
  const data = handler._activeBuffer.lines.get(y)._data;
  for (let column = x; column < x + length; column++) setCell(data, column, NARROW, 0, 0);
  handler._dirtyRowTracker.markDirty(y);
}

/** Carries each run that ends at column `edge` on over the blank cells after it, as far as its placement goes. */
export function extendTiles(core: Core, edge: number, colsOf: (key: number) => number): void {
  for (const { key, x, y, length } of tileRuns(core)) {
    if (x + length !== edge) continue;
    const data = core._inputHandler._activeBuffer.lines.get(y)._data;
    const [last = 0, fg = 0, bg = 0] = data.subarray((edge - 1) * CELL_WORDS);
    const missing = colsOf(key) - 1 - columnOfTile(last & CODE_POINT);
    const end = Math.min(edge + missing, core._bufferService.cols);
    for (let column = edge; column < end && data[column * CELL_WORDS] === NARROW; column++) {
      setCell(data, column, last + 1 + column - edge, fg, bg);
    }
  }
}

/** Prints a line of our own in the middle of a program's output. */
export function printNote({ _inputHandler: handler }: Core, text: string): void {
  const codePoints = Uint32Array.from(text, (character) => character.charCodeAt(0));
  handler.print(codePoints, 0, codePoints.length);
}
