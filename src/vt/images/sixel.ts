import type { SequenceReader } from '../xterm/image-sequences.ts';
import type { Canvas } from './canvas.ts';
import { extentOf, MAX_PIXELS, placementOf, TOO_MANY_PIXELS } from './image.ts';
import { Upload } from './upload.ts';

const BAND_HEIGHT = 6;
const RASTER_ATTRIBUTES = /^\s*"\d*;\d*;(\d+);(\d+)\D/;
const HEAD_LENGTH = 48;
const [REPEAT, CARRIAGE_RETURN, NEXT_BAND, ZERO, NINE, FIRST_SIXEL] = Array.from('!$-09?', (mark) =>
  mark.charCodeAt(0),
) as [number, number, number, number, number, number];

/** Follows the drawing position, which is all it takes to know the size of an image that does not state it. */
class Extent {
  width = 0;
  height = 0;
  /** The position has moved on to a band below all that was drawn. */
  endsOnNewBand = false;

  private x = 0;
  private y = 0;
  /** Set from `!` to the sixel that it repeats. */
  private repeat: number | undefined;

  follow(bytes: Buffer): void {
    for (const byte of bytes) {
      if (byte >= FIRST_SIXEL) {
        this.x += this.repeat || 1;
        this.repeat = undefined;
        if (this.x > this.width) this.width = this.x;
        this.height = this.y + BAND_HEIGHT;
      } else if (byte >= ZERO && byte <= NINE) {
        if (this.repeat !== undefined) this.repeat = this.repeat * 10 + byte - ZERO;
      } else if (byte === REPEAT) {
        this.repeat = 0;
      } else if (byte === CARRIAGE_RETURN || byte === NEXT_BAND) {
        this.x = 0;
        if (byte === NEXT_BAND) this.y += BAND_HEIGHT;
      }
    }
    this.endsOnNewBand = this.y >= this.height;
  }
}

/** Reads `DCS q`. */
export function readSixel(canvas: Canvas): SequenceReader {
  const upload = new Upload();
  const extent = new Extent();
  let head = '';
  const size = (): { width: number; height: number } => {
    const [width = 0, height = 0] = RASTER_ATTRIBUTES.exec(head)?.slice(1).map(Number) ?? [];
    return width && height ? { width, height } : { width: extent.width, height: extent.height };
  };
  return {
    put(text) {
      if (upload.refusal) return;
      if (head.length < HEAD_LENGTH) head += text.slice(0, HEAD_LENGTH);
      const bytes = Buffer.from(text, 'latin1');
      extent.follow(bytes);
      upload.add(bytes);
      const { width, height } = size();
      if (width * height > MAX_PIXELS) upload.refuse(TOO_MANY_PIXELS);
    },
    end() {
      if (extent.width === 0 && !upload.refusal) return;
      const image = { digest: upload.finish(), format: 'sixel', ...size() } as const;
      const placement = placementOf(image, extentOf(image, canvas.cell()), 'corner');
      const refusal = upload.refusal ?? canvas.refusalOf(placement);
      if (refusal) return canvas.showRefusal(refusal);
      canvas.store.add(image.digest, upload.parts);
      canvas.draw(placement, { cursor: extent.endsOnNewBand ? 'below' : 'lastRow' });
    },
  };
}
