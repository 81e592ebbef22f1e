import { execa } from 'execa';
import { messageOf } from '../../protocol/errors.ts';

/* The process that runs programs for the server. It ends, and ends them, when the server lets go of it. */

export interface RunResult {
  /** Undefined if it could not start, or was ended. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

interface Start {
  file: string;
  args: string[];
  options: { cwd?: string; env: NodeJS.ProcessEnv; timeout: number; maxBuffer?: number };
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
  const child = execa(file, args, { ...options, cancelSignal, extendEnv: false, stdin: 'ignore', reject: false });
  child.once('exit', () =>
    setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, LINGER_MS),
  );
  const { exitCode, stdout = '', stderr = '' } = await child;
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
