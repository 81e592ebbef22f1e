import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { which } from '../../../../support/sandbox.ts';
import { failureOf, project } from './support.ts';

const lines = (changes: Record<number, string> = {}) =>
  Array.from({ length: 20 }, (_, at) => `${changes[at] ?? at}\n`).join('');

test('conflicts are those that git would meet, uncommitted work included, and looking changes nothing', async (t) => {
  const { box, main, repo, task } = await project(t);
  main.commit('Long', { long: lines() });
  const a = await task('a', { long: lines({ 1: 'a' }) });
  (await task('b')).commit('B', { long: lines({ 1: 'b' }) });
  await task('far', { long: lines({ 18: 'far' }) });
  await task('file', { thing: 'file\n' });
  await task('folder', { 'thing/inside': 'folder\n' });
  const conflicts = async () =>
    Object.fromEntries((await box.call('task.list', { repo })).tasks.map((each) => [each.branch, each.conflicts_with]));
  const state = () => [main.git('count-objects'), a.git('status', '--porcelain')];
  const before = state();
  expect(await conflicts()).toEqual({ a: ['b'], b: ['a'], far: [], file: ['folder'], folder: ['file'] });
  expect(state()).toEqual(before);

  main.commit('Base', { long: lines({ 18: 'base' }) });
  a.write('long', lines({ 9: 'a' }));
  expect(await conflicts()).toMatchObject({ a: [], b: [], far: ['main'] });
});

test('work that was merged, squashed or rebased elsewhere shows as merged, until there is more', async (t) => {
  const { main, task, listed, land, expectGone } = await project(t, 'clone');
  const ways = {
    remote() {
      main.origin.commit('Their squash', { 'remote-1': '1\n', 'remote-2': '2\n' });
      main.git('fetch');
    },
    merged: () => main.git('merge', '--no-ff', '-m', 'Merge', 'merged'),
    rebased: () => main.git('cherry-pick', 'rebased^', 'rebased'),
    squashed() {
      main.git('merge', '--squash', 'squashed');
      main.git('commit', '-m', 'Squashed');
      main.commit('Changed since', { 'squashed-1': 'other\n' });
    },
  };
  await task('new');
  const tasks = [];
  for (const [name, merge] of Object.entries(ways)) {
    const own = await task(name);
    for (const number of [1, 2]) own.commit(`Part ${number}`, { [`${name}-${number}`]: `${number}\n` });
    main.commit('Unrelated', { unrelated: name });
    expect(await listed(name), name).toMatchObject({ merged: false });
    merge();
    expect(await listed(name), name).toMatchObject({ merged: true, conflicts_with: [] });
    tasks.push(own);
  }
  expect(await listed('new')).toMatchObject({ merged: false });
  tasks[1].write('more', 'more\n');
  expect(await listed('merged')).toMatchObject({ merged: false });

  const tip = main.git('rev-parse', 'main');
  expect((await failureOf(land(['remote']))).message).toContain('merged into origin/main already');
  expect((await land(['rebased'])).landed).toMatchObject([{ commit: tip }]);
  await expectGone(tasks[2]);
});

test("looking runs no merge driver of the repository's, and claims no conflict that it might resolve", async (t) => {
  const { box, main, task, listed, land } = await project(t);
  main.git('config', 'merge.own.driver', 'touch ~/ran');
  main.commit('Attributes', { '.gitattributes': 'file.txt merge=own\n' });
  await task('a', { 'file.txt': 'a\n', a: '' });
  main.commit('Base', { 'file.txt': 'base\n' });
  expect(await listed('a')).toMatchObject({ conflicts_with: [], merged: false });
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
  await land(['a']);
  expect(existsSync(join(box.home, 'ran'))).toBe(true);
});

test('with a git that lacks merge-tree --write-tree, listing says so and landing works', async (t) => {
  const { box, main, repo, task, land } = await project(t);
  const usage = 'usage: git merge-tree <base-tree> <branch1> <branch2>';
  box.write(
    'bin/git',
    `#!/bin/sh\n[ "$1" = merge-tree ] && { echo '${usage}' >&2; exit 129; }\nexec ${which('git')} "$@"\n`,
    0o755,
  );
  await task('a', { 'file.txt': 'a\n' });
  await task('b', { 'file.txt': 'b\n' });
  const { stdout, stderr } = await box.run('task', 'list', '--repo', repo);
  expect(stdout).toContain('+1 -1');
  expect(stderr).toContain('needs git 2.38');
  expect(await failureOf(land(['a', 'b']))).toMatchObject({ code: 'conflict', data: { files: ['file.txt'] } });
  expect(main.git('show', 'main:file.txt')).toBe('a');
});
