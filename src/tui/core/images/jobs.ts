import type { Rect, Size } from '../../../base/geometry.ts';
import type { Placement } from '../../../vt/images/image.ts';

/* What the decoder is asked to do. */

/** How the host is given images. */
export type Target =
  | { kind: 'blocks' }
  | { kind: 'kitty'; cell: Size }
  | { kind: 'sixel'; cell: Size; colors: number; background: number };

export interface Source {
  placement: Placement;
  bytes: Uint8Array;
}

/** A placement, drawn for one target. */
export interface Rendering {
  cols: number;
  rows: number;
  /** RGBA, two pixels to a cell, one above the other. */
  blocks: Uint8Array;
  /** Exactly as large as its cells on the host. It is empty for blocks, and has few enough colours for sixel. */
  png: Uint8Array;
}

export interface Jobs {
  render(source: Source, target: Target): Promise<Rendering>;
  /** The sequence for these pixels of a rendering. */
  sixel(png: Uint8Array, part: Rect): Promise<string>;
}

export type Request = { [Name in keyof Jobs]: { name: Name; args: Parameters<Jobs[Name]> } }[keyof Jobs];
export type Reply = { result: unknown } | { error: string };
