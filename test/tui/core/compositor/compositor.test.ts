import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains, type Size } from '../../../../src/base/geometry.ts';
import { Compositor, type Layer } from '../../../../src/tui/core/compositor/compositor.ts';
import { reduceStyle } from '../../../../src/tui/core/compositor/reduce.ts';
import { featuresOf, type HostFeatures } from '../../../../src/tui/core/host/features.ts';
import { type Cells, emptyCells, pushCell, WIDE_TAIL } from '../../../../src/vt/cells.ts';
import { applySgr, PLAIN, type Style } from '../../../../src/vt/style.ts';
import { appearance, cellOf, feed, type SeenCell } from '../../../support/cells.ts';
import { createEmulator } from '../../../support/host-terminal.ts';

const MODERN = featuresOf({ TERM: 'xterm-kitty' });
const NARROW = ['a', 'b', ' ', '│', 'é', 'e\u0301', '✓', '⚠'];
const WIDE = ['漢', '한', '😀', '❤️', '🇯🇵', '👩‍👩‍👧', '👍🏽'];
const AGREED = ['a', 'b', ' ', '│', 'é', '漢', '한'];

const LOOKS = ['0', '31', '1;92', '44', '7', '2;3;9', '53', '4', '4:3;58:5:9', '38;5;99;48;2;1;2;3', '38;2;200;90;0'];
const style = fc
  .tuple(fc.constantFrom(...LOOKS), fc.constantFrom('', '', '', ';https://example.com/a', 'id=7;file:///b'))
  .map(([look, link]): Style => (look === '0' && !link ? PLAIN : { ...applySgr(PLAIN, look), link }));

function cellsOf(runs: [string, Style, number][], fill = PLAIN): Cells {
  const cells = { ...emptyCells(), fill };
  for (const [glyph, look, count] of runs) {
    for (let done = 0; done < count; done++) pushCell(cells, glyph, look, WIDE.includes(glyph));
  }
  return cells;
}

const run = fc.tuple(fc.constantFrom(...NARROW, ...WIDE), style, fc.constantFrom(1, 1, 1, 2, 3, 12));
const fill = fc.constantFrom(PLAIN, applySgr(PLAIN, '41'));
const row = fc.tuple(fc.array(run, { maxLength: 8 }), fill).map(([runs, rest]) => cellsOf(runs, rest));
const between = (min: number, max: number) => fc.integer({ min, max });
const size = fc.record({ width: between(2, 30), height: between(1, 4) });
const layer = fc.record({
  rect: fc.record({ x: between(-3, 20), y: between(-1, 2), width: between(0, 30), height: between(0, 4) }),
  rows: fc.array(fc.option(row, { nil: undefined }), { maxLength: 4 }),
});
const change = fc.oneof(
  { weight: 3, arbitrary: fc.record({ layers: fc.array(layer, { minLength: 1, maxLength: 4 }) }) },
  { weight: 6, arbitrary: fc.record({ layer: fc.nat(3), index: fc.nat(3), row }) },
  { weight: 2, arbitrary: fc.record({ layer: fc.nat(3), shift: between(-2, 2) }) },
  { weight: 1, arbitrary: fc.record({ size }) },
);
const cursor = fc.option(fc.record({ x: fc.nat(29), y: fc.nat(3), shape: fc.nat(6), hidden: fc.boolean() }));
const steps = fc.array(fc.tuple(change, cursor), { minLength: 4, maxLength: 14 });
type Steps = typeof steps extends fc.Arbitrary<infer Value> ? Value : never;

/** The cell of the top layer there, or a blank if only half of its character can be seen. */
function intended(layers: Layer[], { width }: Size, x: number, y: number): SeenCell {
  const topAt = (column: number) =>
    column < 0 || column >= width ? undefined : layers.findLast(({ rect }) => contains(rect, { x: column, y }));
  const top = topAt(x);
  const cells = top?.rows[y - top.rect.y];
  if (!top || !cells) return { glyph: ' ', style: PLAIN };
  const index = x - top.rect.x;
  const glyph = cells.glyphs[index] ?? ' ';
  const otherHalf = glyph === WIDE_TAIL ? x - 1 : cells.glyphs[index + 1] === WIDE_TAIL ? x + 1 : x;
  return { glyph: topAt(otherHalf) === top ? glyph : ' ', style: cells.styles[index] ?? cells.fill };
}

/** Paints after each step, and compares the cells that `matters` picks. */
function play(host: xterm.Terminal, features: HostFeatures, script: Steps, matters = (_: string) => true) {
  const compositor = new Compositor(features, () => {});
  let area = { width: host.cols, height: host.rows };
  let layers: { rect: Layer['rect']; rows: (Cells | undefined)[] }[] = [];
  compositor.setLayers(area, layers);
  feed(host, '\x1b[?1049h\x1b[?7l');
  for (const [step, wanted] of script) {
    const target = 'layer' in step ? layers[step.layer % layers.length] : undefined;
    if ('layers' in step) layers = step.layers.map(({ rect, rows }) => ({ rect: { ...rect }, rows: [...rows] }));
    if ('shift' in step && target) target.rect.x += step.shift;
    if ('size' in step) {
      area = step.size;
      host.resize(area.width, area.height);
    }
    if (!('row' in step)) compositor.setLayers(area, layers);
    else if (target) {
      target.rows[step.index] = step.row;
      compositor.damage(target.rows, step.index);
    }
    const at = wanted && { ...wanted, x: wanted.x % area.width, y: wanted.y % area.height };
    feed(host, compositor.paint(at));

    const wrong: string[] = [];
    for (let y = 0; y < area.height; y++) {
      for (let x = 0; x < area.width; x++) {
        const { glyph, style: look } = intended(layers, area, x, y);
        const [want, got] = [{ glyph, style: reduceStyle(look, features) }, cellOf(host, x, y)].map(appearance);
        if (matters(glyph) && want !== got) wrong.push(`${x},${y}: wanted "${want}", got "${got}"`);
      }
    }
    expect(wrong).toEqual([]);
    if (at) expect([host.buffer.active.cursorX, host.buffer.active.cursorY]).toEqual([at.x, at.y]);
    expect(host.modes.synchronizedOutputMode).toBe(false);
    compositor.setLayers(area, layers);
    expect(compositor.paint(at)).toBe('');
  }
  host.dispose();
}

const RUNS = { seed: 20, numRuns: 150 };

test.for(['xterm-kitty', 'xterm-256color', 'linux', 'vt100'])('a %s host always shows the layers', (TERM) =>
  fc.assert(
    fc.property(size, steps, ({ width, height }, script) =>
      play(createEmulator(width, height), featuresOf({ TERM }), script),
    ),
    RUNS,
  ),
);

test.for<[string, xterm.IUnicodeVersionProvider['wcwidth']]>([
  ['narrower', (code) => (/\p{sc=Han}|\p{sc=Hangul}/u.test(String.fromCodePoint(code)) ? 2 : 1)],
  ['wider', (code) => (code > 0x2600 ? 2 : 1)],
])('text and borders keep their columns on a host that draws emoji %s', ([version, widthOf]) =>
  fc.assert(
    fc.property(size, steps, ({ width, height }, script) => {
      const host = new xterm.Terminal({ cols: width, rows: height, allowProposedApi: true, logLevel: 'off' });
      // It knows no clusters: only marks and joiners share a cell.
      const charProperties = (code: number, before: number) =>
        [0x301, 0x200d, 0xfe0f].includes(code) ? (before & 6) | 1 : widthOf(code) << 1;
      host.unicode.register({ version, wcwidth: widthOf, charProperties });
      host.unicode.activeVersion = version;
      play(host, MODERN, script, (glyph) => AGREED.includes(glyph));
    }),
    RUNS,
  ),
);

test('an echo is written as its one character, and more as one synchronized update', () => {
  const compositor = new Compositor(MODERN, () => {});
  const rows = [cellsOf([['a', PLAIN, 1]])];
  compositor.setLayers({ width: 20, height: 2 }, [{ rect: { x: 0, y: 0, width: 20, height: 2 }, rows }]);
  compositor.paint({ x: 1, y: 0, shape: 0 });
  rows[0] = cellsOf([['a', PLAIN, 2]]);
  compositor.damage(rows, 0);
  expect(compositor.paint({ x: 2, y: 0, shape: 0 })).toBe('a');
  rows[1] = cellsOf([['b', PLAIN, 1]]);
  compositor.damage(rows, 1);
  expect(compositor.paint({ x: 1, y: 1, shape: 0 })).toBe('\x1b[?2026h\x1b[2;1Hb\x1b[?2026l');
});
