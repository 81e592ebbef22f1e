import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';
import { Api, sharedServer } from '../../support.ts';
import { filesIn, inside, project } from './support.ts';

const api = sharedServer();
const remove = (repo, { path }, more = {}) => api.call('worktree.remove', { repo: repo.path, path, ...more });
const refuse = (code, repo, { path }, more = {}) =>
  api.fails(code, 'worktree.remove', { repo: repo.path, path, ...more });
const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');
const recordOf = (kept: string) => JSON.parse(read(kept, 'record.json'));

function collectGarbage(repo) {
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '--prune=now');
}

test('ignored files outside build folders are kept for seven days, and the command says where', async () => {
  const repo = project(api, 'ignored');
  inside(repo, repo.path).commit('build/script.sh');
  repo.write('.git/info/exclude', '*.sqlite\nnode_modules\ndata/\n');
  const tree = await repo.closed('side');
  for (const name of ['dev.sqlite', 'build/é.sqlite', 'data/base/1', 'node_modules/a/b.js']) tree.write(name, name);
  tree.git('init', 'data/clone');
  const said = await api.box.ok('worktree', 'remove', 'side', '--repo', repo.path);
  const [, kept] = /^OK removed=true\n.* seven days in (.*)\n$/.exec(said);
  expect(existsSync(tree.path)).toBe(false);
  expect(filesIn(kept).filter((name) => !name.includes('clone/.git'))).toEqual([
    ...['files/build/é.sqlite', 'files/data/base/1', 'files/dev.sqlite', 'record.json'],
  ]);
  expect(read(kept, 'files/dev.sqlite')).toBe('dev.sqlite');
  expect(repo.git('-C', join(kept, 'files/data/clone'), 'rev-parse', '--git-dir')).toBe('.git');
  expect(statSync(kept).mode & 0o777).toBe(0o700);
  const { removedAt, expiresAt, ...record } = recordOf(kept);
  expect(record).toEqual({
    ...{ schemaVersion: 1, path: tree.path, repo: repo.path, commonDirectory: join(repo.path, '.git') },
    ...{ branch: 'side', head: repo.git('rev-parse', 'side'), base: 'refs/heads/main', deleted: [] },
  });
  expect((Date.parse(expiresAt) - Date.parse(removedAt)) / 86_400_000).toBeCloseTo(7);
  expect(await api.box.ok('storage', 'scan')).toContain(`side  ${kept}  [until ${expiresAt.slice(0, 10)}]`);
});

/** Each makes some work, and returns the file that holds it. */
const WORK = {
  'an edit': (tree) => tree.write('file.txt', 'two\n'),
  'an untracked file that status is told to hide': (tree) => {
    tree.git('config', 'status.showUntrackedFiles', 'no');
    return tree.write('new.txt');
  },
  'an edit that git overlooks': (tree) => {
    tree.git('update-index', '--assume-unchanged', 'file.txt');
    return tree.write('file.txt', 'two\n');
  },
  'a file that a broken index hides': (tree) => {
    writeFileSync(tree.git('rev-parse', '--git-path', 'index'), 'broken');
    return tree.write('file.txt', 'two\n');
  },
  'a repository in a tracked folder': (tree) => {
    tree.commit('vendor/lib/src/a.txt');
    tree.git('init', 'vendor/lib');
    return 'vendor/lib/.git/HEAD';
  },
  'a repository that was added as a submodule': (tree) => {
    repository(api.box, join(tree.path.slice(api.box.home.length), 'inner'));
    tree.commit();
    return 'inner/.git/refs/heads/main';
  },
};

test.for(Object.keys(WORK))('%s refuses a removal, and is kept by a forced one', async (kind) => {
  const repo = project(api, kind);
  const tree = await repo.closed('side');
  const name = WORK[kind](tree);
  await refuse('worktree_dirty', repo, tree);
  await refuse('worktree_dirty', repo, tree, { dry_run: true });
  const content = read(tree.path, name);
  const { kept_path } = await remove(repo, tree, { force: true });
  expect(existsSync(tree.path)).toBe(false);
  expect(read(kept_path, 'files', name)).toBe(content);
});

test('detached commits, staged changes and deletions can be put back, even after git gc', async () => {
  const repo = project(api, 'loose');
  const tree = await repo.closed('side');
  tree.git('bisect', 'start');
  await refuse('worktree_dirty', repo, tree);
  tree.git('bisect', 'reset');
  tree.git('checkout', '--detach');
  tree.commit();
  await refuse('worktree_dirty', repo, tree);
  tree.write('file.txt', 'staged\n');
  tree.git('add', '.');
  tree.write('file.txt', 'unstaged\n');
  rmSync(join(tree.path, 'work.txt'));
  const state = () => [tree.git('rev-parse', 'HEAD'), tree.git('diff', '--cached'), tree.git('diff')];
  const before = state();
  const { kept_path } = await remove(repo, tree, { force: true });
  collectGarbage(repo);
  expect(() => repo.git('cat-file', '-e', before[0])).toThrow();

  const { head, deleted } = recordOf(kept_path);
  repo.git('fetch', join(kept_path, 'commits.bundle'), 'HEAD');
  repo.git('worktree', 'add', tree.path, head);
  tree.git('apply', '--index', join(kept_path, 'staged.patch'));
  for (const name of filesIn(join(kept_path, 'files'))) tree.write(name, read(kept_path, 'files', name));
  for (const name of deleted) rmSync(join(tree.path, name));
  expect(state()).toEqual(before);
});

test('a worktree whose folder is gone keeps its detached commits too', async () => {
  const repo = project(api, 'gone');
  const tree = await repo.closed('side');
  tree.git('checkout', '--detach');
  tree.commit();
  const head = tree.git('rev-parse', 'HEAD');
  rmSync(tree.path, { recursive: true });
  await refuse('worktree_dirty', repo, tree);
  const { kept_path } = await remove(repo, tree, { force: true });
  expect(repo.git('bundle', 'list-heads', join(kept_path, 'commits.bundle'))).toBe(`${head} HEAD`);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test("a submodule's work refuses a removal and is kept, and a clean submodule does neither", async () => {
  const repo = project(api, 'outer');
  const library = repository(api.box, 'library');
  library.write('.gitignore', '.env\n');
  inside(library, library.path).commit();
  const submodule = (tree, ...args) => tree.git('-c', 'protocol.file.allow=always', 'submodule', ...args);
  submodule(repo, 'add', library.path, 'deps/lib');
  repo.git('commit', '-m', 'Add a library');
  async function withLibrary(branch: string) {
    const tree = await repo.closed(branch);
    submodule(tree, 'update', '--init');
    return [tree, inside(repo, join(tree.path, 'deps/lib'))] as const;
  }

  expect(await remove(repo, (await withLibrary('clean'))[0])).toEqual({ removed: true });

  const [edited, files] = await withLibrary('edited');
  for (const name of ['file.txt', '.env']) files.write(name);
  expect((await refuse('worktree_dirty', repo, edited)).message).toContain('in the submodule deps/lib');
  const forced = await remove(repo, edited, { force: true });
  expect(filesIn(join(forced.kept_path, 'files'))).toEqual(['deps/lib/.env', 'deps/lib/file.txt']);

  const [ahead, commits] = await withLibrary('ahead');
  commits.commit('unpushed.txt');
  const head = commits.git('rev-parse', 'HEAD');
  ahead.git('commit', '-am', 'Move the library');
  submodule(ahead, 'deinit', '--all');
  expect((await refuse('worktree_dirty', repo, ahead)).message).toContain('unpushed commits');
  const { kept_path } = await remove(repo, ahead, { force: true });
  library.git('fetch', join(kept_path, 'git/modules/deps/lib'), 'HEAD');
  expect(library.git('rev-parse', 'FETCH_HEAD')).toBe(head);
});

test('what a filter leaves out of a commit is kept', async () => {
  const repo = project(api, 'notebooks');
  repo.write('.git/info/attributes', '*.ipynb filter=strip\n');
  repo.git('config', 'filter.strip.clean', 'grep -v output');
  const tree = await repo.closed('side');
  tree.write('a.ipynb', 'code\noutput\n');
  tree.commit();
  const { kept_path } = await remove(repo, tree);
  expect(filesIn(kept_path)).toEqual(['files/a.ipynb', 'record.json']);
  expect(read(kept_path, 'files/a.ipynb')).toBe('code\noutput\n');
});

test('an agent at work refuses a removal, in whichever workspace it is', async (t) => {
  const repo = project(api, 'agents');
  const tree = await repo.open('side', { cwd: '/', argv: ['cat'] });
  const own = (await api.call('surface.list', { workspace_id: tree.workspace_id })).surfaces[0].id;
  const visitor = (await api.window(t, { cwd: tree.path, argv: ['cat'] })).surface_id;
  for (const [surface_id, state] of [
    [own, 'working'],
    [visitor, 'blocked'],
  ]) {
    await api.call('surface.report_agent_state', { surface_id, state });
    await refuse('worktree_busy', repo, tree);
    expect(await api.surface({ surface_id })).toBeDefined();
    await api.call('surface.report_agent_state', { surface_id, state: 'idle' });
  }
  expect(await remove(repo, tree, { dry_run: true })).toMatchObject({ path: tree.path });
  await api.call('surface.report_agent_state', { surface_id: own, state: 'working' });
  tree.write('new.txt');
  expect((await refuse('worktree_dirty', repo, tree)).message).toMatch(/uncommitted changes, and has an agent at work/);
  expect(await remove(repo, tree, { force: true })).toMatchObject({ closed_workspace_id: tree.workspace_id });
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

test('safe.bareRepository=explicit stops neither a removal nor a clean', async (t) => {
  const box = sandbox(t);
  box.write('.gitconfig', '[safe]\nbareRepository = explicit\n');
  await box.start();
  const own = new Api(box);
  const repo = project(own, 'repo');
  const [removed, cleaned] = [await repo.closed('removed'), await repo.closed('cleaned')];
  await own.call('worktree.remove', { repo: repo.path, path: removed.path });
  expect((await own.call('storage.clean', { ignore_grace_period: true })).removed).toEqual([cleaned.path]);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(readdirSync(join(box.home, '.programa/removed'))).toEqual([]);
});

test('on another volume, files are kept on that volume, and a removal that fails changes nothing', async (t) => {
  if (!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(api.box.home).dev)
    t.skip('needs a second volume');
  const volume = mkdtempSync('/dev/shm/programa-test-');
  t.onTestFinished(() => rmSync(volume, { recursive: true }));
  symlinkSync(volume, join(api.box.home, 'volume'));
  const repo = project(api, 'volume/repo');
  const tree = await repo.closed('side', { path: 'trees/side' });
  tree.write('new.txt');
  const before = filesIn(tree.path);

  // A look at the new worktree that is still under way must not meet the filter.
  await api.call('task.list', { repo: repo.path });
  // Git runs this filter while the removal is planned. The git directory is then no longer there to be moved.
  const gitDirectory = tree.git('rev-parse', '--absolute-git-dir');
  repo.write('.git/info/attributes', 'file.txt filter=meddle\n');
  repo.git('config', 'filter.meddle.clean', `mkdir ${volume}/once && mv ${gitDirectory} ${volume}/away; cat`);
  tree.write('file.txt', 'two\n');
  // Another git of the plan may stumble over that first, so the error's code varies.
  await expect(remove(repo, tree, { force: true })).rejects.toMatchObject({
    code: expect.stringMatching(/^(unavailable|git_command_failed)$/),
  });
  expect(filesIn(tree.path)).toEqual(before);
  expect(readdirSync(join(tree.path, '..'))).toEqual(['side']);
  repo.git('config', '--unset', 'filter.meddle.clean');
  renameSync(join(volume, 'away'), gitDirectory);

  const { kept_path } = await remove(repo, tree, { force: true });
  expect(statSync(join(kept_path, 'files/new.txt')).dev).toBe(statSync(volume).dev);
  expect(repo.git('status', '--short')).toBe('');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});
