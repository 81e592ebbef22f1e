import { type ChildProcess, spawn } from 'node:child_process';
import { openSync } from 'node:fs';
import { packagePath } from '../../base/paths.ts';
import type { RunReply, RunRequest, RunResult, Streams } from './runner.ts';

/** The descriptors that a child process would inherit: PTY masters, which cannot be marked to close. */
export const inheritable = new Set<number>();

let opened: number | undefined;

export function nullDescriptor(): number {
  opened ??= openSync('/dev/null', 'r+');
  return opened;
}

/** A child's `stdio`, lengthened so that /dev/null covers every master. An inherited one would keep a closed pane alive. */
export function withMastersCovered<Entry>(stdio: readonly Entry[]): (Entry | number)[] {
  const count = Math.max(0, Math.max(...inheritable) + 1 - stdio.length);
  return [...stdio, ...new Array<number>(count).fill(nullDescriptor())];
}

export type { RunResult, Streams };

const DEFAULT_TIMEOUT_MS = 10_000;
/** Longer than any rest between two checks of a busy repository. */
const IDLE_MS = 30_000;

export interface Watching {
  cancelSignal?: AbortSignal;
  /** Gets the output as it comes, and the result then has none. Such a program has no time limit. */
  onOutput?(text: string): void;
  /** It is not ended when the server dies. */
  mustFinish?: boolean;
}

export interface RunOptions extends Streams, Watching {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** False: `env` is the whole environment. */
  extendEnv?: boolean;
  timeout?: number;
  /** Past this much output, the program is ended. */
  maxBuffer?: number;
}

let runner: Runner | undefined;

/** The server's end of the runner process, which lives only while there is work for it. */
class Runner {
  readonly child: ChildProcess;
  private readonly waiting = new Map<number, Pick<Watching, 'onOutput'> & { resolve(result: RunResult): void }>();
  private lastId = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    this.child = spawn(process.execPath, ['--max-semi-space-size=1', packagePath('dist', 'runner.cjs')], {
      cwd: '/',
      stdio: withMastersCovered(['ignore', 'ignore', 'ignore', 'ipc'] as const),
      serialization: 'advanced',
    });
    this.child.on('message', (reply: RunReply) =>
      'result' in reply ? this.finish(reply.id, reply.result) : this.waiting.get(reply.id)?.onOutput?.(reply.output),
    );
    this.child.on('error', () => this.end()).on('disconnect', () => this.end());
  }

  run(file: string, args: string[], given: RunOptions): Promise<RunResult> {
    const { cancelSignal, onOutput, mustFinish, extendEnv = true, timeout = DEFAULT_TIMEOUT_MS, ...others } = given;
    const id = ++this.lastId;
    const options = { ...others, timeout, env: { ...(extendEnv && process.env), ...given.env } };
    const cancel = (): void => this.send({ id });
    clearTimeout(this.idleTimer);
    const result = new Promise<RunResult>((resolve) => this.waiting.set(id, { resolve, onOutput }));
    this.send({ id, start: { file, args, options, isWatched: onOutput !== undefined, mustFinish } });
    if (cancelSignal?.aborted) cancel();
    cancelSignal?.addEventListener('abort', cancel);
    return result.finally(() => cancelSignal?.removeEventListener('abort', cancel));
  }

  private send(request: RunRequest): void {
    if (this.child.connected) this.child.send(request);
  }

  private finish(id: number, result: RunResult): void {
    this.waiting.get(id)?.resolve(result);
    this.waiting.delete(id);
    if (this.waiting.size === 0) this.idleTimer = setTimeout(() => this.end(), IDLE_MS).unref();
  }

  private end(): void {
    if (runner === this) runner = undefined;
    if (this.child.connected) this.child.disconnect();
    const result = { exitCode: undefined, stdout: '', stderr: 'the process that runs programs has ended' };
    for (const { resolve } of this.waiting.values()) resolve(result);
    this.waiting.clear();
  }
}

/** The parent of every program that `runProgram` is running. */
export const runnerPid = (): number | undefined => runner?.child.pid;

/**
 * The only way in which the server starts a program outside a terminal. A small process does it for us: from a server
 * with 200 terminals, each start would hold up every pane for tens of milliseconds.
 */
export async function runProgram(file: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  runner ??= new Runner();
  return runner.run(file, args, options);
}
