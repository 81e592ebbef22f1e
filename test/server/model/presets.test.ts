import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { LAYOUT_NAMES } from '../../../src/protocol/layout-names.ts';
import { arrange } from '../../../src/server/model/arrange.ts';
import { paneIdsOf } from '../../../src/server/model/layout.ts';
import { nextPreset, presetLayout, withPaneOrder } from '../../../src/server/model/presets.ts';

const AREA = { width: 101, height: 30 };
const lopsided = ([id, ...rest]) =>
  rest.length === 0
    ? { kind: 'pane', id }
    : { kind: 'split', id: randomUUID(), axis: 'vertical', ratio: 0.2, first: lopsided([id]), second: lopsided(rest) };
const places = (layout) =>
  paneIdsOf(layout).map((id) => {
    const { x, y, width, height } = arrange(layout, AREA).frames.get(id);
    return `${id} ${width}x${height}+${x}+${y}`;
  });

test.for([
  ['even-horizontal', ['a 33x30+0+0', 'b 33x30+34+0', 'c 33x30+68+0']],
  ['even-vertical', ['a 101x10+0+0', 'b 101x10+0+10', 'c 101x10+0+20']],
  ['main-horizontal', ['a 101x18+0+0', 'b 50x12+0+18', 'c 50x12+51+18']],
  ['main-vertical', ['a 60x30+0+0', 'b 40x15+61+0', 'c 40x15+61+15']],
  ['tiled', ['a 50x15+0+0', 'b 50x15+51+0', 'c 101x15+0+15']],
])('%s', ([name, wanted]) => {
  expect(places(presetLayout(lopsided([...'abc']), name, AREA, randomUUID))).toEqual(wanted);
});

function cycle(ids, steps) {
  let layout = lopsided([...ids]);
  return Array.from({ length: steps }, () => {
    const name = nextPreset(layout, AREA, randomUUID);
    layout = presetLayout(layout, name, AREA, randomUUID);
    return name;
  });
}

test('next goes round, past the layouts that change nothing or do not fit', () => {
  expect(cycle('abc', 6)).toEqual([...LAYOUT_NAMES, LAYOUT_NAMES[0]]);
  expect(cycle('ab', 5)).toEqual([...LAYOUT_NAMES.slice(0, 4), LAYOUT_NAMES[0]]);
  expect(cycle('abcdefghijkl', 2)).toEqual(['tiled', 'tiled']);
});

test('panes trade places, and the places stay', () => {
  expect(places(withPaneOrder(lopsided([...'ab']), ['b', 'a']))).toEqual(['b 101x6+0+0', 'a 101x24+0+6']);
});
