import { setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../protocol/errors.ts';
import { type JobName, jobs } from './jobs.ts';

export interface JobRequest {
  name: JobName;
  input: unknown;
  budgetMs: number;
}

export type JobReply = { output: unknown } | { error: string };

const LOW_PRIORITY = 10;

try {
  // Only Linux gives each thread a priority of its own.
  if (workerData.givesWay && process.platform === 'linux') setPriority(LOW_PRIORITY);
} catch {
  // It is lower already.
}

function answer({ name, input, budgetMs }: JobRequest): JobReply {
  try {
    return { output: jobs[name](input as never, budgetMs) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

parentPort?.on('message', (request: JobRequest) => parentPort?.postMessage(answer(request)));
