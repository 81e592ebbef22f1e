import { createInterface } from 'node:readline';
import { split } from 'shlex';
import { messageOf, ProgramaError } from '../protocol/errors.ts';
import { actFor, readInput, remoteCaller } from './caller.ts';
import type { Context } from './context.ts';
import { UsageError } from './errors.ts';
import { capture, printLine } from './stdio.ts';

const noInput = (): Promise<never> => Promise.reject(new UsageError('in a batch, standard input holds the commands'));

function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    throw new UsageError('a quote is not closed, or the line ends in a backslash');
  }
}

/** Runs each line of standard input as it comes, and prints one line of JSON for it. */
export async function runBatch(context: Context): Promise<void> {
  await context.connectOrStart();
  const lines = remoteCaller() ? (await readInput()).toString().split('\n') : createInterface({ input: process.stdin });
  actFor({ hasTerminal: false, readInput: noInput, attach: noInput });
  let number = 0;
  for await (const raw of lines) {
    number++;
    const line = raw.trimStart();
    if (!line || line.startsWith('#')) continue;
    const { value, error, stdout, stderr } = await capture(() => context.runLine(wordsOf(line)));
    const exit_code = value ?? 1;
    const code = error instanceof ProgramaError ? error.code : error instanceof UsageError ? 'usage' : 'failed';
    const fault = error === undefined ? undefined : { code, message: messageOf(error) };
    const result = { line: number, ok: exit_code === 0, exit_code, stdout, stderr: stderr || undefined, error: fault };
    printLine(JSON.stringify(result));
    if (exit_code !== 0) context.exitCode = 1;
  }
}
