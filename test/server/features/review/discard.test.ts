import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { rangeOf } from '../../../../src/protocol/review.ts';
import { readDiff } from '../../../../src/server/features/review/diff.ts';
import { discard, undoDiscard } from '../../../../src/server/features/review/discard.ts';
import { needs, sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';
import { numbered } from './support.ts';

function scene(t) {
  needs(t, 'git');
  const box = sandbox(t);
  vi.stubEnv('HOME', box.home);
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const repo = repository(box, 'repo');
  const kept: string[] = [];
  return {
    ...repo,
    kept,
    commit(files) {
      for (const [name, content] of Object.entries(files)) repo.write(name, content as string);
      repo.git('add', '.');
      repo.git('commit', '--allow-empty', '-m', 'Next');
    },
    read: (name) => readFileSync(join(repo.path, name), 'latin1'),
    shown: async (name) => (await readDiff(repo.path, { mode: 'uncommitted' })).files.find(({ path }) => path === name),
    undo: (id = undefined) => undoDiscard(repo.path, id, (text) => `buffer${kept.push(text)}`),
  };
}

const TEXT = numbered(30);
const CHANGED = TEXT.replace('line 3\n', 'three\n').replace('line 25\n', 'twenty-five\n');

test('one hunk goes and comes back, and what was written elsewhere meanwhile stays', async (t) => {
  const { path, commit, write, read, shown, undo } = scene(t);
  commit({ a: TEXT });
  write('a', CHANGED);
  chmodSync(join(path, 'a'), 0o600);
  const file = await shown('a');
  write('a', Buffer.from(`caf\xe9\n${CHANGED}`, 'latin1'));
  await discard(path, file, 25);
  expect(read('a')).toBe(`caf\xe9\n${TEXT.replace('line 3\n', 'three\n')}`);
  write('a', Buffer.from(`${read('a')}later\n`, 'latin1'));
  await undo();
  expect(read('a')).toBe(`caf\xe9\n${CHANGED}later\n`);
  expect(statSync(join(path, 'a')).mode & 0o777).toBe(0o600);
  await expect(undo()).rejects.toThrow('nothing has been discarded');
});

test('lines that changed meanwhile refuse a discard and an undo, and nothing is lost', async (t) => {
  const { path, commit, write, read, shown, undo, kept } = scene(t);
  commit({ a: TEXT, gone: 'old\n' });
  write('a', CHANGED);
  write('new', 'first\n');
  rmSync(join(path, 'gone'));
  for (const [name, text] of [
    ['a', CHANGED.replace('three', 'drei')],
    ['new', 'first\nsecond\n'],
    ['gone', 'back\n'],
  ]) {
    const file = await shown(name);
    write(name, text);
    await expect(discard(path, file, 1)).rejects.toMatchObject({ code: 'stale' });
    expect(read(name)).toBe(text);
  }
  await discard(path, await shown('a'), 3);
  const id = await discard(path, await shown('new'), 1);
  expect(existsSync(join(path, 'new'))).toBe(false);
  write('new', 'another\n');
  await expect(undo(id)).rejects.toThrow('paste buffer buffer1');
  expect([read('new'), kept]).toEqual(['another\n', ['first\nsecond\n']]);
  expect(await undo()).toBe('a');
});

test('converted line ends and a deleted program come back as they were', async (t) => {
  const { path, commit, write, read, shown, undo } = scene(t);
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  write('bin/run', 'echo\n', 0o755);
  commit({ '.gitattributes': 'a text eol=crlf\n', a: crlf(TEXT) });
  write('a', crlf(CHANGED));
  rmSync(join(path, 'bin'), { recursive: true });
  await discard(path, await shown('a'), 3);
  await discard(path, await shown('bin/run'), 1);
  expect(read('a')).toBe(crlf(TEXT.replace('line 25\n', 'twenty-five\n')));
  expect(await shown('bin/run')).toBeUndefined();
  await undo();
  await undo();
  expect([read('a'), existsSync(join(path, 'bin/run'))]).toEqual([crlf(CHANGED), false]);
});

test('what its lines could not restore is refused', async (t) => {
  const { path, commit, write, shown } = scene(t);
  commit({
    '.gitattributes': 'stored filter=x\n',
    stored: 'pointer\n',
    latin: Buffer.from('caf\xe9\n', 'latin1'),
    a: TEXT,
  });
  rmSync(join(path, 'stored'));
  write('latin', 'plain\n');
  write('a', CHANGED);
  symlinkSync('file.txt', join(path, 'link'));
  for (const [name, why] of [
    ['stored', 'filter'],
    ['latin', 'not UTF-8'],
    ['link', 'no lines of text'],
  ])
    await expect(discard(path, await shown(name), 1)).rejects.toThrow(why);
  await expect(discard(path, await shown('a'), 15)).rejects.toThrow('in no hunk');
});

test('discarding every hunk gives the old file, and undoing them all the new one', async (t) => {
  const { path, commit, write, read, undo } = scene(t);
  const piece = fc.constantFrom('a\n', 'b\r\n', '\n', '\ufeffé\n', 'same\n'.repeat(8), '\\ x\n', 'end');
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 14 }).filter(([before, after]) => before !== after);
  commit(Object.fromEntries(pairs.map(([before], index) => [`f${index}`, before])));
  for (const [index, [, after]] of pairs.entries()) write(`f${index}`, after);
  const { files } = await readDiff(path, { mode: 'uncommitted' });
  expect(files).toHaveLength(pairs.length);
  for (const file of files) {
    const [before, after] = pairs[Number(file.path.slice(1))].map((each) => Buffer.from(each).toString('latin1'));
    for (const hunk of file.hunks.toReversed()) await discard(path, file, rangeOf(hunk)[0]);
    expect(read(file.path)).toBe(before);
    for (const _ of file.hunks) await undo();
    expect(read(file.path)).toBe(after);
  }
});
