import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { SpanLine } from '../../../../src/tui/core/components/span-line.tsx';
import { Region } from '../../../../src/tui/core/ink/region.tsx';

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

test('lines that are no longer shown are not kept in memory', () => {
  const region = new Region(() => {});
  onTestFinished(() => region.unmount());
  /** Enough for the lines to dwarf the code that is compiled meanwhile. */
  const width = 1000;
  /** A multiple of what the canvas keeps, so that its cache is as full each time. */
  const lines = 2000;
  const heapAfterDrawing = (name: string): number => {
    for (let count = 0; count < lines; count++)
      region.draw(<SpanLine spans={[{ text: `${name} ${count}`.padEnd(width, '─') }]} width={width} />, width);
    collect();
    return process.memoryUsage().heapUsed;
  };
  const before = heapAfterDrawing('first');
  const growth = heapAfterDrawing('second') - before;
  expect(region.rows[0]?.glyphs.join('')).toMatch(/^second 1999─+$/);
  // Keeping them would take two bytes a cell.
  expect(growth).toBeLessThan(lines * width);
});
