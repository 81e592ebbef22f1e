import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMMANDS, modeKeysFor } from '../../../../src/tui/features/copy/commands.ts';
import { draw } from '../../../../src/tui/features/copy/draw.ts';
import { jump, pathAround } from '../../../../src/tui/features/copy/motions.ts';
import { WIDE_TAIL } from '../../../../src/vt/cells.ts';
import { Reader } from './support.ts';

const CODE = '  foo.bar(a[1], b) x\nnext_one é日本語\n\nif {\n  (deep)\n}\n\nlast';
const numbers = (count: number) => Array.from({ length: count }, (_, index) => index).join('\n');

test.for([
  ['g', '|  foo.bar(a[1], b) x'],
  ['g ^', '  |foo.bar(a[1], b) x'],
  ['g $', '  foo.bar(a[1], b) |x'],
  ['g $ 0', '|  foo.bar(a[1], b) x'],
  ['g 2w', '  foo|.bar(a[1], b) x'],
  ['g e', '  fo|o.bar(a[1], b) x'],
  ['g 2W', '  foo.bar(a[1], |b) x'],
  ['g E', '  foo.bar(a[1]|, b) x'],
  ['g $ w', '|next_one é日本語'],
  ['g $ w e', 'next_on|e é日本語'],
  ['g $ w 2e', 'next_one é日本|語'],
  ['g j $ b', 'next_one |é日本語'],
  ['g j 3B', '  |foo.bar(a[1], b) x'],
  ['g j $ h', 'next_one é日|本語'],
  ['g j $ 2h l', 'next_one é日|本語'],
  ['g $ l', '|next_one é日本語'],
  ['g j h', '  foo.bar(a[1], b) |x'],
  ['g 11l j', 'next_one é|日本語'],
  ['g 5l 2j 2j', '  (de|ep)'],
  ['g j $ k', '  foo.bar(a[1], b) |x'],
  ['g %', '  foo.bar(a[1], b|) x'],
  ['g % %', '  foo.bar|(a[1], b) x'],
  ['g 3j %', '|}'],
  ['g 5j %', 'if |{'],
  ['g j %', '|next_one é日本語'],
  ['g } j', '|if {'],
  ['g 2} j', '|last'],
  ['G 2{ j', '|if {'],
  ['G 9{', '|  foo.bar(a[1], b) x'],
  ['g G', 'las|t'],
  ['g 999w', 'las|t'],
  ['G 999b', '|  foo.bar(a[1], b) x'],
  ['H', '|if {'],
  ['2H', '|  (deep)'],
  ['M', '|}'],
  ['H L', '|last'],
  ['g Space 2w o', '|  foo.bar(a[1], b) x'],
])('vi: %s', async ([keys, wanted]) => {
  expect((await new Reader(CODE, 'vi', { cols: 30 }).press(keys as string)).cursorLine).toBe(wanted);
});

test.for([
  ['M-< M-m', '  |foo.bar(a[1], b) x'],
  ['M-< M-f', '  foo|.bar(a[1], b) x'],
  ['M-< C-e', '  foo.bar(a[1], b) x|'],
  ['M-< C-e C-f', '|next_one é日本語'],
  ['M-< C-n C-b', '  foo.bar(a[1], b) x|'],
  ['M-< C-n C-e M-b', 'next_one |é日本語'],
  ['M-< M-> C-p C-p C-a', '|}'],
  ['M-< M->', 'last|'],
])('emacs: %s', async ([keys, wanted]) => {
  expect((await new Reader(CODE, 'emacs', { cols: 30 }).press(keys as string)).cursorLine).toBe(wanted);
});

test('f, F, t and T keep to the line, take counts, and a repeated t moves on', async () => {
  const reader = await new Reader('a,b,日,c,d\n,').press('g');
  const go = async (step: 1 | -1, stopsShort: boolean, count = 1, isRepeat = false) => {
    await reader.change((port) => port.move(jump({ character: ',', step, stopsShort }, count, isRepeat)));
    return reader.cursorLine;
  };
  expect(await go(1, false, 2)).toBe('a,b|,日,c,d');
  expect(await go(1, true)).toBe('a,b,|日,c,d');
  expect(await go(1, true)).toBe('a,b,|日,c,d');
  expect(await go(1, true, 1, true)).toBe('a,b,日,|c,d');
  expect(await go(1, false, 2)).toBe('a,b,日,|c,d');
  expect(await go(-1, true, 2)).toBe('a,b,|日,c,d');
  expect(await go(-1, false, 2)).toBe('a|,b,日,c,d');
});

test('up and down go by rows, and the ends of a line are those before wrapping', async () => {
  const reader = new Reader('0123456789abcdefghijABCDE', 'vi', { cols: 10 });
  expect((await reader.press('g 2l j')).cursorLine).toBe('0123456789ab|cdefghijABCDE');
  expect((await reader.press('$')).cursorLine).toBe('0123456789abcdefghijABCD|E');
  expect((await reader.press('0')).cursorLine).toBe('|0123456789abcdefghijABCDE');
});

test('pages move the view with the cursor, and stop at the ends', async () => {
  const reader = new Reader(numbers(100), 'vi', { rows: 10 });
  const place = async (keys: string) => [(await reader.press(keys)).port.top.line, reader.port.cursor.line];
  expect(await place('C-b')).toEqual([82, 91]);
  expect(await place('C-u')).toEqual([77, 86]);
  expect(await place('3C-y')).toEqual([74, 83]);
  expect(await place('99C-b')).toEqual([0, 0]);
  expect(await place('C-d C-f')).toEqual([13, 13]);
  expect(await place('99C-f')).toEqual([90, 99]);
});

test('the ends of 100,000 lines take one fetch each, and a walk through them only a few', async () => {
  const reader = await new Reader(numbers(100_000)).press('G g');
  expect(reader.fetches).toBe(2);
  expect((await reader.press('99990j')).cursorLine).toBe('|99990');
  expect(reader.fetches).toBeLessThan(15);
});

test.for([
  ['at src/a-b/c_d.ts:12:5: oops', 'c_d', 'src/a-b/c_d.ts:12:5'],
  ['see (https://x.dev/a?b=1&c=2).', 'x.dev', 'https://x.dev/a?b=1&c=2'],
  ['open "~/my.file".', 'file', '~/my.file'],
  ['│name│other│', 'name', 'name'],
  ['one (two)', '(', '('],
])('a double click in %s', async ([line, at, wanted]) => {
  const { port, ...reader } = await new Reader(line as string).press('g');
  const [start, end] = pathAround(port.text, { line: 0, cell: (line as string).indexOf(at as string) });
  expect(await reader.snapshot.textOf({ start, end }, 100)).toBe(wanted);
});

test.for([
  [{ EDITOR: '/usr/bin/nvim' }, 'vi'],
  [{ VISUAL: 'vim -u /etc/rc', EDITOR: 'nano' }, 'vi'],
  [{ VISUAL: '', EDITOR: 'vi' }, 'vi'],
  [{ VISUAL: '/home/david/bin/code --wait', EDITOR: 'vi' }, 'emacs'],
  [{}, 'emacs'],
] as const)('the keys for %o', ([env, wanted]) => {
  expect(modeKeysFor('auto', env)).toBe(wanted);
  expect(modeKeysFor('vi', env)).toBe('vi');
});

test.for(['vi', 'emacs'] as const)('any %s keys leave the cursor in view, on a whole character', async (keys) => {
  const output = fc.array(fc.constantFrom('a', 'bc ', '日本', '👩‍👩‍👧', '(', ')', '\n', '\n\n', '   '), {
    maxLength: 60,
  });
  const presses = fc.array(fc.constantFrom(...Object.keys(COMMANDS[keys])), { maxLength: 25, size: 'max' });
  const size = fc.record({ cols: fc.integer({ min: 2, max: 12 }), rows: fc.integer({ min: 1, max: 6 }) });
  const property = fc.asyncProperty(output, presses, size, async (parts, names, { cols, rows }) => {
    const reader = new Reader(parts.join(''), keys, { cols, rows });
    for (const name of names) {
      const { port } = await reader.press(name);
      const drawing = await reader.read(() => draw(port));
      expect(drawing.cursor).toBeDefined();
      expect(port.text.cells(port.cursor.line).glyphs[port.cursor.cell]).not.toBe(WIDE_TAIL);
      for (const row of drawing.rows) expect(row.glyphs.length).toBeLessThanOrEqual(cols);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
