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

test('a key holds a change back, but steady typing not for ever', () => {
  const once = changed(1, 0);
  once.pacer.noteKey();
  once.layOut();
  vi.runAllTimers();
  expect(once.drawnAt).toEqual([100]);

  const steady = changed(1, 0);
  for (let key = 0; key < 20; key++) {
    steady.pacer.noteKey();
    if (key === 0) steady.layOut();
    vi.advanceTimersByTime(50);
  }
  expect(steady.drawnAt).toEqual([600]);
});
