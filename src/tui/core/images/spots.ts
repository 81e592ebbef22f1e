import type { Point, Rect } from '../../../base/geometry.ts';
import { columnOfTile, isTileCode, keyOfStyle, rowOfTile } from '../../../vt/images/tiles.ts';
import type { HostRow } from '../compositor/paint-row.ts';
import type { FileTileStyle, PlacedFile } from './file-images.ts';

/** Tiles side by side in a row of the host, as they are in their image. */
export interface Run {
  key: number;
  x: number;
  width: number;
  /** Where the image's top left cell is, or would be if nothing hid it. */
  origin: Point;
  /** Set unless a program sent the image. */
  file: PlacedFile | undefined;
}

/** One placement at one place on the host, and the parts of it that show, in the image's own cells. */
export interface Spot {
  key: number;
  origin: Point;
  file: PlacedFile | undefined;
  parts: Rect[];
}

export const nameOfPoint = ({ x, y }: Point): string => `${x},${y}`;

export function runsOf({ glyphs, styles }: HostRow, y: number): Run[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  for (let x = 0; x < glyphs.length; x++) {
    const code = (glyphs[x] as string).codePointAt(0) ?? 0;
    const style = styles[x] as FileTileStyle;
    const key = isTileCode(code) ? keyOfStyle(style) : undefined;
    if (key === undefined) continue;
    const [left, top] = [x - columnOfTile(code), y - rowOfTile(code)];
    if (run?.key !== key || run.x + run.width !== x || run.origin.x !== left || run.origin.y !== top) {
      run = { key, x, width: 0, origin: { x: left, y: top }, file: style.file };
      runs.push(run);
    }
    run.width++;
  }
  return runs;
}

export const nameOfSpot = ({ key, origin }: Run | Spot): string => `${key}@${nameOfPoint(origin)}`;

/** By name. Runs of the same columns, one under another, make one part. */
export function spotsOf(rows: readonly Run[][]): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  rows.forEach((runs, hostY) => {
    for (const run of runs) {
      const { key, origin, file, width } = run;
      const spot = spots.get(nameOfSpot(run)) ?? { key, origin, file, parts: [] };
      spots.set(nameOfSpot(run), spot);
      const [x, y] = [run.x - origin.x, hostY - origin.y];
      const above = spot.parts.findLast((part) => part.x === x && part.width === width && part.y + part.height === y);
      if (above) above.height++;
      else spot.parts.push({ x, y, width, height: 1 });
    }
  });
  return spots;
}
