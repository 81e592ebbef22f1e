import { expect, test } from 'vitest';
import { hasLongField, replyPieces } from '../../../../src/server/core/socket/dispatch.ts';

test('a long reply, made in pieces, reads as the same frame', () => {
  const items = Array.from({ length: 750 }, (_, line) => ({ line }));
  const result = { absent: undefined, text: `"\n${'x😀'.repeat(100_000)}`, items, none: [], next: null };
  expect([hasLongField(result), hasLongField({ text: 'short' })]).toEqual([true, false]);
  const frame = Buffer.concat([...replyPieces('a"', result)]).toString();
  expect(frame.indexOf('\n')).toBe(frame.length - 1);
  expect(JSON.parse(frame)).toEqual({ id: 'a"', ok: true, result });
});
