import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutAt, LFS_CONTENT, SHAPE_NAMES, shapedRepo } from '../../../support/repo-shapes.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { filesIn } from '../checkpoints/support.ts';

/** A terminal in a checkout, with a stand-in for its agent's hooks. */
async function agentIn(box, { path }) {
  await box.start();
  const { surface_id, workspace_id } = await box.call('workspace.create', { cwd: path, argv: ['cat'] });
  const hook = (event) => box.call('hook.report', { surface_id, provider: 'claude', event });
  const review = async (params = {}) => {
    const opened = await box.call('review.open', { surface_id, ...params });
    const { files } = await box.call('client.review_diff', { surface_id: opened.surface_id });
    await box.call('surface.close', { surface_id: opened.surface_id });
    const numstat = files.map(({ added, removed, path }) => `${added}\t${removed}\t${path}`).sort();
    return { ...opened, files, numstat, paths: files.map(({ path }) => path) };
  };
  const sidebar = async () => (await box.call('workspace.sidebar_state', { workspace_id })).git_branch;
  return { surface_id, hook, review, sidebar, revert: () => box.call('checkpoint.revert', { surface_id }) };
}

const numstat = (repo, base) => repo.git('diff', '--numstat', base).split('\n').sort();

test.for(SHAPE_NAMES)('%s: the sidebar, a review and a revert agree with git', async (shape, t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, shape);
  const [status, files] = [repo.git('status', '--porcelain'), filesIn(repo.path)];
  const { hook, review, sidebar, revert } = await agentIn(box, repo);
  await hook('turn_start');
  await expect.poll(sidebar).toEqual({ branch: repo.branch, dirty: status !== '' });
  repo.write('file.txt', 'one\ntwo\n');
  repo.write('d/new.txt', 'new\n');
  await expect.poll(sidebar).toEqual({ branch: repo.branch, dirty: true });

  const shown = await review();
  repo.git('add', '--intent-to-add', 'd/new.txt', 'file.txt');
  const base = shape === 'unborn' ? repo.git('hash-object', '-t', 'tree', '/dev/null') : 'HEAD';
  expect(shown.numstat).toEqual(numstat(repo, base));
  repo.git('rm', '--cached', 'd/new.txt', ...(shape === 'unborn' ? ['file.txt'] : []));

  expect(await revert()).toMatchObject({ skipped: [] });
  expect(filesIn(repo.path)).toEqual(files);
  expect(repo.git('status', '--porcelain')).toBe(status);
  expect(repo.git('for-each-ref')).not.toContain('programa');
  if (shape === 'mid-merge') repo.git('merge', '--abort');

  // The agent commits all its work: first where it is, and then on a branch.
  repo.commit('On the default branch', { 'd/direct.txt': 'direct\n' });
  expect(await review()).toMatchObject({ mode: 'branch', paths: ['d/direct.txt'] });
  repo.git('switch', '-c', 'work');
  repo.commit('On a branch', { 'file.txt': 'branched\n' });
  for (const mode of [undefined, 'branch'])
    expect((await review({ mode })).numstat).toEqual(numstat(repo, repo.branch));
});

test("a branch that is rebased onto a newer origin, or made from another branch, shows nobody else's commits", async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'behind origin');
  const { review } = await agentIn(box, repo);
  repo.git('switch', '-c', 'work');
  repo.commit('Mine', { 'mine.txt': 'mine\n' });
  repo.git('rebase', 'origin/main');
  expect(await review()).toMatchObject({ mode: 'branch', base_branch: 'origin/main', paths: ['mine.txt'] });

  const made = await box.call('worktree.create', { repo: repo.path, branch: 'stacked', base: 'origin/theirs' });
  checkoutAt(box, made.worktree.path).commit('Stacked', { 'stacked.txt': 'stacked\n' });
  expect(await review({ surface_id: undefined, workspace_id: made.workspace_id, mode: 'branch' })).toMatchObject({
    base_branch: 'origin/theirs',
    paths: ['stacked.txt'],
  });
});

test('on the default branch, the work is what the agent has committed or pushed, and not what it pulled', async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'behind origin');
  repo.origin.git('switch', '--detach');
  repo.write('notes.txt', 'mine\n');
  const { hook, review } = await agentIn(box, repo);
  await hook('turn_start');
  repo.commit('Work', { 'work.txt': 'work\n' });
  repo.git('pull', '--rebase');
  repo.git('push');
  expect(await review()).toMatchObject({ mode: 'branch', paths: ['notes.txt', 'work.txt'] });
  expect(await review({ mode: 'uncommitted' })).toMatchObject({ paths: ['notes.txt'] });
});

test('the Review link stays when an agent has committed all its work, and leads to that work', async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'plain');
  const { hook, surface_id } = await agentIn(box, repo);
  const host = await box.open(['attach']);
  await hook('turn_start');
  repo.commit('Work', { 'committed.txt': 'all of it\n' });
  await hook('done');
  await host.waitForText('Review');
  await box.call('surface.focus', { surface_id });
  await host.waitFor('the agent', (screen) => !screen.includes('ready>'));
  host.press('C-b', 'v');
  await host.waitForText('all of it');
});

test('a partial clone fetches for a review, and by a program of its own only for one of the branch', async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'partial');
  const { review } = await agentIn(box, repo);
  const log = box.write('log', '');
  const program = box.write('upload', `#!/bin/sh\necho ran >> ${log}\nexec git upload-pack "$@"\n`, 0o755);
  repo.git('config', 'remote.origin.uploadpack', program);
  await expect(review({ base_branch: 'HEAD~' })).rejects.toThrow('could not fetch');
  expect(readFileSync(log, 'utf8')).toBe('');
  expect((await review({ mode: 'branch', base_branch: 'HEAD~' })).numstat).toEqual(['1\t1\tfile.txt']);

  repo.git('config', '--unset', 'remote.origin.uploadpack');
  repo.git('reset', '--soft', 'origin/theirs');
  expect((await review()).numstat).toEqual(['0\t1\ttheirs.txt']);
});

test('what the file that GIT_CONFIG_GLOBAL names ignores is in no review and no checkpoint', async (t) => {
  const box = sandbox(t);
  box.env.GIT_CONFIG_GLOBAL = box.write('elsewhere', `[core]\nexcludesFile = ${box.write('ignore', '.env\n')}\n`);
  const repo = shapedRepo(t, box, 'plain');
  repo.write('.env', 'KEY=1\n');
  const { hook, review, revert } = await agentIn(box, repo);
  await hook('turn_start');
  repo.write('.env', 'KEY=2\n');
  expect((await review()).paths).toEqual([]);
  expect(await revert()).toMatchObject({ restored: [], deleted: [] });
});

test.for([
  ['widens', ['add', 'e']],
  ['ends', ['disable']],
  ['moves', ['set', 'e']],
])('git finds nothing changed after the revert of a turn that %s a sparse checkout', async ([, args], t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'sparse');
  repo.git('config', 'core.autocrlf', 'true');
  const { hook, revert } = await agentIn(box, repo);
  await hook('turn_start');
  repo.git('sparse-checkout', ...args);
  expect(await revert()).toMatchObject({ deleted: [], skipped: [] });
  expect(repo.git('status', '--porcelain')).toBe('');

  repo.write('e/new.txt', 'new\n');
  for (const change of [
    () => repo.write('e/outside.txt', 'edited\n'),
    () => rmSync(join(repo.path, 'e/outside.txt')),
  ]) {
    change();
    expect(await revert()).toMatchObject({ restored: ['e/outside.txt'] });
    expect(repo.git('status', '--porcelain')).toBe('');
  }
});

test("a file in the person's Git LFS is compared as git compares it", async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'LFS');
  repo.commit('Add more', { 'large.csv': LFS_CONTENT.repeat(60) });
  for (const name of ['data.csv', 'large.csv']) utimesSync(join(repo.path, name), 1e9, 1e9);
  const { review } = await agentIn(box, repo);
  expect((await review()).paths).toEqual([]);
  repo.write('data.csv', 'other\n');
  expect((await review()).numstat).toEqual(numstat(repo, 'HEAD'));
});

test.for([
  ['LFS, set up in the repository', 'data.csv'],
  ['clean filter', 'loud.up'],
])("%s: a file that needs the repository's own filter is not compared", async ([shape, path], t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, shape);
  utimesSync(join(repo.path, path), 1e9, 1e9);
  expect((await (await agentIn(box, repo)).review()).files).toMatchObject([
    { path, added: 0, removed: 0, notes: [expect.stringContaining('Not compared')] },
  ]);
});

test('edits and commits inside a submodule are shown, unless git is told to overlook them', async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'submodule');
  const lib = checkoutAt(box, join(repo.path, 'lib'));
  lib.write('file.txt', 'edited\n');
  const { hook, review, sidebar, revert } = await agentIn(box, repo);
  await expect.poll(sidebar).toMatchObject({ dirty: true });
  expect((await review()).numstat).toEqual(['1\t1\tlib/file.txt']);
  await hook('turn_start');
  lib.commit('Inside', { 'added.txt': 'added\n' });
  expect((await review()).paths).toEqual(['lib', 'lib/added.txt', 'lib/file.txt']);
  expect(await revert()).toMatchObject({ left_out: ['lib'] });
  repo.git('config', 'submodule.lib.ignore', 'dirty');
  expect((await review()).paths).toEqual(['lib']);
});

test('conflicts are marked, even one whose file is as it was', async (t) => {
  const box = sandbox(t);
  const repo = shapedRepo(t, box, 'mid-merge');
  const { review } = await agentIn(box, repo);
  const conflict = { path: 'both.txt', status: 'conflicted', notes: ['Unresolved conflict'] };
  expect((await review()).files).toMatchObject([{ ...conflict, added: 4 }]);
  repo.git('checkout', '--ours', 'both.txt');
  expect((await review()).files).toMatchObject([{ ...conflict, added: 0 }]);
});
