import { expect, test } from 'vitest';
import { labelsFor } from '../../../../src/tui/features/hints/labels.ts';
import { targetsIn } from '../../../../src/tui/features/hints/targets.ts';
import { unpackCells } from '../../../../src/vt/packed.ts';
import { open } from '../../../vt/support.ts';

function targetsOf(output: string) {
  const { vt, ask } = open(200, 2);
  ask(output);
  return targetsIn(unpackCells(vt.screen.readRows()[0]?.packed as string));
}

test.for([
  ['See https://example.com/a?b=1&c=2#d.', ['https://example.com/a?b=1&c=2#d']],
  ['[x](https://a.org/b) (https://a.org/C_(language))', ['https://a.org/b', 'https://a.org/C_(language)']],
  ['<http://localhost:3000/>, git@host.org:me/it.git', ['http://localhost:3000/', 'git@host.org:me/it.git']],
  ['Read(src/a.ts) `~/.config/x` /etc/hosts. ../up/ cd ../..', ['src/a.ts', '~/.config/x', '/etc/hosts', '../up/']],
  ['app/[id]/page.tsx, README.md. a.test.ts Makefile:3', ['app/[id]/page.tsx', 'README.md', 'a.test.ts', 'Makefile:3']],
  ['at f (/srv/a.js:10:5)', ['/srv/a.js:10:5']],
  ['diff --git a/src/x.c b/src/x.c', ['src/x.c', 'src/x.c']],
  ['5d2cb26 (HEAD) 123e4567-e89b-12d3-a456-426614174000', ['5d2cb26', '123e4567-e89b-12d3-a456-426614174000']],
  ['e.g. client.put(x) response.json() 3/80 12/31/2026 1.2.3 12345678 defaced </div> 10:30 a / b', []],
] as const)('%s', ([line, wanted]) => {
  expect(targetsOf(line).map(({ text }) => text)).toEqual(wanted);
});

test.for([
  ['src/a.ts:12:5: error', 'src/a.ts', 12],
  ['  File "/srv/app.py", line 7, in main', '/srv/app.py', 7],
  ['a.ts(3,14): error TS2322', 'a.ts', 3],
  ['in docs/keys.md.', 'docs/keys.md', undefined],
  ['file:///srv/a%20b.js:4:2', '/srv/a b.js', 4],
  ['\x1b]8;;file://box/srv/a.ts\x07a.ts:9\x1b]8;;\x07', '/srv/a.ts', 9],
] as const)('the file and line of %j', ([output, path, line]) => {
  expect(targetsOf(output).map(({ file }) => file)).toEqual([{ path, line }]);
});

test('a marked link gives its address, and places are in cells', () => {
  expect(targetsOf('日本 \x1b]8;id=1;https://a.org/x;y\x07the docs\x1b]8;;\x07 資料/語')).toMatchObject([
    { span: [5, 13], text: 'https://a.org/x;y' },
    { span: [14, 21], text: '資料/語' },
  ]);
});

test.for([1, 26, 27, 676, 700])('of %i labels none begins another, and the shortest come first', (count) => {
  const labels = labelsFor(count);
  expect(labels.filter((label) => labels.filter((other) => other.startsWith(label)).length === 1)).toHaveLength(count);
  expect(labels.toSorted((a, b) => a.length - b.length)).toEqual(labels);
  expect(labels.at(-1)).toHaveLength(count <= 26 ? 1 : count <= 676 ? 2 : 3);
});

test("a file's address is not decoded into a line break", () => {
  expect(targetsOf('\x1b]8;;file:///a%0Atouch%20x\x07a.ts\x1b]8;;\x07')).toMatchObject([
    { text: 'file:///a%0Atouch%20x' },
  ]);
});
