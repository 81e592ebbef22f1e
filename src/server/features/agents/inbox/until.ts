import { setTimeout as sleep } from 'node:timers/promises';

const CHECK_EVERY_MS = 25;

/** The first truthy result, or the last one once time is up. */
export async function until<Result>(limitMs: number, check: () => Result | Promise<Result>): Promise<Result> {
  const end = performance.now() + limitMs;
  for (; ; await sleep(CHECK_EVERY_MS)) {
    const result = await check();
    if (result || performance.now() >= end) return result;
  }
}
