import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Checkout, checkoutAt, SHAPE_NAMES, shapedRepo } from '../../../support/repo-shapes.ts';
import { sandbox, which } from '../../../support/sandbox.ts';
import { Api } from '../../support.ts';
import { filesIn } from './support.ts';

/** All that a checkout is, but for its place and the name of its branch. */
function stateOf({ path, git }: Checkout) {
  const names = filesIn(path).filter((name) => name !== '.git');
  return {
    files: Object.fromEntries(names.map((name) => [name, readFileSync(join(path, name), 'utf8')])),
    status: git('status', '--porcelain=v2', '--branch').replace(/^# branch\.head .*/m, ''),
  };
}

async function scene(t, shape) {
  const box = sandbox(t, { shell: which('sh') });
  const repo = shapedRepo(t, box, shape);
  box.write('.config/git/ignore', '*.sqlite\n');
  await box.ok('new', '-d', '-s', 'work');
  return { box, repo, api: new Api(box) };
}

test.for(SHAPE_NAMES.filter((shape) => shape !== 'unborn'))(
  'worktrees and storage agree with git: %s',
  async (shape, t) => {
    const { box, repo, api } = await scene(t, shape);
    async function create(branch: string, from = repo.path) {
      const made = await api.call('worktree.create', { repo: from, branch, cwd: '/', argv: ['cat'] });
      await api.call('workspace.close', { workspace_id: made.workspace_id });
      expect(made.warning).toBeUndefined();
      return checkoutAt(box, made.worktree.path);
    }
    /** What plain git makes of the same request. It leaves nothing behind. */
    function byGit(branch: string, ...args: string[]) {
      const path = join(box.home, 'oracle');
      repo.git('worktree', 'add', path, ...args);
      const state = stateOf(checkoutAt(box, path));
      repo.git('worktree', 'remove', '--force', path);
      repo.git('branch', '-D', branch);
      return state;
    }
    const listed = () =>
      [...repo.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)].map(([, path]) => path);
    const before = listed();

    // Ours comes first, so that a partial clone has yet to fetch their files.
    if (repo.origin) {
      const theirs = await create('theirs');
      const state = stateOf(theirs);
      expect(await api.call('worktree.remove', { repo: repo.path, branch: 'theirs' })).toHaveProperty('removed', true);
      repo.git('branch', '-D', 'theirs');
      expect(state).toEqual(byGit('theirs', 'theirs'));
    }

    const ahead = await create('ahead');
    ahead.commit('Work', { 'd/work.txt': 'work\n' });
    const merged = await create('merged', ahead.path);
    expect(merged.path).toBe(join(box.home, '.programa/worktrees/repo/merged'));
    expect(stateOf(merged)).toEqual(byGit('oracle', '-b', 'oracle', repo.branch));
    expect(repo.git('config', 'branch.merged.programaBase')).toBe(`refs/heads/${repo.branch}`);
    expect((await api.call('worktree.list', { repo: ahead.path })).worktrees.map(({ path }) => path)).toEqual(listed());

    for (const tree of [ahead, merged]) {
      tree.git('submodule', 'update', '--init');
      tree.write('dev.sqlite', 'rows');
    }
    const paths = [ahead.path, merged.path];
    const cleaned = await api.call('storage.clean', { paths, ignore_grace_period: true });
    expect(cleaned).toMatchObject({ removed: [merged.path], kept: [{ path: ahead.path, blocker: 'unmerged' }] });
    const removed = await api.call('worktree.remove', { repo: ahead.path, branch: 'ahead' });
    for (const { kept_path } of [...cleaned.removed_worktrees, removed]) {
      const filtered = shape === 'clean filter' ? ['files/loud.up'] : [];
      expect(filesIn(kept_path)).toEqual(['files/dev.sqlite', ...filtered, 'record.json']);
    }
    expect(paths.filter(existsSync)).toEqual([]);
    expect(listed()).toEqual(before);
    expect(repo.git('show', 'ahead:d/work.txt')).toBe('work');
  },
);

test('a repository with no commit says so, and is left as it was', async (t) => {
  const { repo, api } = await scene(t, 'unborn');
  const { message } = await api.fails('git_command_failed', 'worktree.create', { repo: repo.path, branch: 'new' });
  expect(message).toContain('no commit to start from');
  expect((await api.call('worktree.list', { repo: repo.path })).worktrees).toMatchObject([{ branch: 'main' }]);
  expect(repo.git('for-each-ref')).toBe('');
});
