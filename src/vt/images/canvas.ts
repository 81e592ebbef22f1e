import type { Size } from '../../base/geometry.ts';
import type { Screen } from '../xterm/screen.ts';
import { type DrawOptions, drawTiles, extendTiles, printNote } from '../xterm/tile-cells.ts';
import { keyOf, MAX_PIXELS, type Placement, TOO_MANY_PIXELS } from './image.ts';
import { ImageStore, type KittyName } from './store.ts';
import { MAX_COLS, MAX_ROWS } from './tiles.ts';

/** A screen as the three image protocols see it. */
export class Canvas {
  readonly store = new ImageStore();

  constructor(
    readonly screen: Screen,
    /** In pixels. */
    readonly cell: () => Size,
  ) {}

  /** Why a placement cannot be shown, if it cannot. */
  refusalOf({ image, cols, rows }: Placement): string | undefined {
    const { width, height } = this.cell();
    if (Math.max(image.width * image.height, cols * width * rows * height) > MAX_PIXELS) return TOO_MANY_PIXELS;
    return cols <= MAX_COLS && rows <= MAX_ROWS ? undefined : 'it would be over 1,024 columns or 512 rows';
  }

  /** Returns its key. */
  add(placement: Placement, name?: KittyName): number {
    const key = keyOf({ placement, name });
    this.store.addPlacement(key, placement, name);
    return key;
  }

  /** From the cursor, to the right and down. */
  draw(placement: Placement, options: DrawOptions, name?: KittyName): void {
    drawTiles(this.screen.core, this.add(placement, name), placement, options);
  }

  /** Tells the person, for a program that cannot be told. */
  showRefusal(reason: string): void {
    printNote(this.screen.core, `[image not shown: ${reason}]`);
  }

  /** Shows more of the images that the right edge had cut off at this width. */
  widen(fromCols: number): void {
    extendTiles(this.screen.core, fromCols, (key) => this.store.find(key)?.placement.cols ?? 0);
  }
}
