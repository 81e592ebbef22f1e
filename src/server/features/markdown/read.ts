import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { decodeFile } from '../../../base/files/text-file.ts';
import { errnoOf, messageOf, ProgramaError } from '../../../protocol/errors.ts';

/** A client styles all of a new text at once, and takes no keys meanwhile. */
const MAX_BYTES = 1024 * 1024;
const MAX_LINES = 20_000;

async function readBytes(path: string): Promise<Buffer> {
  // Merely opening a pipe or a device has effects. Should one take the file's place meanwhile, it cannot block us.
  if (!(await stat(path)).isFile()) throw new ProgramaError('invalid_params', `not a regular file: ${path}`);
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const bytes = Buffer.concat(await file.createReadStream({ end: MAX_BYTES }).toArray());
  if (bytes.length > MAX_BYTES) throw new ProgramaError('invalid_params', `the file is over 1 MiB: ${path}`);
  return bytes;
}

function textOf(bytes: Buffer, path: string): string {
  try {
    return decodeFile(bytes).text;
  } catch (error) {
    throw new ProgramaError('invalid_params', `not a text file: ${path}: ${messageOf(error)}`);
  }
}

function explained(error: unknown, path: string): ProgramaError {
  if (error instanceof ProgramaError) return error;
  const errno = errnoOf(error);
  if (errno === 'ENOENT' || errno === 'ENOTDIR')
    return new ProgramaError('not_found', `no such file: ${path}`, { path });
  if (errno === 'EACCES' || errno === 'EPERM') {
    return new ProgramaError('permission_denied', `no permission to read ${path}`, { path });
  }
  return new ProgramaError('unavailable', `cannot read ${path}: ${messageOf(error)}`, { path });
}

/** The text of a file, however an editor saved it. */
export async function readDocument(path: string): Promise<string> {
  const text = await readBytes(path)
    .then((bytes) => textOf(bytes, path))
    .catch((error: unknown) => Promise.reject(explained(error, path)));
  if (text.includes('\0')) throw new ProgramaError('invalid_params', `not a text file: ${path}`);
  const unified = text.replace(/\r\n?/g, '\n');
  if (unified.slice(0, -1).split('\n', MAX_LINES + 1).length > MAX_LINES)
    throw new ProgramaError('invalid_params', `the file is over 20,000 lines: ${path}`);
  return unified;
}
