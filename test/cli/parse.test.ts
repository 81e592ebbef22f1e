import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGlobals } from '../../src/cli/globals.ts';
import { integer, type Params, phrase, program, readArgs, text, toggle, variables } from '../../src/cli/params.ts';
import { parseWords } from '../../src/cli/parse.ts';

const flags = { title: { ...text('t', ''), alias: 'name' }, all: toggle(''), R: toggle(''), n: integer('n', '', 1) };
const read = (words: string[], params: Params = { ...flags, text: phrase('') }) =>
  readArgs('demo', params, parseWords('demo', params, words));

const awkward = ['', '007', '0x41', '1e3', '-5', '-x', '--all', 'true', '"quoted"', "'quoted'", 'a=b', 'a\nb', ' a '];
const anyWord = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'grapheme' }));

test('a value arrives exactly as it was typed', () => {
  fc.assert(
    fc.property(anyWord, (word) => {
      expect(read(['--title', word, 'x'])).toEqual({ title: word, text: 'x' });
      expect(read([`--title=${word}`, 'x'])).toEqual({ title: word, text: 'x' });
      expect(read(['--name', word])).toEqual({ title: word });
      expect(read(['--', word])).toEqual({ text: word });
    }),
    { seed: 1, numRuns: 300, examples: [...awkward, '--', '--title=', '='].map((word) => [word]) },
  );
});

test('a switch never takes the next word', () => {
  expect(read(['--all', 'false', '-R', 'true'])).toEqual({ all: true, R: true, text: 'false true' });
});

test('operands stay as they were typed', () => {
  expect(read(['007', '-5', '"a"', '-', '1.0'])).toEqual({ text: '007 -5 "a" - 1.0' });
});

test('the last value of a flag counts, and variables add up', () => {
  expect(read(['--title', 'a', '--title', 'b'])).toEqual({ title: 'b' });
  const env = { env: variables('') };
  expect(read(['--env', 'A=1', '--env=B=x=y', '--env', 'C='], env)).toEqual({ env: { A: '1', B: 'x=y', C: '' } });
});

test('a program is the words after --, and no others', () => {
  const params = { ...flags, program: program('') };
  expect(read(['--all', '--', 'ls', '--all', '--', '1'], params)).toEqual({
    all: true,
    program: ['ls', '--all', '--', '1'],
  });
  expect(() => read(['ls'], params)).toThrow("demo: unexpected argument 'ls'; a program to run goes after --");
});

test.for([
  [['--nope'], "demo: unknown flag '--nope'"],
  [['-rf'], "demo: unknown flag '-rf'"],
  [['--constructor'], "demo: unknown flag '--constructor'"],
  [['--title'], 'demo: --title requires a value'],
  [['--all=no'], 'demo: --all takes no value'],
  [['-n', '0'], '-n must be greater than 0'],
  [['-n', '-3'], '-n must be greater than 0'],
  [['-n', '1.5'], "-n must be a whole number, not '1.5'"],
] as [string[], string][])('%j is refused', ([words, message]) => {
  expect(() => read(words)).toThrow(message);
});

test('global flags end at the command', () => {
  expect(readGlobals(['-Lscratch', '--json', '--id-format=both', '--window', 'w', 'send', '--socket', 'x'])).toEqual({
    globals: { L: 'scratch', json: true, 'id-format': 'both', window: 'w' },
    words: ['send', '--socket', 'x'],
  });
  expect(() => readGlobals(['--socket', '', 'kill-server'])).toThrow('--socket must not be empty');
});
