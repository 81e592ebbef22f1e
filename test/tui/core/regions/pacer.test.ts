import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pacer } from '../../../../src/tui/core/regions/pacer.ts';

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

test.each([3, 20])('changes that cost %d ms each are all drawn, and leave most of the time free', (cost) => {
  const { layOut, drawnAt } = changed(10, cost);
  layOut();
  expect(drawnAt).toHaveLength(1);
  vi.runAllTimers();
  expect(drawnAt).toHaveLength(10);
  expect((9 * cost) / (drawnAt.at(-1) as number)).toBeLessThan(1 / 4);
});

test('the change that has waited longest is drawn first', () => {
  const drawn: number[] = [];
  new Pacer(() => {}).run([2, 0, 1].map((since) => ({ since, draw: () => drawn.push(since) })));
  expect(drawn).toEqual([0, 1, 2]);
});

/** When a change that comes with the first of some keys is drawn. */
function drawnWhileTyping(keys: number, gapMs: number): number {
  const { pacer, layOut, drawnAt } = changed(1, 0);
  for (let key = 0; key < keys; key++) {
    pacer.noteKey();
    if (key === 0) layOut();
    vi.advanceTimersByTime(gapMs);
  }
  vi.runAllTimers();
  expect(drawnAt).toHaveLength(1);
  return drawnAt[0] as number;
}

test('after one key, a change waits until no second one is likely', () => {
  expect(drawnWhileTyping(1, 0)).toBeGreaterThan(100);
});

test.each([60, 80, 130, 200])(
  'with a key every %d ms, it is drawn soon after one, and long before the next',
  (gapMs) => {
    const at = drawnWhileTyping(20, gapMs);
    expect(at).toBeLessThan(10 * gapMs);
    expect(at % gapMs).toBeGreaterThan(0);
    expect(at % gapMs).toBeLessThan(gapMs / 2);
  },
);

test('a key that is held down delays a change, but not until it is let go', () => {
  const at = drawnWhileTyping(1000, 5);
  expect(at).toBeGreaterThan(drawnWhileTyping(20, 80));
  expect(at).toBeLessThan(2000);
});
