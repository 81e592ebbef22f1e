import type { Size } from '../../base/geometry.ts';
import type { SequenceReader } from '../xterm/image-sequences.ts';
import type { Screen } from '../xterm/screen.ts';
import { Canvas } from './canvas.ts';
import type { ImageProtocol } from './image.ts';
import { ItermImages } from './iterm.ts';
import { KittyImages } from './kitty.ts';
import { withTiles } from './placeholders.ts';
import { readSixel } from './sixel.ts';

/** A terminal's images. It is made when a program first sends one. */
export class Images {
  readonly canvas: Canvas;
  private readonly kitty: KittyImages;
  private readonly iterm: ItermImages;

  constructor(screen: Screen, cell: () => Size) {
    this.canvas = new Canvas(screen, cell);
    this.kitty = new KittyImages(this.canvas);
    this.iterm = new ItermImages(this.canvas);
  }

  read(protocol: ImageProtocol): SequenceReader {
    return protocol === 'sixel' ? readSixel(this.canvas) : this[protocol].read();
  }

  /** A packed line as a client is to have it. */
  withTiles(packed: string): string {
    return withTiles(packed, this.kitty.virtualPlacementOf);
  }
}
