import type { Rect, Size } from '../../../base/geometry.ts';
import { PLAIN } from '../../../vt/style.ts';
import type { Pen } from '../compositor/pen.ts';
import type { Decoder } from './decoder.ts';
import type { Rendering } from './jobs.ts';
import { inPixels, type Output, type View } from './output.ts';

/** xterm draws no more of one image than this, each way. */
const MAX_SIDE_PIXELS = 1000;

function piecesOf(part: Rect, cell: Size): Rect[] {
  const cols = Math.max(1, Math.floor(MAX_SIDE_PIXELS / cell.width));
  const rows = Math.max(1, Math.floor(MAX_SIDE_PIXELS / cell.height));
  const pieces: Rect[] = [];
  for (let y = 0; y < part.height; y += rows) {
    for (let x = 0; x < part.width; x += cols) {
      const [width, height] = [Math.min(cols, part.width - x), Math.min(rows, part.height - y)];
      pieces.push({ x: part.x + x, y: part.y + y, width, height });
    }
  }
  return pieces;
}

const nameOf = ({ x, y, width, height }: Rect): string => `${x},${y},${width},${height}`;

/** Sixel has no way to move or take back an image: text wipes it, and what was wiped is drawn again. */
export class SixelOutput implements Output {
  /** For each rendering on the screen, the sequences of its pieces, so that a scroll need not encode them again. */
  private encoded = new Map<Rendering, Map<string, string>>();
  /** The views that the host shows in full. */
  private readonly drawn = new Map<string, Rendering>();
  private isEncoding = false;

  constructor(
    private readonly cell: Size,
    private readonly decoder: Decoder,
    private readonly onEncoded: () => void,
  ) {}

  show(pen: Pen, views: Map<string, View>): void {
    for (const [name, rendering] of this.drawn) {
      const view = views.get(name);
      if (view?.rendering !== rendering || view.isOverwritten) this.drawn.delete(name);
    }
    const before = this.encoded;
    this.encoded = new Map();
    for (const [name, view] of views) {
      const { rendering, origin } = view;
      const pieces = view.parts.flatMap((part) => piecesOf(part, this.cell));
      const sequences = this.encoded.get(rendering) ?? new Map<string, string>();
      this.encoded.set(rendering, sequences);
      for (const piece of pieces) {
        const known = before.get(rendering)?.get(nameOf(piece));
        if (known !== undefined) sequences.set(nameOf(piece), known);
      }
      if (this.drawn.has(name)) continue;
      const missing = pieces.find((piece) => !sequences.has(nameOf(piece)));
      if (missing) {
        void this.encode(rendering, missing);
        continue;
      }
      pen.use(PLAIN);
      for (const piece of pieces) {
        pen.moveTo(origin.x + piece.x, origin.y + piece.y);
        pen.output += sequences.get(nameOf(piece));
        // Terminals disagree on where an image leaves the cursor.
        pen.x = pen.y = -1;
      }
      this.drawn.set(name, rendering);
    }
  }

  clear(): void {
    this.drawn.clear();
  }

  /** One at a time, so that a view which scrolls past leaves no backlog. */
  private async encode(rendering: Rendering, piece: Rect): Promise<void> {
    if (this.isEncoding) return;
    this.isEncoding = true;
    const sequence = await this.decoder.run('sixel', rendering.png, inPixels(piece, this.cell)).catch(() => '');
    this.encoded.get(rendering)?.set(nameOf(piece), sequence);
    this.isEncoding = false;
    this.onEncoded();
  }
}
