import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../git/support.ts';
import { sharedServer } from '../support.ts';
import { inside, project } from './support.ts';

const api = sharedServer();
const workspaceOf = async ({ workspace_id }) =>
  (await api.call('workspace.list', { workspace_id })).workspaces.find(({ id }) => id === workspace_id);

test('a worktree opens in the background, under the workspace of its repository', async (t) => {
  const repo = project(api, 'api');
  const parent = await api.window(t, { cwd: repo.path });
  const made = await repo.open('fix/a+é', { window_id: parent.window_id });
  const path = join(api.box.home, '.programa/worktrees/api/fix-a-é');
  expect(made.worktree).toEqual({ path, branch: 'fix/a+é', repo: repo.path });
  expect(readFileSync(join(path, 'file.txt'), 'utf8')).toBe('one\n');
  expect(made.git('status', '--short', '--branch')).toBe('## fix/a+é');
  expect(await workspaceOf(made)).toMatchObject({
    title: 'fix/a+é',
    selected: false,
    worktree_parent_workspace_id: parent.workspace_id,
  });
  expect((await api.call('worktree.list', { repo: path })).worktrees).toMatchObject([
    { path: repo.path, branch: 'main', workspace_id: parent.workspace_id },
    { path, head: repo.git('rev-parse', 'HEAD'), is_open: true, workspace_id: made.workspace_id },
  ]);
  expect(await api.call('worktree.list', { repo: path, limit: 1 })).toMatchObject({ nextOffset: 1 });

  const again = await api.call('worktree.open', { repo: repo.path, path, focus: true });
  expect(again.workspace_id).toBe(made.workspace_id);
  expect(await workspaceOf(made)).toMatchObject({ selected: true });
  expect(await api.call('worktree.remove', { repo: path, branch: 'fix/a+é' })).toEqual({
    removed: true,
    closed_workspace_id: made.workspace_id,
  });
  expect(existsSync(path)).toBe(false);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(repo.git('branch', '--list', 'fix/*')).toBe('fix/a+é');
});

test('a refusal names its cause, and leaves no branch or folder', async () => {
  const repo = project(api, 'refusals');
  const create = (code, more) => api.fails(code, 'worktree.create', { repo: repo.path, branch: 'new', ...more });
  await create('not_a_git_repo', { repo: api.box.home });
  await create('not_a_git_repo', { repo: join(api.box.home, 'nowhere') });
  expect((await create('branch_checked_out', { branch: 'main' })).data).toEqual({ existing_path: repo.path });
  await create('worktree_path_exists', { path: 'file.txt' });
  await create('layout_not_found', { layout: 'none' });
  await create('unavailable', { argv: ['no-such-agent'] });
  for (const base of ['nothing', '--all']) await create('git_command_failed', { base });
  for (const branch of ['--force', 'a b', '..', 'HEAD', '@{-1}']) await create('invalid_params', { branch });
  for (const name of ['worktree.open', 'worktree.remove']) {
    await api.fails('worktree_not_found', name, { repo: repo.path, branch: 'new' });
    await api.fails('invalid_params', name, { repo: repo.path });
  }
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(existsSync(join(api.box.home, '.programa/worktrees/refusals/new'))).toBe(false);
});

test('a new branch starts from the base, and one that exists stays where it is', async () => {
  const repo = project(api, 'bases');
  const first = repo.git('rev-parse', 'HEAD');
  repo.git('branch', 'old');
  inside(repo, repo.path).commit();
  expect((await repo.closed('back', { base: 'HEAD~1' })).git('rev-parse', 'HEAD')).toBe(first);
  await api.fails('already_exists', 'worktree.create', { repo: repo.path, branch: 'old', new_branch: true });
  const old = await repo.closed('old', { base: 'main' });
  expect([old.git('rev-parse', 'HEAD'), old.warning]).toEqual([
    first,
    expect.stringContaining('not started from main'),
  ]);
});

test("from inside a worktree, a new branch starts on the main checkout's branch, and its base is recorded", async () => {
  const repo = project(api, 'siblings');
  const a = await repo.closed('a');
  a.commit();
  const b = await repo.closed('b', { repo: a.path });
  expect(b.git('rev-parse', 'HEAD')).toBe(repo.git('rev-parse', 'main'));
  const stacked = await repo.closed('stacked', { repo: a.path, base: 'HEAD' });
  expect(stacked.git('rev-parse', 'HEAD')).toBe(repo.git('rev-parse', 'a'));
  await repo.closed('pinned', { base: 'a~1' });
  expect(['b', 'stacked', 'pinned'].map((branch) => repo.git('config', `branch.${branch}.programaBase`))).toEqual([
    'refs/heads/main',
    'refs/heads/a',
    repo.git('rev-parse', 'main'),
  ]);
});

test('a layout opens in the worktree, alone or around a program', async () => {
  const pane = { pane: { surfaces: [{ type: 'terminal' }] } };
  const layout = { schemaVersion: 1, name: 'two', layout: { direction: 'horizontal', children: [pane, pane] } };
  api.box.write('.config/programa/layouts/two.json', JSON.stringify(layout));
  const repo = project(api, 'layouts');
  for (const argv of [undefined, ['cat']]) {
    const made = await repo.open(`with-${argv}`, { layout: 'two', argv });
    expect((await api.call('pane.list', { workspace_id: made.workspace_id })).panes).toHaveLength(2);
    await expect.poll(() => workspaceOf(made)).toMatchObject({ current_directory: made.path });
  }
});

const WORK = {
  'an edit': (tree) => tree.write('file.txt', 'two\n'),
  'an untracked file that status is told to hide': (tree) => {
    tree.git('config', 'status.showUntrackedFiles', 'no');
    tree.write('new.txt');
  },
  'an edit that git overlooks': (tree) => {
    tree.git('update-index', '--assume-unchanged', 'file.txt');
    tree.write('file.txt', 'two\n');
  },
  'a commit on no branch': (tree) => {
    tree.git('checkout', '--detach');
    tree.commit();
  },
  'a bisect': (tree) => tree.git('bisect', 'start'),
  'a repository in a tracked folder': (tree) => {
    tree.commit('vendor/lib/src/a.txt');
    tree.git('init', 'vendor/lib');
  },
  'a submodule': (tree) => {
    const inner = repository(api.box, join(tree.path.slice(api.box.home.length), 'inner'));
    tree.commit();
    inner.write('file.txt', 'unsaved\n');
  },
};

test.for(Object.keys(WORK))('removing keeps %s, unless forced', async (kind) => {
  const repo = project(api, kind);
  const tree = await repo.closed('side');
  WORK[kind](tree);
  const which = { repo: repo.path, path: tree.path };
  await api.fails('worktree_dirty', 'worktree.remove', which);
  await api.fails('worktree_dirty', 'worktree.remove', { ...which, dry_run: true });
  expect(existsSync(join(tree.path, 'file.txt'))).toBe(true);
  await api.call('worktree.remove', { ...which, force: true });
  expect(existsSync(tree.path)).toBe(false);
});

test('force does not reach the main checkout, a lock, a nested worktree, a pin, or what a link leads to', async () => {
  const repo = project(api, 'forced');
  const force = (code, branch) => api.fails(code, 'worktree.remove', { repo: repo.path, branch, force: true });
  await force('invalid_state', 'main');
  repo.git('worktree', 'lock', (await repo.closed('locked')).path);
  await force('invalid_state', 'locked');
  await repo.closed('inner', { path: join((await repo.closed('outer')).path, 'nested') });
  await force('invalid_state', 'outer');
  await api.call('workspace.action', { workspace_id: (await repo.open('pinned')).workspace_id, action: 'pin' });
  await force('protected', 'pinned');

  const { path } = await repo.closed('swapped');
  renameSync(path, `${path}-moved`);
  symlinkSync(`${path}-moved`, path);
  await force('invalid_state', 'swapped');
  expect(existsSync(join(path, 'file.txt'))).toBe(true);
  rmSync(path);
  await api.call('worktree.remove', { repo: repo.path, branch: 'swapped' });
  expect(existsSync(`${path}-moved/file.txt`)).toBe(true);
});

test("a repository's hooks and monitor never run, and its filters only when asked", async () => {
  const repo = project(api, 'programs');
  const marker = join(api.box.home, 'ran');
  const script = `#!/bin/sh\necho "$0" >> ${marker}\ntr a-zA-Z A-Za-z\n`;
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
    repo.write(`.git/hooks/${hook}`, script, 0o755);
  }
  const filter = api.box.write('filter', script, 0o755);
  repo.git('config', 'core.fsmonitor', api.box.write('monitor', script, 0o755));
  // Seen only from inside a linked worktree.
  repo.write('.git/more', `[filter "loud"]\nsmudge = ${filter}\nclean = ${filter}\n`);
  repo.git('config', 'includeIf.gitdir:**/worktrees/*.path', 'more');
  await repo.closed('unfiltered');

  repo.write('.git/info/attributes', '*.txt filter=loud\n');
  const { data } = await api.fails('filters_required', 'worktree.create', { repo: repo.path, branch: 'loud' });
  expect(data).toEqual({ filters: ['loud'] });
  utimesSync(join(api.box.home, '.programa/worktrees/programs/unfiltered/file.txt'), 1e9, 1e9);
  await api.call('worktree.remove', { repo: repo.path, branch: 'unfiltered' });
  expect(existsSync(marker)).toBe(false);

  const { path } = await repo.closed('loud', { run_filters: true, new_branch: true });
  expect(readFileSync(join(path, 'file.txt'), 'utf8')).toBe('ONE\n');
  await api.call('worktree.remove', { repo: repo.path, branch: 'loud' });
  expect(new Set(readFileSync(marker, 'utf8').trim().split('\n'))).toEqual(new Set([filter]));
});

test('without Git LFS set up, a warning says that its files are pointers', async () => {
  const repo = project(api, 'large');
  repo.write('.gitattributes', '*.txt filter=lfs\n');
  inside(repo, repo.path).commit();
  expect((await repo.closed('side')).warning).toContain('pointers');
});
