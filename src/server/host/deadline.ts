import { cancelledError } from '../../protocol/errors.ts';

/** About 25 days. Node would fire a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Gives the work a signal that aborts with the caller's or when time is up, and a promise that then fails. */
export async function withDeadline<Result>(
  milliseconds: number,
  callerSignal: AbortSignal,
  work: (signal: AbortSignal, aborted: Promise<never>) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  aborted.catch(() => {});
  const abort = (): void => controller.abort(cancelledError());
  const timer = setTimeout(abort, Math.min(milliseconds, MAX_TIMER_MS));
  callerSignal.addEventListener('abort', abort);
  try {
    return await work(signal, aborted);
  } finally {
    clearTimeout(timer);
    callerSignal.removeEventListener('abort', abort);
  }
}
