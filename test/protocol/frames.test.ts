import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../../src/protocol/frames.ts';

test('however a stream is cut, its lines are the same, and each long one is refused once', () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\r'), maxLength: 12 });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, chunkBytes) => {
    const seen = [];
    const splitter = new LineSplitter((bytes) => seen.push(bytes.toString()), {
      bytes: 16,
      onExceeded: () => seen.push(null),
    });
    const stream = Buffer.from(lines.map((text) => `${text}\n`).join(''));
    // One buffer for every chunk, as a socket's reader has.
    const buffer = Buffer.alloc(chunkBytes);
    for (let at = 0; at < stream.length; at += chunkBytes)
      splitter.push(buffer.subarray(0, stream.copy(buffer, 0, at)));
    expect(seen).toEqual(lines.map((text) => (Buffer.byteLength(text) > 16 ? null : text)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
