import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutAt } from '../../../../support/repo-shapes.ts';
import { failureOf, filesIn, project } from './support.ts';

test('a restore brings back commits, staged, changed, deleted and ignored files, even after a full gc', async (t) => {
  const { box, main, repo, task, expectGone, listed } = await project(t);
  main.git('branch', 'develop');
  const own = await task('fix/a', { '.env': 'secret\n', 'node_modules/dep': '' }, { base: 'develop' });
  own.commit('Only here', { 'committed.txt': 'one\n' });
  own.write('staged.txt', 'staged\n');
  own.git('add', 'staged.txt');
  own.write('staged.txt', 'and changed\n');
  own.write('new folder/é.txt', 'untracked\n');
  rmSync(join(own.path, 'd/inside.txt'));
  const checkpoints = own.git('rev-parse', '--git-path', 'programa-checkpoints');
  own.git('init', '--bare', checkpoints);
  const state = () => [own.git('status', '--porcelain'), own.git('diff', '--cached'), own.git('log', '--format=%H %d')];
  const [before, { 'node_modules/dep': _, ...files }] = [state(), filesIn(own.path)];

  expect(await box.ok('task', 'drop', 'fix/a', '--repo', repo)).toBe(
    'OK dropped fix/a: unlanded: +3 -1, 1 commit, 3 uncommitted files\n',
  );
  await expectGone(own);
  main.git('reflog', 'expire', '--expire=now', '--all');
  main.git('gc', '--prune=now');
  expect(await box.ok('task', 'restore', '--list', '--repo', repo)).toMatch(/^fix\/a {2}dropped /);
  expect(await box.ok('task', 'restore', 'fix/a', '--repo', repo)).toContain('OK restored branch=fix/a');
  expect([state(), filesIn(own.path), existsSync(checkpoints)]).toEqual([before, files, false]);
  expect(await listed('fix/a')).toMatchObject({ base: 'develop', workspace_id: expect.any(String) });
  expect(readdirSync(join(box.home, '.programa/removed'))).toEqual([]);
});

test("a submodule's commits and edits come back, even when another worktree has taken the git directory's name", async (t) => {
  const { box, main, repo, task, land } = await project(t, 'submodule');
  const own = await task('a');
  own.git('submodule', 'update', '--init');
  const lib = checkoutAt(box, join(own.path, 'lib'));
  lib.commit('Unpushed', { 'more.txt': 'more\n' });
  lib.write('file.txt', 'edited\n');
  expect((await failureOf(land(['a']))).message).toContain('unpushed commits in the submodule lib');
  const state = () => [filesIn(own.path), lib.git('log', '--oneline'), lib.git('status', '--porcelain')];
  const before = state();
  await box.call('task.drop', { repo, branches: ['a'] });
  main.git('worktree', 'add', '--detach', '../a');
  await box.call('task.restore', { repo });
  expect(state()).toEqual(before);
});

test('teardown runs in the task first, and if it fails the task stays unless forced', async (t) => {
  const { box, repo, task, configure, expectGone } = await project(t);
  await configure({
    teardown: 'echo "$PROGRAMA_TASK $(ls mine)" >> ~/log; test ! -f stuck || { echo in use; exit 3; }',
  });
  const [a, b] = [await task('a', { mine: '', stuck: '' }), await task('b', { mine: '' })];
  const { code, stdout, stderr } = await box.run('task', 'drop', 'a', 'b', '--repo', repo);
  expect([code, stdout, existsSync(a.path)]).toEqual([1, 'OK dropped b: unlanded: 1 uncommitted file\n', true]);
  expect(stderr).toMatch(/teardown failed for a.*\nin use/);
  await expectGone(b);
  const offered = async (verb: string) =>
    (await box.exec('programa', ['__complete', 'fish', 'task', verb, ''], { cwd: repo })).stdout.trim();
  expect([await offered('land'), await offered('drop'), await offered('restore')]).toEqual(['a', 'a', 'b']);
  await box.ok('task', 'drop', 'a', '--force', '--repo', repo);
  await expectGone(a);
  expect(readFileSync(join(box.home, 'log'), 'utf8')).toBe('a mine\nb mine\na mine\n');
});

test('a restore overwrites nothing, and a default branch or a locked worktree is never dropped', async (t) => {
  const { box, main, repo, task } = await project(t);
  const own = await task('a', { work: 'work\n' });
  const drop = (...branches: string[]) => box.call('task.drop', { repo, branches });
  const restore = (branch = 'a') => box.call('task.restore', { repo, branch });
  main.git('worktree', 'add', '-b', 'master', '../master');
  main.git('worktree', 'add', '--lock', '../locked');
  expect((await failureOf(drop('a', 'master'))).message).toContain('default branch');
  expect((await failureOf(drop('a', 'locked'))).message).toContain('is locked');
  await drop('a');

  expect(await failureOf(restore('b'))).toMatchObject({ code: 'not_found' });
  main.git('branch', 'a', 'main^');
  expect(await failureOf(restore())).toMatchObject({ code: 'already_exists' });
  main.git('branch', '-D', 'a');
  own.write('other', '');
  expect(await failureOf(restore())).toMatchObject({ code: 'worktree_path_exists' });
  rmSync(own.path, { recursive: true });
  await restore();
  expect(filesIn(own.path).work).toBe('work\n');

  rmSync(own.path, { recursive: true });
  await drop('a');
  await restore();
  expect(own.git('status', '--porcelain')).toBe('');
});

test('at a terminal it asks once, and says what is unlanded', async (t) => {
  const { box, repo, task, expectGone } = await project(t);
  const [a, b] = [await task('a', { work: 'work\n' }), await task('b')];
  for (const answer of ['n', 'y']) {
    const host = box.spawnInPty('programa', ['task', 'drop', 'a', 'b', '--repo', repo]);
    await host.waitForText('Drop 2 tasks?');
    await host.waitForText('Drop a: unlanded: +1 -0, 1 uncommitted file');
    await host.waitForText('Drop b: nothing unlanded');
    expect(existsSync(a.path)).toBe(true);
    host.type(`${answer}\r`);
    expect(await host.exitCode).toBe(answer === 'y' ? 0 : 1);
  }
  for (const each of [a, b]) await expectGone(each);
});
