import type { Point, Rect, Size } from '../../../base/geometry.ts';
import type { Pen } from '../compositor/pen.ts';
import type { Rendering } from './jobs.ts';

/** Parts of a rendering, in its own cells, and the host's cell for its top left corner. */
export interface View {
  rendering: Rendering;
  origin: Point;
  parts: Rect[];
  /** The host has had text written in some of its cells, which may have wiped the pixels there. */
  isOverwritten: boolean;
}

/** One way to give pixels to the host. */
export interface Output {
  /** Makes the host show these, by name. It follows the text of each paint. */
  show(pen: Pen, views: Map<string, View>): void;
  /** The host's screen is about to be cleared. */
  clear(pen: Pen): void;
}

export const inPixels = ({ x, y, width, height }: Rect, cell: Size): Rect => ({
  x: x * cell.width,
  y: y * cell.height,
  width: width * cell.width,
  height: height * cell.height,
});
