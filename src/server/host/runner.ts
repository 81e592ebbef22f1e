import { open } from 'node:fs/promises';
import { execa } from 'execa';
import { collectOnlyWhenFull } from '../../base/runtime/heap.ts';
import { messageOf } from '../../protocol/errors.ts';

/* The process that runs programs for the server. It ends, and ends them, when the server lets go of it. */

export interface RunResult {
  /** Undefined if it could not start, or was ended. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

export interface Streams {
  input?: Uint8Array;
  /** `latin1` gives one character for each byte of output. Default: `utf8`. */
  encoding?: 'utf8' | 'latin1';
  /** Default: true. It takes a carriage return before the newline too. */
  stripFinalNewline?: boolean;
  /** Output goes straight to this new file, however large, and not into the result. */
  outputFile?: string;
}

interface Start {
  file: string;
  args: string[];
  options: Streams & { cwd?: string; env: NodeJS.ProcessEnv; timeout: number; maxBuffer?: number };
  /** Its output is reported as it comes, and it has no time limit. */
  isWatched: boolean;
  /** It goes on when the server has gone. */
  mustFinish?: boolean;
}

/** Without `start`, it cancels the earlier request with that id. */
export interface RunRequest {
  id: number;
  start?: Start;
}

export type RunReply = { id: number; result: RunResult } | { id: number; output: string };

/** How long the output of a program that has ended may stay open, held by something that it left in the background. */
const LINGER_MS = 1000;

/** Of a flood, the server gets only the end of each stretch. */
const REPORT = { everyMs: 100, characters: 16 * 1024 };
const KILL_AFTER_MS = 2000;

const running = new Map<number, { controller: AbortController; mustFinish?: boolean }>();

function reply(message: RunReply): void {
  if (process.connected) process.send?.(message, () => {});
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // It has ended by itself.
  }
}

/** In a process group of its own, so that cancelling also ends all that it has started. */
async function watch(id: number, { file, args, options }: Start, cancelSignal: AbortSignal): Promise<RunResult> {
  const { cwd, env } = options;
  const child = execa(file, args, {
    ...{ cwd, env, extendEnv: false, stdin: 'ignore' },
    ...{ detached: true, buffer: false, reject: false },
  });
  let output = '';
  let timer: NodeJS.Timeout | undefined;
  const report = (): void => {
    clearTimeout(timer);
    if (output) reply({ id, output });
    [output, timer] = ['', undefined];
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-REPORT.characters);
      timer ??= setTimeout(report, REPORT.everyMs);
    });
    child.once('exit', () => setTimeout(() => stream.destroy(), LINGER_MS));
  }
  const { pid } = child;
  cancelSignal.addEventListener('abort', () => {
    if (!pid) return;
    signalGroup(pid, 'SIGTERM');
    setTimeout(() => signalGroup(pid, 'SIGKILL'), KILL_AFTER_MS);
  });
  const { exitCode, originalMessage = '' } = await child;
  if (!pid) output += originalMessage;
  report();
  return { exitCode, stdout: '', stderr: '' };
}

async function run({ file, args, options }: Start, cancelSignal: AbortSignal): Promise<RunResult> {
  const { outputFile, ...others } = options;
  const output = outputFile ? await open(outputFile, 'wx') : undefined;
  const child = execa(file, args, {
    ...others,
    cancelSignal,
    extendEnv: false,
    stdin: options.input ? 'pipe' : 'ignore',
    // execa takes any descriptor, though its types know only the first few.
    stdout: (output?.fd ?? 'pipe') as 'pipe',
    reject: false,
  });
  child.once('exit', () =>
    setTimeout(() => {
      child.stdout?.destroy();
      child.stderr.destroy();
    }, LINGER_MS),
  );
  const { exitCode, stdout = '', stderr = '' } = await child;
  await output?.close();
  return { exitCode, stdout, stderr };
}

async function serve({ id, start }: RunRequest): Promise<void> {
  if (!start) return running.get(id)?.controller.abort();
  const controller = new AbortController();
  const { signal } = controller;
  running.set(id, { controller, mustFinish: start.mustFinish });
  const result = await (start.isWatched ? watch(id, start, signal) : run(start, signal)).catch((error: unknown) => ({
    exitCode: undefined,
    stdout: '',
    stderr: messageOf(error),
  }));
  running.delete(id);
  reply({ id, result });
}

collectOnlyWhenFull();
process.on('message', (request: RunRequest) => void serve(request));
process.on('disconnect', () => {
  if (running.size === 0) process.exit();
  // This process then ends with the last of them.
  for (const { controller, mustFinish } of running.values()) if (!mustFinish) controller.abort();
});
