import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy result, or the last one once time is up. */
export async function until<Result>(
  limitMs: number,
  check: () => Result | Promise<Result>,
  everyMs = 25,
): Promise<Result> {
  const end = performance.now() + limitMs;
  for (; ; await sleep(everyMs)) {
    const result = await check();
    if (result || performance.now() >= end) return result;
  }
}
