import { Box, Text } from 'ink';
import { type ReactNode, useState } from 'react';
import { expect, type TestContext, test, vi } from 'vitest';
import { Hit } from '../../../../src/tui/core/ink/hit.tsx';
import { useKeys } from '../../../../src/tui/core/ink/keys.ts';
import { Region } from '../../../../src/tui/core/ink/region.tsx';
import { lineToCells } from '../../../../src/tui/core/ink/to-cells.ts';
import { COLOR_RGB } from '../../../../src/vt/style.ts';

function drawn(t: TestContext, content: ReactNode): Region {
  const region = new Region(() => {});
  t.onTestFinished(() => region.unmount());
  region.draw(content, 20);
  region.rect = { x: 100, y: 50, width: 20, height: region.rows.length };
  return region;
}

const textOf = ({ rows }: Region) => rows.map(({ glyphs }) => glyphs.join(''));
const rectsAt = (region: Region, x: number, y: number) => region.hitsAt({ x, y }).map(({ rect }) => rect);

test('a region has its cells as soon as it is drawn, in true colour, and also in CI', (t) => {
  vi.stubEnv('CI', 'true');
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const region = drawn(t, <Text color="#102030">one</Text>);
  expect(region.rows[0]?.styles[0]?.fg).toBe(COLOR_RGB | 0x102030);
  region.draw(<Text>{'x'.repeat(30)}</Text>, 25);
  expect(textOf(region)).toEqual(['x'.repeat(25), 'x'.repeat(5)]);
});

test('each key meets the state that the one before it left', (t) => {
  function Typed() {
    const [typed, setTyped] = useState('>');
    useKeys(({ text }) => {
      if (text) setTyped(typed + text);
      return Boolean(text);
    });
    return <Text>{typed}</Text>;
  }
  const region = drawn(t, <Typed />);
  for (const text of 'abc') expect(region.press({ name: text, text })).toBe(true);
  expect(region.press({ name: 'Up' })).toBe(false);
  expect(textOf(region)).toEqual(['>abc']);
});

test("hit boxes are found in the host's cells, innermost first", (t) => {
  const region = drawn(
    t,
    <Box padding={1}>
      <Text>漢字</Text>
      <Hit borderStyle="single">
        <Hit marginLeft={2}>
          <Text>ok</Text>
        </Hit>
      </Hit>
    </Box>,
  );
  const outer = { x: 105, y: 51, width: 6, height: 3 };
  expect(region.rows[2]?.glyphs[8]).toBe('o');
  expect(rectsAt(region, 108, 52)).toEqual([{ x: 108, y: 52, width: 2, height: 1 }, outer]);
  expect(rectsAt(region, 107, 52)).toEqual([outer]);
  expect(rectsAt(region, 104, 52)).toEqual([]);
});

test('the part of a box that is cut off cannot be hit, nor can a box that has gone', (t) => {
  const region = drawn(
    t,
    <Box width={4} overflow="hidden">
      <Hit width={10} flexShrink={0}>
        <Text>0123456789</Text>
      </Hit>
    </Box>,
  );
  expect(textOf(region)).toEqual(['0123']);
  expect(rectsAt(region, 103, 50)).toHaveLength(1);
  expect(rectsAt(region, 104, 50)).toEqual([]);
  region.draw(<Text>gone</Text>, 20);
  expect(rectsAt(region, 103, 50)).toEqual([]);
});

test.for(['漢字', '👩‍👩‍👧', '🇯🇵', '❤️', 'e\u0301', '⚠'])('a border stays in its column after %s', (text, t) => {
  const region = drawn(
    t,
    <Box borderStyle="single">
      <Text>{text}</Text>
    </Box>,
  );
  expect(region.rows.map(({ glyphs }) => glyphs[19])).toEqual(['┐', '│', '┘']);
});

test('control and bidi characters never become cells', () => {
  const { glyphs } = lineToCells('a\x1b]52;c;AA\x07b\u202ec\x9b2J\r');
  expect(glyphs.join('')).toMatch(/^a[ -~]*b *c *2J *$/);
});

test('a hit box is still found after it gains and loses a background', (t) => {
  const row = (color?: string) => (
    <Hit width={5} backgroundColor={color}>
      <Text>row</Text>
    </Hit>
  );
  const region = drawn(t, row());
  for (const color of ['red', undefined]) {
    region.draw(row(color), 20);
    expect(rectsAt(region, 101, 50)).toEqual([{ x: 100, y: 50, width: 5, height: 1 }]);
  }
});
