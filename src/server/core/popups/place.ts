import { cellsOfExtent, clamp, type Rect, type Size } from '../../../base/geometry.ts';

export interface Placement {
  /** Cells, or a share like `80%`. */
  width: number | string;
  height: number | string;
  x?: number;
  y?: number;
  border: boolean;
}

/** In a smaller popup, the program gets every cell. */
const MIN_BORDERED = { width: 12, height: 5 };

function span(wanted: number | string, at: number | undefined, room: number): [start: number, length: number] {
  const length = clamp(cellsOfExtent(wanted, room), 2, room);
  return [clamp(at ?? Math.floor((room - length) / 2), 0, room - length), length];
}

/** Where a popup and its program's cells go, as nearly as fits. */
export function placePopup(wanted: Placement, area: Size): { frame: Rect; content: Rect } {
  const [x, width] = span(wanted.width, wanted.x, area.width);
  const [y, height] = span(wanted.height, wanted.y, area.height);
  const frame = { x, y, width, height };
  const hasBorder = wanted.border && width >= MIN_BORDERED.width && height >= MIN_BORDERED.height;
  return { frame, content: hasBorder ? { x: x + 1, y: y + 1, width: width - 2, height: height - 2 } : frame };
}
