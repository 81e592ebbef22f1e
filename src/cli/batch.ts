import { createInterface } from 'node:readline';
import { split } from 'shlex';
import { messageOf, ProgramaError } from '../protocol/errors.ts';
import { actFor, readInput, remoteCaller } from './caller.ts';
import type { Context } from './context.ts';
import { UsageError } from './errors.ts';
import { type Captured, capture, printPastCapture } from './stdio.ts';

/** A long input neither fills the memory nor goes by an old tree. */
const MAX_UNANSWERED = 500;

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
  let unanswered = 0;
  let reported = Promise.resolve();
  for await (const raw of lines) {
    number++;
    const line = raw.trimStart();
    if (!line || line.startsWith('#')) continue;
    const outcome = await capture(() => context.runLine(wordsOf(line)));
    const at = number;
    unanswered++;
    reported = reported.then(async () => {
      if (!(await report(at, outcome))) context.exitCode = 1;
      if (--unanswered === 0) context.knownTree = undefined;
    });
    if (!outcome.value?.answer || unanswered === MAX_UNANSWERED) await reported;
  }
  await reported;
}

/** Returns whether the line succeeded. */
async function report(line: number, { value, stdout, stderr, error }: Captured<Context>): Promise<boolean> {
  await value?.answer?.catch((failure: unknown) => {
    error = failure;
  });
  const exit_code = value && error === undefined ? value.exitCode : 1;
  const code = error instanceof ProgramaError ? error.code : error instanceof UsageError ? 'usage' : 'failed';
  const fault = error === undefined ? undefined : { code, message: messageOf(error) };
  const ok = exit_code === 0;
  printPastCapture(JSON.stringify({ line, ok, exit_code, stdout, stderr: stderr || undefined, error: fault }));
  return ok;
}
