import { expect, test } from 'vitest';
import { clipboardTools } from '../../../../src/tui/core/actions/clipboard.ts';
import { draw } from '../../../../src/tui/features/copy/draw.ts';
import { matchesIn, nearestMatch, queryOf } from '../../../../src/vt/find-text.ts';
import { unpackCells } from '../../../../src/vt/packed.ts';
import { HistorySnapshot } from '../../../../src/vt/snapshot.ts';
import { INVERSE } from '../../../../src/vt/style.ts';
import { Reader, terminalWith } from './support.ts';

const TABLE = 'abcdef\na日本語\nxy\nuvwxyz';
const FAMILY = '👩‍👩‍👧';

test.for([
  ['takes in both ends', 'one two three', 'g w Space e', 'two'],
  ['works backwards', 'one two\nthree', 'G Space 2b', 'two\nthree'],
  [
    'joins wrapped rows, and keeps the space at the wrap',
    'ninechars and more text',
    'g Space G',
    'ninechars and more text',
  ],
  ['has no padding or colours', '\x1b[41mred   \x1b[K\x1b[m\n\n  b  \nc', 'g Space G', 'red\n\n  b\nc'],
  ['adds nothing where a wide character wrapped early', '123456789日本', 'g Space G', '123456789日本'],
  ['keeps tabs', '\ta\n\tb\n\tc', 'g Space G', '\ta\n\tb\n\tc'],
  ['keeps clusters whole', `ae\u0301${FAMILY}z`, 'g l Space l', `e\u0301${FAMILY}`],
  ['of whole lines ends in a newline', 'a\nwrapped line here\nc', 'g j l V', 'wrapped line here\n'],
  ['of whole lines may end with the last', 'a\nb', 'G V k', 'a\nb\n'],
  ['of a block widens to whole characters', TABLE, 'g 2l Space v 3j l', 'cd\n日本\n\nwx'],
  ['of a block may reach past a short line', TABLE, 'g l v 2j 3l', 'bcde\n日本\ny'],
  ['of a block goes by rows', '0123456789abcdefghij', 'g l v j l', '12\nbc'],
  ['is no block after a second v', TABLE, 'g 4l Space v j v', 'ef\na日本'],
])('a vi selection %s', async ([, output, keys, wanted]) => {
  const reader = await new Reader(output as string, 'vi', { cols: 10 }).press(keys as string);
  expect(await reader.selected()).toBe(wanted);
});

test.for([
  ['M-< C-Space M-f', 'abcdef'],
  ['M-< C-Space C-n', 'abcdef\n'],
  ['M-< C-f C-Space R C-n C-f', 'bc\n日'],
  ['M-< C-Space C-f C-g', undefined],
])('an emacs selection ends before the cursor: %s', async ([keys, wanted]) => {
  expect(await (await new Reader(TABLE, 'emacs').press(keys as string)).selected()).toBe(wanted);
});

test('a line that history cut for its length is copied whole', async () => {
  const line = 'word '.repeat(20_000).trim();
  const reader = await new Reader(`${line}${'\nx'.repeat(6)}`, 'vi', { cols: 100 }).press('g Space G');
  expect(reader.snapshot.outline.lastId).toBeGreaterThan(6);
  expect(await reader.selected()).toBe(`${line}${'\nx'.repeat(6)}`);
  expect(await reader.snapshot.textOf({ start: { line: 0, cell: 0 }, end: reader.port.cursor }, 1000)).toBeUndefined();
});

test('matches and the selection are drawn across a wrap', async () => {
  const reader = await new Reader('ab Needle needle', 'vi', { cols: 6 }).press('g Space l');
  reader.port.pattern = 'needle';
  const marked = draw(reader.port).rows.map(({ styles }) =>
    styles.map(({ flags }) => (flags & INVERSE ? '#' : '.')).join(''),
  );
  expect(marked).toEqual(['##.###', '###.##', '####']);
});

test('a pattern is plain text, with smart case, and its matches are in cells', () => {
  const cells = unpackCells(new HistorySnapshot(terminalWith('日本 É.x éax É.X')).lines(0, 1)[0] as string);
  expect(matchesIn(cells, 'é.x')).toEqual([
    [5, 8],
    [13, 16],
  ]);
  expect(matchesIn(cells, 'É.x')).toEqual([[5, 8]]);
  expect(matchesIn(cells, '本')).toEqual([[2, 4]]);
  expect(matchesIn(cells, '(\\[')).toEqual([]);
});

test.for([
  ['e[0-9]+|warn', 'E12 warn e', ['E12', 'warn']],
  ['E\\d', 'e1 E2', ['E2']],
  ['a\\S+', 'Abc', ['Abc']],
  ['[[:digit:][:upper:]]{2}', 'a1 B2', ['B2']],
  ['\\<is\\>', 'this is', ['is']],
  ['a\\-b\\:[x\\-z]', 'a-b:y a-b:-', ['a-b:-']],
  ['^\\w+|\\w+$', 'one two three', ['one', 'three']],
  ['end$', 'end end   ', ['end']],
  ['x*', 'abc', []],
  ['日.', '本日本', ['日本']],
  ['items[0]', 'items[0] items0', ['items[0]', 'items0']],
  ['main(', 'main main(', ['main(']],
  ['"a": {.*', '{"a": {1}}', ['"a": {1}}']],
] as const)('the regular expression %s in "%s"', ([regex, line, wanted]) => {
  const packed = new HistorySnapshot(terminalWith(line)).lines(0, 1);
  const cells = unpackCells(packed[0] as string);
  const query = queryOf(regex, true);
  expect(matchesIn(cells, query).map((span) => cells.glyphs.slice(...span).join(''))).toEqual(wanted);
  expect(nearestMatch(packed, query, false)).toBe(wanted.length > 0 ? 0 : -1);
});

test('a snapshot outlasts trimming, clearing and resizing, and finds lines both ways round', async () => {
  const lines = Array.from({ length: 30_000 }, (_, index) => `line \x1b[1m${index}\x1b[m.`);
  const terminal = terminalWith(lines.join('\n'), { limit: 20_000 });
  const snapshot = new HistorySnapshot(terminal);
  terminal.resize(7, 40);
  terminal.write('other\r\n'.repeat(50_000));
  terminal.history.clear();

  expect(snapshot.outline).toMatchObject({ firstId: 9995, lastId: 29_999, screenTop: { line: 29_995, cell: 0 } });
  const findLine = (text: string, from: number, backward: boolean) =>
    snapshot.findLine(from, backward, async (some) => nearestMatch(some, text, backward));
  expect(await findLine('line 12345.', 29_999, true)).toBe(12_345);
  expect(await findLine('line 12345.', 20_000, false)).toBe(12_345);
  expect(await findLine('line 12345.', 12_345, true)).toBe(12_345);
  expect(await findLine('999.', 10_999, false)).toBe(11_999);
  expect(await findLine('999.', 9996, true)).toBe(29_999);
  expect(await findLine('line 9994.', 15_000, true)).toBeUndefined();
  expect(await findLine('other', 15_000, false)).toBeUndefined();
});

test('a snapshot knows where the screen starts in a line that began in history', () => {
  const { outline } = new HistorySnapshot(terminalWith(`a\n${'x'.repeat(45)}`, { cols: 10, rows: 3 }));
  expect(outline).toMatchObject({ screenTop: { line: 1, cell: 20 }, cursor: { line: 1, cell: 45 } });
});

test("a clipboard tool is used only for the person's own display", () => {
  const names = (env: NodeJS.ProcessEnv, platform: NodeJS.Platform) =>
    clipboardTools(env, platform).map(([name]) => name);
  expect(names({}, 'linux')).toEqual([]);
  expect(names({}, 'darwin')).toEqual(['pbcopy']);
  expect(names({ SSH_TTY: '/dev/ttys1' }, 'darwin')).toEqual([]);
  expect(names({ WAYLAND_DISPLAY: 'wayland-0', DISPLAY: ':0' }, 'linux')).toEqual(['wl-copy', 'xclip', 'xsel']);
  expect(names({ SSH_TTY: '/dev/pts/1', DISPLAY: ':0' }, 'linux')).toEqual([]);
  expect(names({ SSH_TTY: '/dev/pts/1', DISPLAY: 'localhost:10.0' }, 'linux')).toEqual(['xclip', 'xsel']);
});
