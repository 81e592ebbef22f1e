import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';
import { inside, project } from './support.ts';

const api = sharedServer({ env: { GIT_CONFIG_NOSYSTEM: '1' } });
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

test('in mid-rebase, the main checkout still stands for its branch', async () => {
  const repo = project(api, 'rebasing');
  inside(repo, repo.path).commit();
  repo.git('-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD~1');
  expect(repo.git('rev-parse', 'HEAD')).not.toBe(repo.git('rev-parse', 'main'));
  expect((await repo.closed('side')).git('rev-parse', 'HEAD')).toBe(repo.git('rev-parse', 'main'));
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

test("creating runs the repository's hooks and filters, and merely looking runs none of its programs", async () => {
  const repo = project(api, 'programs');
  const marker = join(api.box.home, 'ran');
  const script = `#!/bin/sh\necho "$0" >> ${marker}\n`;
  const hook = repo.write('.git/hooks/post-checkout', `${script}echo made > .env`, 0o755);
  const filter = api.box.write('filter', `${script}tr a-zA-Z A-Za-z`, 0o755);
  // Seen only from inside a linked worktree.
  repo.write('.git/more', `[filter "loud"]\nsmudge = ${filter}\nclean = ${filter}\n`);
  repo.git('config', 'includeIf.gitdir:**/worktrees/*.path', 'more');
  repo.write('.git/info/attributes', '*.txt filter=loud\n');
  const { path } = await repo.closed('loud');
  expect(['file.txt', '.env'].map((name) => readFileSync(join(path, name), 'utf8'))).toEqual(['ONE\n', 'made\n']);
  expect(new Set(readFileSync(marker, 'utf8').trim().split('\n'))).toEqual(new Set([filter, hook]));

  rmSync(marker);
  repo.git('config', 'core.fsmonitor', api.box.write('monitor', script, 0o755));
  utimesSync(join(path, 'file.txt'), 1e9, 1e9);
  await api.call('worktree.list', { repo: path });
  expect(await api.call('storage.clean', { paths: [path], ignore_grace_period: true })).toMatchObject({
    kept: [{ blocker: 'dirty', reason: expect.stringContaining('own git filter can compare') }],
  });
  expect(existsSync(marker)).toBe(false);
  expect(await api.call('worktree.remove', { repo: path, path })).toMatchObject({ removed: true });
});

test('as in git, a hook that fails leaves the worktree, and a filter that fails leaves nothing', async () => {
  const repo = project(api, 'failures');
  repo.write('.git/hooks/post-checkout', '#!/bin/sh\necho no network >&2; exit 3', 0o755);
  expect((await repo.closed('hooked')).warning).toBe('The post-checkout hook failed: no network');
  repo.write('.git/info/attributes', '* filter=broken\n');
  repo.git('config', 'filter.broken.smudge', 'false');
  repo.git('config', 'filter.broken.required', 'true');
  const { message } = await api.fails('git_command_failed', 'worktree.create', { repo: repo.path, branch: 'lost' });
  expect(message).toContain('smudge filter broken failed');
  expect(repo.git('branch', '--list', 'lost')).toBe('');
  expect(existsSync(join(api.box.home, '.programa/worktrees/failures/lost'))).toBe(false);
});

test('a branch that several remotes have needs a choice', async () => {
  const repo = project(api, 'remotes');
  for (const remote of ['origin', 'fork']) {
    repo.git('remote', 'add', remote, repo.path);
    for (const branch of ['one', 'two']) repo.git('update-ref', `refs/remotes/${remote}/${branch}`, 'HEAD');
  }
  const { message } = await api.fails('invalid_params', 'worktree.create', { repo: repo.path, branch: 'one' });
  expect(message).toContain('origin/one or fork/one');
  const upstream = async (branch, more) => (await repo.closed(branch, more)).git('rev-parse', '--abbrev-ref', '@{u}');
  expect(await upstream('one', { base: 'fork/one' })).toBe('fork/one');
  repo.git('config', 'checkout.defaultRemote', 'origin');
  expect(await upstream('two', {})).toBe('origin/two');
});

test('each project and each branch gets a folder of its own', async () => {
  const folderOf = async (repo, branch) =>
    relative(join(api.box.home, '.programa/worktrees'), (await repo.closed(branch)).path);
  const [work, other] = [project(api, 'work/shop'), project(api, 'other/shop')];
  expect([await folderOf(work, 'fix/a'), await folderOf(other, 'fix/a')]).toEqual(['shop/fix-a', 'shop-2/fix-a']);
  expect([await folderOf(work, 'fix-a'), await folderOf(other, 'b')]).toEqual(['shop/fix-a-2', 'shop-2/b']);
  for (const name of ['back', 'web']) {
    work.git('clone', '--bare', work.path, join(api.box.home, name, '.bare'));
    api.box.write(`${name}/.git`, 'gitdir: ./.bare\n');
    const { worktree } = await api.call('worktree.create', { repo: join(api.box.home, name), branch: 'mend' });
    expect(worktree.path).toBe(join(api.box.home, '.programa/worktrees', name, 'mend'));
  }
});

test('without Git LFS set up, a warning says that its files are pointers', async () => {
  const repo = project(api, 'large');
  repo.write('.gitattributes', '*.txt filter=lfs\n');
  inside(repo, repo.path).commit();
  expect((await repo.closed('side')).warning).toContain('pointers');
});
