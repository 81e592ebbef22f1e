import { inflateSync } from 'node:zlib';
import sharp, { type Sharp } from 'sharp';
import { Decoder, FINALIZER, introducer, sixelEncode } from 'sixel';
import type { Rect, Size } from '../../../base/geometry.ts';
import { type Image, MAX_IMAGE_BYTES, MAX_PIXELS, TOO_MANY_PIXELS } from '../../../vt/images/image.ts';
import type { Jobs, Rendering, Source, Target } from './jobs.ts';

// Other formats, such as SVG, can name files to read.
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({ operation: ['Png', 'Jpeg', 'Nsgif', 'Webp', 'Tiff'].map((name) => `VipsForeignLoad${name}Buffer`) });
sharp.cache(false);

const CLEAR = { r: 0, g: 0, b: 0, alpha: 0 };
const OPAQUE = 255;
/** Enough for half blocks to be averaged from. */
const BLOCK_CELL = { width: 4, height: 8 };

const fromPixels = (pixels: Uint8Array | Uint8ClampedArray, { width, height }: Size, channels: 3 | 4 = 4): Sharp =>
  sharp(pixels, { raw: { width, height, channels }, limitInputPixels: MAX_PIXELS });

function open(image: Image, sent: Uint8Array): Sharp {
  if (image.width * image.height > MAX_PIXELS) throw new Error(TOO_MANY_PIXELS);
  const channels = image.format === 'rgb' ? 3 : 4;
  const length = image.format === 'file' ? MAX_IMAGE_BYTES : image.width * image.height * channels;
  const bytes = image.isDeflated ? inflateSync(sent, { maxOutputLength: length }) : sent;
  if (image.format === 'file') return sharp(bytes, { limitInputPixels: MAX_PIXELS, failOn: 'error' });
  if (image.format !== 'sixel') return fromPixels(bytes.subarray(0, length), image, channels);
  // The decoder asks for room ahead of need.
  const decoder = new Decoder({ memoryLimit: 2 * MAX_PIXELS * 4 });
  decoder.init(0);
  decoder.decode(bytes);
  return fromPixels(decoder.data8, decoder);
}

/** The RGBA pixels of a placement's whole grid, at this size of cell. */
async function gridPixels({ placement, bytes }: Source, cell: Size, grid: Size): Promise<Buffer> {
  if (grid.width * grid.height > MAX_PIXELS) throw new Error(TOO_MANY_PIXELS);
  const { image, box, crop, fit } = placement;
  const left = Math.min(Math.round(box.x * cell.width), grid.width - 1);
  const top = Math.min(Math.round(box.y * cell.height), grid.height - 1);
  const width = Math.max(1, Math.min(Math.round(box.width * cell.width), grid.width - left));
  const height = Math.max(1, Math.min(Math.round(box.height * cell.height), grid.height - top));
  const source = open(image, bytes);
  return (crop ? source.extract(regionOf(crop)) : source.autoOrient())
    .resize(width, height, {
      fit: fit === 'stretch' ? 'fill' : 'contain',
      position: fit === 'center' ? 'centre' : 'left top',
      background: CLEAR,
    })
    .extend({ left, top, right: grid.width - left - width, bottom: grid.height - top - height, background: CLEAR })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw({ depth: 'uchar' })
    .toBuffer();
}

const regionOf = ({ x, y, width, height }: Rect) => ({ left: x, top: y, width, height });

/** A sixel is either drawn or not, so pixels that are partly clear are mixed with the background. */
function blend(pixels: Buffer, background: number): void {
  const behind = [background >> 16, (background >> 8) & 0xff, background & 0xff];
  for (let at = 0; at < pixels.length; at += 4) {
    const share = (pixels[at + 3] as number) / OPAQUE;
    if (share === 0 || share === 1) continue;
    behind.forEach((value, channel) => {
      pixels[at + channel] = (pixels[at + channel] as number) * share + value * (1 - share);
    });
    pixels[at + 3] = OPAQUE;
  }
}

async function render(source: Source, target: Target): Promise<Rendering> {
  const { cols, rows } = source.placement;
  const cell = target.kind === 'blocks' ? BLOCK_CELL : target.cell;
  const grid = { width: cols * cell.width, height: rows * cell.height };
  const pixels = await gridPixels(source, cell, grid);
  const blocks = await fromPixels(pixels, grid)
    .resize(cols, 2 * rows, { fit: 'fill', kernel: 'linear' })
    .raw()
    .toBuffer();
  if (target.kind === 'blocks') return { cols, rows, blocks, png: new Uint8Array(0) };
  if (target.kind === 'sixel') blend(pixels, target.background);
  const options = target.kind === 'sixel' ? { colours: target.colors, effort: 2 } : { compressionLevel: 2 };
  return { cols, rows, blocks, png: await fromPixels(pixels, grid).png(options).toBuffer() };
}

async function sixel(png: Uint8Array, part: Rect): Promise<string> {
  const pixels = new Uint8Array(
    await sharp(png).extract(regionOf(part)).toColourspace('srgb').ensureAlpha().raw().toBuffer(),
  );
  const palette = [...new Set(new Uint32Array(pixels.buffer))];
  // Reducing the colours can leave a pixel not quite clear, or not quite opaque.
  const drawn = palette.filter((color) => color >>> 24 > OPAQUE / 2);
  if (drawn.length === 0) return '';
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = (pixels[at] as number) > OPAQUE / 2 ? OPAQUE : 0;
  const opaque = drawn.map((color) => (color | 0xff000000) >>> 0);
  return introducer(1) + sixelEncode(pixels, part.width, part.height, opaque).replaceAll('\n', '') + FINALIZER;
}

export const jobs: Jobs = { render, sixel };
