import { expect, test } from 'vitest';
import { readArgs, text, toggle, wordList } from '../../../src/cli/params.ts';
import { parseTmuxWords } from '../../../src/cli/tmux/parse.ts';
import { matchesGlob } from '../../../src/protocol/tmux/glob.ts';
import { findByName } from '../../../src/protocol/tmux/target.ts';
import { splitChain } from '../../../src/protocol/tmux/words.ts';

const params = { d: toggle(''), P: toggle(''), t: text('t', ''), surface: text('s', ''), keys: wordList('') };
const read = (line: string) => readArgs('demo', params, parseTmuxWords('demo', params, line.split(' ')));

test.for([
  ['-dP -t%1 0x41', { d: true, P: true, t: '%1', keys: ['0x41'] }],
  ['-dtwork', { d: true, t: 'work', keys: [] }],
  ['-t -d', { t: '-d', keys: [] }],
  ['ls -d --help', { keys: ['ls', '-d', '--help'] }],
  ['-- -d --', { keys: ['-d', '--'] }],
  ['- -d', { keys: ['-', '-d'] }],
  ['--surface=a=b x', { surface: 'a=b', keys: ['x'] }],
] as const)('%s', ([line, args]) => {
  expect(read(line)).toEqual(args);
});

test("faults have tmux's texts", () => {
  expect(() => read('-dZ')).toThrow('command demo: unknown flag -Z');
  expect(() => read('-t')).toThrow('command demo: -t expects an argument');
  expect(() => parseTmuxWords('demo', {}, ['x'])).toThrow('command demo: too many arguments (need at most 0)');
});

test('a semicolon at the end of a word ends a command, unless it is escaped', () => {
  const words = ['a', 'x;y', ';', 'b', 'z;', 'c', 'kept\\;', '\\;', '', ';'];
  expect(splitChain(words)).toEqual([
    ['a', 'x;y'],
    ['b', 'z'],
    ['c', 'kept;', ';', ''],
  ]);
});

test('a name matches exactly, then by its start, then as a glob, and never ambiguously', () => {
  const find = (wanted: string) => findByName(['work', 'work2', 'api'], String, wanted);
  expect(['work', 'a', '*2', '=api'].map(find)).toEqual(['work', 'api', 'work2', 'api']);
  expect(['wo', 'w*', '=ap', 'x'].map(find)).toEqual([undefined, undefined, undefined, undefined]);
});

test.for([
  ['a*c', 'a/b/c', true],
  ['a?c', 'a😀c', true],
  ['a.c', 'abc', false],
  ['[a-c]x', 'bx', true],
  ['[!a-c]x', 'bx', false],
  ['a\\*', 'a*', true],
  ['a\\?', 'ab', false],
  ['(a', '(a', true],
  ['[a', '[a', true],
  ['[z-a]', 'b', false],
] as const)('glob %s on %s is %s', ([glob, name, matches]) => {
  expect(matchesGlob(glob, name)).toBe(matches);
});
