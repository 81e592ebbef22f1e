import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import {
  MAX_IMAGE_BYTES,
  MAX_PIXELS,
  NOT_AN_IMAGE,
  PART_BYTES,
  TOO_MANY_BYTES,
  TOO_MANY_PIXELS,
} from '../../../vt/images/image.ts';
import { sizeInHeader } from '../../../vt/images/upload.ts';

async function readPart(path: string, part: number): Promise<Buffer> {
  // Should a pipe take the file's place, it cannot block us.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const start = part * PART_BYTES;
  return Buffer.concat(await file.createReadStream({ start, end: start + PART_BYTES - 1 }).toArray());
}

/** It gives no bytes of a file that is not an image. */
export async function readImageFile(path: string, part: number | undefined): Promise<ResultOf<'client.image_file'>> {
  const refusal = (reason: string): ProgramaError =>
    new ProgramaError('invalid_params', `cannot show ${path}: ${reason}`);
  const refuse = (error: unknown): Promise<never> => Promise.reject(refusal(messageOf(error)));
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw refusal('it is not a regular file');
  if (stats.size > MAX_IMAGE_BYTES) throw refusal(TOO_MANY_BYTES);
  const size = sizeInHeader(await readPart(path, 0).catch(refuse));
  if (!size) throw refusal(NOT_AN_IMAGE);
  if (size.width * size.height > MAX_PIXELS) throw refusal(TOO_MANY_PIXELS);
  return {
    image: { digest: [stats.dev, stats.ino, stats.ctimeMs, stats.size].join(), format: 'file', ...size },
    partCount: Math.ceil(stats.size / PART_BYTES),
    base64: part === undefined ? '' : (await readPart(path, part).catch(refuse)).toString('base64'),
  };
}
