import { clamp, type Size } from '../../base/geometry.ts';
import type { SequenceReader } from '../xterm/image-sequences.ts';
import type { Canvas } from './canvas.ts';
import { extentOf, MAX_IMAGE_BYTES, NOT_AN_IMAGE, placementOf, TOO_MANY_BYTES } from './image.ts';
import { headedReader } from './reader.ts';
import { Upload } from './upload.ts';

interface File {
  options: Map<string, string>;
  upload: Upload;
}

/** In cells, from `N`, `Npx` or `N%`. It is 0 for `auto`. */
function cellsOf(extent = '', room: number, pixelsPerCell: number): number {
  const [, amount = 0, unit] = /^(\d{1,6})(px|%)?$/.exec(extent) ?? [];
  return Number(amount) * (unit === 'px' ? 1 / pixelsPerCell : unit === '%' ? room / 100 : 1);
}

/** Undefined for a file that is to be downloaded, which a program may not have us do. */
function fileOf(fields: string): File | undefined {
  const options = new Map(fields.split(';').map((field) => field.split('=', 2) as [string, string]));
  if (options.get('inline') !== '1') return undefined;
  const upload = new Upload();
  if (Number(options.get('size')) > MAX_IMAGE_BYTES) upload.refuse(TOO_MANY_BYTES);
  return { options, upload };
}

/** iTerm2's inline files: `OSC 1337`, whole or in parts. */
export class ItermImages {
  private file: File | undefined;

  constructor(private readonly canvas: Canvas) {}

  read(): SequenceReader {
    return headedReader(/^FilePart=|:/, (head) => {
      const [, command, fields = ''] = /^(\w+)=?([^:]*)/.exec(head) ?? [];
      if (command === 'File' || command === 'MultipartFile') this.file = fileOf(fields);
      const { file } = this;
      return {
        put: (text) => {
          if (command === 'File' || command === 'FilePart') file?.upload.addBase64(text);
        },
        end: () => {
          if (command !== 'File' && command !== 'FileEnd') return;
          this.file = undefined;
          const refusal = file && this.show(file);
          if (refusal) this.canvas.showRefusal(refusal);
        },
      };
    });
  }

  /** Returns why it is not shown, if it is not. */
  private show({ options, upload }: File): string | undefined {
    const { canvas } = this;
    const digest = upload.finish();
    const size = upload.sizeOfFile();
    const extent = this.extentOf(size, options);
    if (upload.refusal || !extent) return upload.refusal ?? NOT_AN_IMAGE;
    const image = { digest, format: 'file', width: 0, height: 0, ...size } as const;
    const placement = placementOf(image, extent, options.get('preserveAspectRatio') === '0' ? 'stretch' : 'corner');
    const refusal = canvas.refusalOf(placement);
    if (refusal) return refusal;
    canvas.store.add(digest, upload.parts);
    canvas.draw(placement, { cursor: options.get('doNotMoveCursor') === '1' ? 'stays' : 'after' });
    return undefined;
  }

  /** A file whose header we cannot read, as a TIFF's, must be given both its width and its height. */
  private extentOf(size: Size | undefined, options: File['options']): Size | undefined {
    const { screen } = this.canvas;
    const cell = this.canvas.cell();
    const cols = cellsOf(options.get('width'), screen.cols, cell.width);
    const rows = cellsOf(options.get('height'), screen.rows, cell.height);
    if (cols && rows) return { width: cols, height: rows };
    if (!size) return undefined;
    const { width, height } = extentOf(size, cell, cols, rows);
    const scale = clamp((screen.cols - screen.cursor.x) / width, 0, 1);
    return { width: width * scale, height: height * scale };
  }
}
