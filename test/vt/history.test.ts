import { deserialize, serialize } from 'node:v8';
import { expect, test } from 'vitest';
import { open } from './support.ts';

const numbered = (count: number, line = (n: number) => `line ${n}`) => Array.from({ length: count }, (_, n) => line(n));

test('100,000 coloured lines are all kept, and rewrap', () => {
  const { vt, ask, text } = open(80, 24, 100_000);
  const lines = numbered(100_000, (n) => `\x1b[38;5;${n % 256}m${n}\x1b[39m ${'text '.repeat(n % 9)}end`);
  ask(`${lines.join('\r\n')}\r\n`);
  for (const [cols, rows] of [
    [17, 60],
    [200, 5],
    [80, 24],
  ] as const) {
    while (vt.history.compressNext());
    vt.resize(cols, rows);
    // Where a style is cut by a wrap, it is closed and opened again.
    const joined = text(true).replace(/(\x1b\[38;[\d;]+m)(\d*)\x1b\[39m\1/g, '$1$2');
    expect(joined === lines.join('\n'), `at ${cols} columns`).toBe(true);
  }
});

test.for([
  ['newlines', '\x1b[3H\n\n'],
  ['CSI S', '\x1b[2S'],
])('lines that %s push off a region at the top enter history', ([, scroll]) => {
  const { vt, ask, rows } = open();
  ask(`a\r\nb\r\nc\r\nfixed\x1b[1;3r${scroll}`);
  expect(vt.history.lines(0)).toEqual(['a', 'b']);
  expect(rows()).toEqual(['c', '', '', 'fixed', '']);
});

test('a lower region and the alternate screen add nothing to history', () => {
  const { vt, ask } = open();
  ask('a\r\nb\x1b[2;3r\x1b[3H\n\n\x1b[S\x1b[r\x1b[?1049hx\n\n\n\n\n\n\x1b[S\x1b[2J');
  expect(vt.history.lines(0)).toEqual([]);
});

test('clearing the screen keeps its lines, and CSI 3 J drops history', () => {
  const { ask, text } = open();
  ask('a\r\nb\x1b[H\x1b[2Jc');
  expect(text()).toBe('a\nb\nc');
  ask('\x1b[3J');
  expect(text()).toBe('c');
});

test('only the newest lines are kept', () => {
  const { ask, text } = open(20, 5, 100);
  ask(numbered(20_000).join('\r\n'));
  expect(text().split('\n')).toEqual(numbered(20_000).slice(-105));
});

test.for([1, 5])('a very long line stays one line through resizes of a pane of %i rows', (rows) => {
  const { vt, ask, text } = open(20, rows);
  const line = numbered(20_000).join('日');
  ask(line);
  for (const cols of [300, 7, 20]) vt.resize(cols, rows);
  expect(text() === line).toBe(true);
});

test("the cursor's line survives narrowing and widening, with the cursor in its place", () => {
  const { vt, ask, rows } = open();
  ask('abcdefghijklmnopqr\b\b\b');
  vt.resize(10, 5);
  vt.resize(20, 5);
  ask('_');
  expect(rows()[0]).toBe('abcdefghijklmno_qr');
});

test('sealed chunks are saved as they are, and a loaded history carries on', () => {
  const [first, second] = [open(20, 5, 15_000), open(20, 5, 15_000)];
  first.ask(`${numbered(20_000).join('\r\n')}${'-'.repeat(200)}`);
  first.vt.history.compressNext();
  const saved = first.vt.save();
  expect(saved.history.chunks[0]).toMatchObject({ deflated: true });
  expect(saved.history.chunks[0]?.data).toBe(first.vt.history.chunks()[0]?.data);
  second.vt.load(structuredClone(deserialize(serialize(saved))));
  for (const { ask } of [first, second]) ask(numbered(6000).join('\r\n'));
  expect(second.text() === first.text()).toBe(true);
  expect(second.vt.history.endId).toBe(first.vt.history.endId);
});

test('a state in a newer format is refused, and nothing changes', () => {
  const { vt, ask, text } = open();
  const saved = vt.save();
  ask('kept');
  expect(() => vt.load({ ...saved, version: 2 })).toThrow('saved in format 2');
  expect(text()).toBe('kept');
});
