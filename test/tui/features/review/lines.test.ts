import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords, linesOf, sideBySide } from '../../../../src/tui/features/review/lines.ts';

const hunk = (lines: string[]) => linesOf({ oldStart: 1, newStart: 1, heading: '', lines }, 'id');
const marked = (...lines: string[]) =>
  hunk(lines).map((line) => changedWords(line).map(([from, to]) => line.text.slice(from, to)));

test('each changed word is marked, against the line that is most like it, unless all was rewritten', () => {
  expect(marked('-send(a, timeout, b)', '+// Why', '+send(x, timeout, größe)')).toEqual([
    ['a', 'b'],
    [],
    ['x', 'größe'],
  ]);
  expect(marked('-one thing here', '+quite another matter')).toEqual([[], []]);
});

test('side by side, each column has all the lines of its file, in order', () => {
  const run = fc.array(fc.constantFrom('a', 'ab', 'b', 'cb'), { maxLength: 5 });
  const block = fc
    .tuple(run, run)
    .map(([gone, come]) => [...gone.map((x) => `-${x}`), ...come.map((x) => `+${x}`), ' c']);
  const property = fc.property(fc.array(block, { maxLength: 3 }), fc.boolean(), (blocks, endsInChange) => {
    const lines = hunk(blocks.flat().slice(0, endsInChange ? -1 : undefined));
    const rows = sideBySide(lines);
    const left = rows.flatMap((line) => (line.sign === '+' ? (line.counterpart ?? []) : line));
    expect(left.map(({ oldNumber }) => oldNumber)).toEqual(lines.map(({ oldNumber }) => oldNumber).filter(Boolean));
    const right = (all) => all.filter(({ sign }) => sign !== '-').map(({ newNumber }) => newNumber);
    expect(right(rows)).toEqual(right(lines));
  });
  fc.assert(property, { seed: 1 });
});
