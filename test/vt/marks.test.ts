import { expect, test } from 'vitest';
import { VirtualTerminal } from '../../src/vt/terminal.ts';

const prompt = (name: string) => `\x1b]133;A\x07${name}$ \x1b]133;B\x07`;

function terminal(historyLimit = 1000) {
  const vt = new VirtualTerminal({ cols: 20, rows: 5 }, historyLimit, { reply() {}, title() {}, bell() {} });
  return { vt, prompts: () => vt.promptLineIds().map((id) => vt.marks.text(id, id + 1).trim()) };
}

test('prompt ids keep naming their lines through scrolling, wrapping and resizes', () => {
  const { vt, prompts } = terminal();
  const names = ['a', 'b', 'c', 'd'];
  for (const name of names) vt.write(`${prompt(name)}\r\n${'x'.repeat(130)}\r\nshort\r\n`);
  vt.write(prompt('e'));
  const expected = [...names, 'e'].map((name) => `${name}$`);
  expect(prompts()).toEqual(expected);
  for (const [cols, rows] of [
    [7, 3],
    [200, 40],
    [20, 5],
  ] as const) {
    vt.resize(cols, rows);
    expect(prompts(), `${cols}x${rows}`).toEqual(expected);
  }
  const copy = terminal();
  copy.vt.load(vt.save());
  expect(copy.prompts()).toEqual(expected);
});

test.for([
  ['a cleared screen, which goes to history', '\x1b[H\x1b[2J', ['a$', 'b$', 'c$']],
  ['cleared history', '\x1b[H\x1b[2J\x1b[3J', ['c$']],
  ['a screen that was drawn over', '\x1b[H\x1b[J', ['c$']],
  ['a reset', '\x1bc\r\n\r\n\r\n', ['c$']],
  ['a redrawn prompt', `${prompt('c')}\r`, ['a$', 'b$', 'c$']],
  ['the alternate screen', `\x1b[?1049h\x1b[H${prompt('z')}\x1b[?1049l`, ['a$', 'b$', 'c$']],
  ['a continuation prompt', '\x1b]133;A;k=s\x07> \r\n', ['a$', 'b$', 'c$']],
] as const)('prompts after %s', ([, output, expected]) => {
  const { vt, prompts } = terminal();
  vt.write(`${prompt('a')}\r\n${prompt('b')}\r\n${output}${prompt('c')}`);
  expect(prompts()).toEqual(expected);
});

test('only prompts that history still has are listed, and their number is bounded', () => {
  const short = terminal(10);
  short.vt.write(`${prompt('a')}\r\n`.repeat(100));
  expect(short.prompts()).toHaveLength(14);
  const long = terminal(100_000);
  long.vt.write(`${prompt('a')}\r\n`.repeat(30_000));
  expect(long.vt.promptLineIds().length).toBeLessThanOrEqual(10_000);
  expect(long.vt.promptLineIds().at(-1)).toBe(29_999);
});
