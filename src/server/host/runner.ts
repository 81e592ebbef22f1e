import { open } from 'node:fs/promises';
import { execa } from 'execa';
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
  /** Output goes straight to this new file, however large, and not into the result. */
  outputFile?: string;
}

interface Start {
  file: string;
  args: string[];
  options: Streams & { cwd?: string; env: NodeJS.ProcessEnv; timeout: number; maxBuffer?: number };
}

/** Without `start`, it cancels the earlier request with that id. */
export interface RunRequest {
  id: number;
  start?: Start;
}

export interface RunReply {
  id: number;
  result: RunResult;
}

/** How long the output of a program that has ended may stay open, held by something that it left in the background. */
const LINGER_MS = 1000;

const running = new Map<number, AbortController>();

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
  if (!start) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const result = await run(start, controller.signal).catch((error: unknown) => ({
    exitCode: undefined,
    stdout: '',
    stderr: messageOf(error),
  }));
  running.delete(id);
  process.send?.({ id, result } satisfies RunReply);
}

process.on('message', (request: RunRequest) => void serve(request));
process.on('disconnect', () => process.exit());
