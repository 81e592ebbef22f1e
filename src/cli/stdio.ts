import { writeSync } from 'node:fs';
import { errnoOf } from '../protocol/errors.ts';
import { remoteCaller } from './caller.ts';

const FULL_PIPE_WAIT_MS = 1;

declare global {
  /** While set, it gets what is printed. A global, since each bundle has its own copy of this module. */
  var programaPrinted: Record<1 | 2, Buffer[]> | undefined;
}

export interface Captured<Value> {
  value?: Value;
  error?: unknown;
  stdout: string;
  stderr: string;
}

/** Runs the work, and returns what it printed in place of printing that. */
export async function capture<Value>(work: () => Promise<Value>): Promise<Captured<Value>> {
  const printed = { 1: [], 2: [] };
  globalThis.programaPrinted = printed;
  const outcome = await (async () => ({ value: await work() }))().catch((error: unknown) => ({ error }));
  globalThis.programaPrinted = undefined;
  return { ...outcome, stdout: Buffer.concat(printed[1]).toString(), stderr: Buffer.concat(printed[2]).toString() };
}

/**
 * Writes all of the text before it returns, so an exit never cuts it short.
 * `process.stdout` would not promise that, and takes milliseconds to set up.
 */
function writeAll(descriptor: 1 | 2, text: string | Buffer, isCapturable = true): void {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  if (isCapturable && globalThis.programaPrinted?.[descriptor].push(bytes)) return;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const errno = errnoOf(error);
      // The reader has all that it wants, as with `| head`.
      if (errno === 'EPIPE' || errno === 'ECONNRESET') process.exit(descriptor === 1 ? 0 : 1);
      if (errno !== 'EAGAIN') throw error;
      // Another program made the descriptor non-blocking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}

export const print = (text: string | Buffer): void => writeAll(1, text);
export const printLine = (line: string): void => writeAll(1, `${line}\n`);
export const printPastCapture = (line: string): void => writeAll(1, `${line}\n`, false);
export const printToStderr = (bytes: Buffer): void => writeAll(2, bytes);
export const printError = (line: string): void => writeAll(2, `${line}\n`);

export function hasTerminal(): boolean {
  const { isatty } = process.getBuiltinModule('node:tty');
  return remoteCaller()?.hasTerminal ?? (isatty(0) && isatty(1));
}

/** Anything but a yes is a no. */
export async function askYesOrNo(question: string): Promise<boolean> {
  const { createInterface } = process.getBuiltinModule('node:readline');
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) =>
    reader.once('close', () => resolve('')).question(`${question} [y/N] `, resolve),
  );
  reader.close();
  return /^y(es)?$/i.test(answer.trim());
}
