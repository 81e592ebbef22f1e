import { createHash } from 'node:crypto';
import type { Rect, Size } from '../../base/geometry.ts';

export const MAX_PIXELS = 25_000_000;
/** Of one image, as it was sent but for base64. */
export const MAX_IMAGE_BYTES = 32 * 1024 * 1024;

export const TOO_MANY_PIXELS = 'it has over 25 million pixels';
export const TOO_MANY_BYTES = 'it is over 32 MiB';
export const NOT_AN_IMAGE = 'it is in no format that can be shown';

/** A client fetches an image a part at a time, so that frames pass between the parts. */
export const PART_BYTES = 256 * 1024;

export type ImageProtocol = 'kitty' | 'sixel' | 'iterm';

/** What a decoder must know of an image's bytes. A file of unknown size has a width and height of 0. */
export interface Image extends Size {
  digest: string;
  /** A `file` is a PNG, JPEG, GIF, WebP or TIFF. */
  format: 'file' | 'sixel' | 'rgb' | 'rgba';
  isDeflated?: boolean;
}

/** An image laid over a grid of cells. It is in cells, so each client draws it at its own terminal's size. */
export interface Placement {
  image: Image;
  cols: number;
  rows: number;
  /** The image's place in the grid, in cells and parts of them. */
  box: Rect;
  /** Unless it is stretched, it keeps its shape, in the box's top left corner or its centre. */
  fit: 'stretch' | 'corner' | 'center';
  /** The pixels to show, if not all. */
  crop?: Rect;
}

/** The same content always has the same key, so what a client has drawn for one is never out of date. */
export const keyOf = (content: object): number =>
  createHash('sha1').update(JSON.stringify(content)).digest().readUIntBE(0, 6);

/** The size in cells of an image that is asked to have this many columns or rows, or else to keep its own size. */
export function extentOf({ width, height }: Size, cell: Size, cols = 0, rows = 0): Size {
  const own = { width: width / cell.width, height: height / cell.height };
  const scale = cols ? cols / own.width : rows ? rows / own.height : 1;
  return { width: cols || own.width * scale, height: rows || own.height * scale };
}

/** Rounding must not add a cell to an extent that fills its last one exactly. */
const cellsFor = (extent: number): number => Math.max(1, Math.ceil(extent - 1e-6));

/** On the smallest grid that holds the box. */
export function placementOf(image: Image, box: Size & Partial<Rect>, fit: Placement['fit'], crop?: Rect): Placement {
  const { x = 0, y = 0, width, height } = box;
  return { image, cols: cellsFor(x + width), rows: cellsFor(y + height), box: { x, y, width, height }, fit, crop };
}
