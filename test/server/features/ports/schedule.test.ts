import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { followUpDelay, ScanSchedule } from '../../../../src/server/features/ports/schedule.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

test('a flood brings one scan in 5 s and one after its end, and then no timer is left', async () => {
  const scan = vi.fn(async () => {});
  const schedule = new ScanSchedule(scan, () => {});
  for (let elapsed = 0; elapsed < 20_000; elapsed += 20) {
    schedule.soon('output');
    await vi.advanceTimersByTimeAsync(20);
  }
  expect(scan).toHaveBeenCalledTimes(4);
  await vi.advanceTimersByTimeAsync(5000);
  expect(scan).toHaveBeenCalledTimes(5);
  expect(vi.getTimerCount()).toBe(0);
});

test('callers who come during a scan share the next, even if that one fails', async () => {
  let fail: (error: Error) => void;
  const scan = vi.fn(async () => {}).mockImplementationOnce(() => new Promise((_, reject) => (fail = reject)));
  const schedule = new ScanSchedule(scan, () => {});
  const first = schedule.now();
  await vi.advanceTimersByTimeAsync(0);
  const later = [schedule.now(), schedule.now()];
  fail(new Error('no lsof'));
  await expect(first).rejects.toThrow('no lsof');
  await Promise.all(later);
  expect(scan).toHaveBeenCalledTimes(2);
});

test('a silent command is looked at every 5 s at least for a minute, and in the end no more', () => {
  const ages = [0];
  for (let delay = followUpDelay(0); delay; delay = followUpDelay(ages.at(-1))) ages.push(ages.at(-1) + delay);
  for (const age of ages.filter((age) => age < 60_000)) expect(followUpDelay(age)).toBeLessThanOrEqual(5000);
  expect(ages.length).toBeLessThan(25);
});
