import { ProgramaError } from './errors.ts';
import { MAX_REQUEST_BYTES } from './frames.ts';

const MAX_DEPTH = 1000;
const MAX_VALUES = 100_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

export const tooLongError = (): ProgramaError =>
  new ProgramaError('invalid_request', 'a request is at most 8 MiB', { max_bytes: MAX_REQUEST_BYTES });

/** Refuses JSON that would take long to parse. That costs by the value, and 8 MiB can hold millions. */
export function checkRequestLimits(json: Buffer): void {
  if (json.length <= MAX_DEPTH) return;
  if (json.length > MAX_REQUEST_BYTES) throw tooLongError();
  let depth = 0;
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_DEPTH)
        throw new ProgramaError('invalid_request', 'a request is nested at most 1,000 deep', { max_depth: MAX_DEPTH });
      if (++values > MAX_VALUES)
        throw new ProgramaError('invalid_request', 'a request holds at most 100,000 values', {
          max_values: MAX_VALUES,
        });
    }
  }
}

/** For a paste, however it comes, and for a paste buffer. */
export const MAX_PASTE_BYTES = 32 * 1024 * 1024;

export const pasteTooLongError = (): ProgramaError =>
  new ProgramaError('limit_reached', 'a paste or a paste buffer is at most 32 MiB', { max_bytes: MAX_PASTE_BYTES });

/** Of an agent's question or reply, or a helper's report. The rest is cut off. */
export const MAX_REPORT_LENGTH = 64 * 1024;
