import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cleanText } from '../../../../src/agents/kit/clean-text.ts';
import { CODE, LIST, PARAGRAPH, REPLY } from '../../../agents/support/reply.ts';
import { loadRecording, RECORDINGS } from '../../../support/recording.ts';
import { open } from '../../../vt/support.ts';

/** The whole lines from the one with `first` to the one with `last`, at the last moment when both were to be seen. */
function selectionIn(name: string, first: string, last: string) {
  const { cols, rows, reads } = loadRecording(new URL(name, RECORDINGS));
  const terminal = open(cols, rows);
  let found: { text: string; before: string; cols: number } | undefined;
  for (const [, output] of reads) {
    terminal.ask(output);
    const all = terminal.text();
    const start = all.lastIndexOf(first);
    const end = all.indexOf(last, start);
    if (start < 0 || end < 0 || terminal.vt.screen.isSynchronized) continue;
    const from = all.lastIndexOf('\n', start) + 1;
    found = { text: all.slice(from, all.indexOf('\n', end)), before: all.slice(0, from), cols };
  }
  if (!found) throw new Error(`${name} never shows both "${first}" and "${last}"`);
  return found;
}

test.for(readdirSync(RECORDINGS))('prose, a list and code come out of %s as the model sent them', (name) => {
  for (const [first, last, wanted] of [
    ['The retry loop', 'both faults.', PARAGRAPH],
    ['Each failure', 'in all.', LIST.split('\n')[0]],
    ['def upload', 'UploadError(path)', CODE],
    ['try:', 'sleep(delay)', CODE.split('\n').slice(4, 8).join('\n').replace(/^ {8}/gm, '')],
  ] as const) {
    const { text, ...surroundings } = selectionIn(name, first, last);
    for (const source of [undefined, REPLY])
      expect(cleanText(text, { ...surroundings, source }).replace(/^•/, '-')).toBe(wanted);
  }
});

test.for([
  ['a mark', '● One two three four five six\n  seven.\n\n  Eight.\n', 'One two three four five six seven.\n\nEight.'],
  ['short lines', '  One.\n  Two.', 'One.\nTwo.'],
  [
    'items',
    '  1. one two three four five\n     six seven eight nine ten\n  2. more',
    '1. one two three four five six seven eight nine ten\n2. more',
  ],
  ['a word longer than a row', '  https://example.com/aaaaaaaa\n  bbb and', 'https://example.com/aaaaaaaabbb and'],
  ['Japanese', '  日本語日本語日本語日本語日本\n  語です', '日本語日本語日本語日本語日本語です'],
  ['a space that was wrapped', '  one two three four five sixx\n   seven', 'one two three four five sixx seven'],
  ['statements', '  const one = two(three, four);\n  run();', 'const one = two(three, four);\nrun();'],
  ['a continued command', '  curl --silent --location -x \\\n  there', 'curl --silent --location -x \\\nthere'],
  [
    'indented code',
    '  if a:\n      one(two, three, four, 5)\n      six()',
    'if a:\n    one(two, three, four, 5)\n    six()',
  ],
  ['a box', '│ one two three four five    │\n│ sixteen                    │', 'one two three four five sixteen'],
  [
    'a table',
    '  │ one │ two three four five │\n  │ six │ seven               │',
    '│ one │ two three four five │\n│ six │ seven               │',
  ],
  ['a tree', '  src\n  ├── a\n  │   └── b', 'src\n├── a\n│   └── b'],
  [
    'a line that the terminal wrapped',
    'one two three four five six seven eight\nnine',
    'one two three four five six seven eight\nnine',
  ],
  ['numbers that are code', '● See:\n\n    1 a\n    2 b', 'See:\n\n  1 a\n  2 b'],
  ['only rules', '  ───\n  ───', '───\n───'],
  ['nothing', '  \n\n', ''],
] as const)('%s, in 30 columns', ([, drawn, wanted]) => {
  expect(cleanText(drawn, { cols: 30 })).toBe(wanted);
});

test('a selection may begin in the middle of a row, or in its indent', () => {
  expect(cleanText('five six\n  seven', { cols: 30, before: '● One two three four ' })).toBe('five six seven');
  expect(cleanText('if a:\n        b', { cols: 30, before: '● Code:\n    ' })).toBe('if a:\n    b');
  expect(cleanText('    six\n  - b', { cols: 30, before: '● List:\n  - one two three four five 5\n' })).toBe(
    'six\n- b',
  );
});

test("the agent's own text settles what the screen leaves open", () => {
  const commands = 'git commit --all --no-verify\ngit push';
  expect(cleanText(commands, { cols: 30 })).toBe(commands.replace('\n', ' '));
  expect(cleanText(commands, { cols: 30, source: `Run:\n\`\`\`\n${commands}\n\`\`\`` })).toBe(commands);
  const narrow = 'one two three four five six\nseven';
  expect(cleanText(narrow, { cols: 200, source: narrow.replace('\n', ' ') })).toBe('one two three four five six seven');
});
