import type { Worker } from 'node:worker_threads';
import { packagePath } from '../../../base/paths.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { JobInput, JobName, JobOutput } from './jobs.ts';
import type { JobReply, JobRequest } from './worker.ts';

const IDLE_MS = 5000;
const QUICK_BUDGET_MS = 50;
/** What overruns the quick thread is tried on the slow one, for each of these times in turn. */
const SLOW_BUDGETS_MS = [250, 1500] as const;

interface Queued {
  request: JobRequest;
  signal: AbortSignal | undefined;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** A worker thread that lives only while there is work for it. Jobs with the least time go first. */
class Thread {
  private readonly queue: Queued[] = [];
  private running: Queued | undefined;
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly givesWay: boolean) {}

  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    budgetMs: number,
    signal?: AbortSignal,
  ): Promise<JobOutput<Name>> {
    return new Promise((resolve, reject) => {
      const place = this.queue.findLastIndex(({ request }) => request.budgetMs <= budgetMs) + 1;
      this.queue.splice(place, 0, { request: { name, input, budgetMs }, signal, resolve, reject });
      if (!this.running) this.startNext();
    });
  }

  private startNext(): void {
    clearTimeout(this.idleTimer);
    for (this.running = this.queue.shift(); this.running; this.running = this.queue.shift()) {
      try {
        this.running.signal?.throwIfAborted();
        this.worker ??= this.startWorker();
        this.worker.postMessage(this.running.request);
        return;
      } catch (error) {
        this.running.reject(error);
      }
    }
    this.idleTimer = setTimeout(() => this.endWorker(), IDLE_MS).unref();
  }

  private startWorker(): Worker {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const worker = new Worker(packagePath('dist', 'search-worker.cjs'), {
      workerData: { givesWay: this.givesWay },
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    worker.on('message', (reply: JobReply) => this.finish(reply));
    worker.on('error', (error) => {
      if (this.worker !== worker) return;
      this.endWorker();
      this.finish({ error: messageOf(error) });
    });
    return worker;
  }

  private endWorker(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private finish(reply: JobReply): void {
    if ('error' in reply) this.running?.reject(new Error(reply.error));
    else this.running?.resolve(reply.output);
    this.startNext();
  }
}

const quick = new Thread(false);
const slow = new Thread(true);

export function tooSlowError(timeout_ms: number = SLOW_BUDGETS_MS[1]): ProgramaError {
  const message = 'the pattern takes too long to match. Simplify it: nested repeats such as (a+)+ are the usual cause';
  return new ProgramaError('timeout', message, { timeout_ms });
}

/** On the thread that everyone shares, where a pattern is stopped after a moment. */
export function runQuickly<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  signal?: AbortSignal,
): Promise<JobOutput<Name>> {
  return quick.run(name, input, QUICK_BUDGET_MS, signal);
}

/** For what was stopped there: it gets more time where it holds up only its like, and then fails with `timeout`. */
export async function runSlowly<Name extends JobName, Answer>(
  name: Name,
  input: JobInput<Name>,
  signal: AbortSignal,
  answerIn: (output: JobOutput<Name>) => Answer | undefined,
): Promise<Answer> {
  for (const budgetMs of SLOW_BUDGETS_MS) {
    const answer = answerIn(await slow.run(name, input, budgetMs, signal));
    if (answer !== undefined) return answer;
  }
  throw tooSlowError();
}
