import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersection } from '../../../src/base/geometry.ts';
import { arrange, equalized, lengthOf, withDividerMoved } from '../../../src/server/model/arrange.ts';
import { paneIdsOf, withoutPane, withSplit } from '../../../src/server/model/layout.ts';

const RUNS = { seed: 1, numRuns: 400 };
const ROOMY = { width: 400, height: 200 };

const layoutsOf = (...directions) =>
  fc
    .array(fc.tuple(fc.nat(), fc.constantFrom(...directions), fc.integer({ min: 1, max: 99 })), {
      minLength: 1,
      maxLength: 10,
    })
    .map((splits) =>
      splits.reduce(
        (layout, [target, direction, percent], n) =>
          withSplit(layout, pick(paneIdsOf(layout), target), {
            splitId: `s${n}`,
            paneId: `p${n}`,
            direction,
            share: percent / 100,
          }),
        { kind: 'pane', id: 'first' },
      ),
    );
const layouts = layoutsOf('left', 'right', 'up', 'down');
const areas = fc.record({ width: fc.integer({ min: 1, max: 300 }), height: fc.integer({ min: 1, max: 100 }) });

const pick = (items, n) => items[n % items.length];
const cells = ({ width, height }) => width * height;
const framesOf = (layout, area) => paneIdsOf(layout).map((id) => arrange(layout, area).frames.get(id));
const offsetOf = ({ axis, rect }) => (axis === 'horizontal' ? rect.x : rect.y);

test('panes and dividers tile the area, and no pane is under the least size', () => {
  const property = fc.property(layouts, areas, (layout, area) => {
    const { frames, dividers } = arrange(layout, area);
    const whole = frames.get(layout.id);
    const panes = framesOf(layout, area);
    const tiles = [...panes, ...dividers.filter(({ axis }) => axis === 'horizontal').map(({ rect }) => rect)];
    expect(tiles.reduce((sum, tile) => sum + cells(tile), 0)).toBe(cells(whole));
    expect(tiles.map((tile) => intersection(tile, whole))).toEqual(tiles);
    expect(tiles.filter((a) => tiles.some((b) => a !== b && cells(intersection(a, b)) > 0))).toEqual([]);
    expect(panes.filter(({ width, height }) => width < 10 || height < 4)).toEqual([]);
    // The area is exceeded only when some pane could not be smaller.
    if (whole.width !== area.width) expect(Math.min(...panes.map(({ width }) => width))).toBe(10);
    if (whole.height !== area.height) expect(Math.min(...panes.map(({ height }) => height))).toBe(4);
  });
  fc.assert(property, RUNS);
});

test('a divider moves as far as asked and alone, unless a pane reaches the least size', () => {
  const property = fc.property(layouts, areas, fc.nat(), fc.integer({ min: -40, max: 40 }), (layout, area, n, by) => {
    const before = arrange(layout, area).dividers;
    const divider = pick(before, n);
    const moved = withDividerMoved(layout, area, divider.splitId, by);
    const shifts = arrange(moved, area).dividers.map((after, index) => offsetOf(after) - offsetOf(before[index]));
    expect(shifts.filter((shift) => shift * by < 0 || Math.abs(shift) > Math.abs(by))).toEqual([]);
    const least = divider.axis === 'horizontal' ? 10 : 4;
    if (framesOf(moved, area).some((frame) => lengthOf(frame, divider.axis) === least)) return;
    expect(shifts).toEqual(before.map((other) => (other === divider ? by : 0)));
  });
  fc.assert(property, RUNS);
});

test.for([
  ['horizontal', layoutsOf('left', 'right')],
  ['vertical', layoutsOf('up', 'down')],
])('equalized %s panes differ by at most one cell', ([axis, inLine]) => {
  const property = fc.property(inLine, areas, (layout, area) => {
    const lengths = framesOf(equalized(layout, area), area).map((frame) => lengthOf(frame, axis));
    expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThanOrEqual(1);
  });
  fc.assert(property, RUNS);
});

test('equalizing one axis leaves the other alone, and a second time changes nothing', () => {
  const property = fc.property(layouts, areas, (layout, area) => {
    const heights = (tree) => framesOf(tree, area).map(({ height }) => height);
    expect(heights(equalized(layout, area, 'horizontal'))).toEqual(heights(layout));
    const even = equalized(layout, area);
    expect(framesOf(equalized(even, area), area)).toEqual(framesOf(even, area));
  });
  fc.assert(property, RUNS);
});

test('closing a new pane gives back the layout before it', () => {
  const property = fc.property(layouts, fc.nat(), (layout, n) => {
    const split = withSplit(layout, pick(paneIdsOf(layout), n), {
      splitId: 's',
      paneId: 'p',
      direction: 'left',
      share: 0.3,
    });
    expect(framesOf(withoutPane(split, 'p'), ROOMY)).toEqual(framesOf(layout, ROOMY));
  });
  fc.assert(property, RUNS);
});
