import { fstatSync, readSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { parseJson } from '../../base/files/json-value.ts';
import { readingInto } from '../../client/socket-io.ts';

/** Parsing more could take most of a hook's second. */
const MAX_PAYLOAD_BYTES = 4 * 1024 * 1024;
const HEAD_BYTES = 16 * 1024;
/** The whole fields with plain values at the start of an object. */
const LEADING_FIELDS = /^\s*\{(?:\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)\s*,)+/;

const textOf = (bytes: Buffer): string => bytes.toString().replace(/^\uFEFF/, '');

/** Agents put the ids and the event's name before a tool's output, so a payload that is cut short still says much. */
function parsePayload(bytes: Buffer): unknown {
  const whole = bytes.length <= MAX_PAYLOAD_BYTES ? parseJson(textOf(bytes)) : undefined;
  const fields = (): string => LEADING_FIELDS.exec(textOf(bytes.subarray(0, HEAD_BYTES)))?.[0] ?? '';
  return whole ?? parseJson(`${fields().slice(0, -1)}}`);
}

/** Not `process.stdin`, which is slow to set up, nor `fs.read`, whose waiting thread would keep us from exiting. */
function readPipe(limitMs: number): Promise<unknown> {
  const chunks: Buffer[] = [];
  let length = 0;
  return new Promise((resolve) => {
    const onread = readingInto((bytes) => {
      // The rest is taken and dropped, so that the agent's write does not fail.
      if (length > MAX_PAYLOAD_BYTES) return;
      length += bytes.length;
      chunks.push(Buffer.from(bytes));
      // Most payloads come in one piece, and then need not wait for a pipe that may never close.
      const whole = chunks.length === 1 ? parseJson(bytes.toString()) : undefined;
      if (!whole) return;
      // Reading on to the end would close the stream, which costs a millisecond.
      pipe.pause();
      resolve(whole);
    });
    const finish = (): void => resolve(parsePayload(Buffer.concat(chunks)));
    // On a starved machine, the time can be up before the pipe has been read once.
    setTimeout(() => setImmediate(finish), limitMs);
    const pipe = new Socket({ fd: 0, readable: true, writable: false, onread } as SocketConstructorOpts);
    pipe.on('end', finish).on('error', finish);
  });
}

/** The JSON on stdin, as far as it arrives in time. Undefined if there is none. */
export async function readPayload(limitMs: number): Promise<unknown> {
  const stats = fstatSync(0);
  if (stats.isFIFO() || stats.isSocket()) return readPipe(limitMs);
  // A terminal: a person is trying the command.
  if (!stats.isFile()) return undefined;
  const bytes = Buffer.allocUnsafe(Math.min(stats.size, MAX_PAYLOAD_BYTES));
  return parsePayload(bytes.subarray(0, readSync(0, bytes)));
}
