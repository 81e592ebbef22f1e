import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capResult, MAX_BYTES } from '../../src/mcp/size-cap.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n + 1}`);
const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

test('10,000 lines pass whole, and one more drops the oldest', () => {
  const result = { surface_ref: 'surface:1', text: 'x\n'.repeat(10_000) };
  expect(capResult(result)).toBe(result);
  expect(capResult({ ...result, text: `y\n${result.text}` })).toEqual({ ...result, truncated: true });
});

test('text over the byte limit keeps its last whole lines', () => {
  const lines = numbered(5000).map((line) => `${line} ${'語'.repeat(50)}`);
  const capped = capResult({ text: lines.join('\n') });
  const kept = capped.text.split('\n');
  expect(kept).toEqual(lines.slice(-kept.length));
  expect(sizeOf(capped)).toBeLessThanOrEqual(MAX_BYTES);
  expect(sizeOf(capped)).toBeGreaterThan(MAX_BYTES - 500);
});

test('one huge line is cut between characters', () => {
  for (const tail of ['', 'a', 'ab', 'abc']) {
    expect(capResult({ text: `${'😀'.repeat(100_000)}${tail}` }).text).toMatch(/^😀{11000,}a?b?c?$/u);
  }
});

test('a result that is cut twice, as through tool_call, loses nothing more', () => {
  const capped = capResult({ text: 'x'.repeat(300_000) });
  expect(capResult(capped)).toBe(capped);
});

test('the next page starts where a page was cut', () => {
  const matches = numbered(50).map((name) => ({ name, text: 'x'.repeat(10_000) }));
  expect(capResult({ matches, nextOffset: 150 }, 100)).toEqual({
    matches: matches.slice(0, 4),
    nextOffset: 104,
    truncated: true,
  });
});

test('a result of any shape ends within the limit', () => {
  const filler = fc.tuple(fc.constantFrom('a', '"\\', 'é\n', '\x1b'), fc.nat(150_000)).map(([s, n]) => s.repeat(n));
  const wide = fc.constant(Object.fromEntries(numbered(30_000).map((name) => [name, 1])));
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      filler,
      fc.integer(),
      wide,
      fc.array(tie('value'), { maxLength: 3 }),
      tie('record'),
    ),
    record: fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('value')),
  }));
  const fits = (result) => sizeOf(capResult(result, 0)) <= MAX_BYTES;
  fc.assert(fc.property(record, fits), { seed: 1, numRuns: 15, endOnFailure: true });
});
