import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pacer } from '../../../src/tui/ui/pacer.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Regions that all change now, and each take `cost` ms to draw. */
function changed(count: number, cost: number) {
  const drawnAt: number[] = [];
  const since = performance.now();
  const draw = () => {
    drawnAt.push(performance.now() - since);
    vi.advanceTimersByTime(cost);
  };
  const layOut = () => pacer.run(Array.from({ length: count - drawnAt.length }, () => ({ since, draw })));
  const pacer = new Pacer(layOut);
  return { pacer, layOut, drawnAt };
}

test('a change is drawn at once when nobody types, and leaves no timer', () => {
  const { layOut, drawnAt } = changed(1, 3);
  layOut();
  expect([drawnAt, vi.getTimerCount()]).toEqual([[0], 0]);
});

test('many changes are drawn one at a time, with rests between', () => {
  const { layOut, drawnAt } = changed(3, 3);
  layOut();
  vi.runAllTimers();
  expect(drawnAt).toEqual([0, 21, 42]);
});

test.each([
  ['one key holds a change until the typing is over', 1, 0, [300]],
  ['steady typing lets it through just after a key', 10, 80, [175]],
  ['keys with no gap hold it for a second at most', 200, 10, [1000]],
])('%s', (_, keys, gapMs, expected) => {
  const { pacer, layOut, drawnAt } = changed(1, 0);
  for (let key = 0; key < keys; key++) {
    pacer.noteKey();
    if (key === 0) layOut();
    vi.advanceTimersByTime(gapMs);
  }
  vi.runAllTimers();
  expect(drawnAt).toEqual(expected);
});
