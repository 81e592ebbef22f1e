import { expect, test } from 'vitest';
import { limitLines } from '../../../../src/tui/features/usage/limit-lines.ts';
import { PLAIN, TINTED } from '../../core/components/chrome-support.tsx';

const now = 1_000_000;
const linesFor = (used_percent, look = {}, resets_at = now + 7500) =>
  limitLines(
    {
      ...{ provider: 'openai', plan: 'pro', credits: '12', error: null },
      windows: [{ label: 'Weekly', used_percent, window_minutes: 10080, resets_at }],
    },
    { width: 44, theme: TINTED, now, hasBars: true, ...look },
  );
const textOf = (lines) => lines.map((spans) => spans.map(({ text }) => text).join(''));

test('a row has the share that is left, a bar of it, and the reset', () => {
  expect(textOf(linesFor(25))).toEqual([
    'OpenAI  Pro · 12 credits',
    'Weekly  resets in 2h 5m             75% left',
    '━'.repeat(33) + '─'.repeat(11),
  ]);
  expect(textOf(linesFor(100))[2]).toBe('─'.repeat(44));
});

test.for([
  [59.9, 'success'],
  [60, 'warning'],
  [84.9, 'warning'],
  [85, 'danger'],
])('with %d percent used, the bar has the colour of %s', ([used, color]) => {
  expect(linesFor(used)[2][0].color).toBe(TINTED[color]);
});

test('little room keeps the name and the share', () => {
  expect(textOf(linesFor(25, { width: 18, hasBars: false, theme: PLAIN })).slice(1)).toEqual(['Weekly    75% left']);
});
