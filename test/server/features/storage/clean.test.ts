import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';
import { Api } from '../../support.ts';
import { inside, project } from '../worktrees/support.ts';

async function scene(t, prepare = (_box) => {}) {
  const box = sandbox(t);
  prepare(box);
  await box.start();
  const api = new Api(box);
  return { box, api, repo: project(api, 'repo') };
}

const EVERYTHING = { ignore_grace_period: true, include_external: true };

test('each worktree is kept for its reason, and only the last three can be waived', async (t) => {
  const { box, api, repo } = await scene(t);
  await repo.open('open');
  (await repo.closed('dirty')).write('new.txt');
  (await repo.closed('unmerged')).commit();
  repo.git('worktree', 'lock', (await repo.closed('locked')).path);
  const worker = spawn('cat', { cwd: (await repo.closed('worked-in')).path });
  t.onTestFinished(() => void worker.kill());
  await once(worker, 'spawn');
  const held = openSync(join((await repo.closed('file-open')).path, 'file.txt'), 'r');
  t.onTestFinished(() => closeSync(held));
  const secrets = await repo.closed('secrets');
  secrets.write('.env');
  const merged = await repo.closed('merged');
  merged.commit('merged.txt');
  repo.git('merge', 'merged');
  merged.write('node_modules/big', 'x'.repeat(500_000));
  symlinkSync(join(box.write('outside/precious', ''), '..'), join(merged.path, 'node_modules/link'));
  // Made by hand, where one of ours once was.
  const theirs = await repo.closed('theirs');
  repo.git('worktree', 'remove', theirs.path);
  repo.git('worktree', 'add', theirs.path, 'theirs');

  const scan = await api.call('storage.scan');
  expect(Object.fromEntries(scan.worktrees.map(({ branch, blocker }) => [branch, blocker]))).toEqual({
    ...{ open: 'open', dirty: 'dirty', unmerged: 'unmerged', locked: 'busy', 'worked-in': 'busy', 'file-open': 'busy' },
    ...{ theirs: 'external', secrets: 'ignored_files', merged: 'too_new' },
  });
  expect(scan.worktrees[0]).toMatchObject({ branch: 'merged', removable: false, size_partial: false });
  expect(scan.reclaimable_bytes).toBe(0);
  expect((await api.call('storage.clean')).removed).toEqual([]);

  const preview = await api.call('storage.clean', { ignore_grace_period: true, dry_run: true });
  expect(preview.removed).toEqual(expect.arrayContaining([merged.path, secrets.path]));
  expect(preview.removed.filter(existsSync)).toHaveLength(2);
  const cleaned = await api.call('storage.clean', EVERYTHING);
  expect(cleaned.removed.toSorted()).toEqual([merged.path, secrets.path, theirs.path]);
  expect(cleaned.reclaimed_bytes).toBeGreaterThan(500_000);
  expect(cleaned.removed.filter(existsSync)).toEqual([]);
  expect(cleaned.kept.filter(({ path }) => existsSync(join(path, 'file.txt')))).toHaveLength(6);
  expect(existsSync(join(box.home, 'outside/precious'))).toBe(true);
  expect(repo.git('branch', '--list', 'merged')).toBe('merged');
});

test('a clean checks again, and takes only what was selected', async (t) => {
  const { box, api, repo } = await scene(t);
  const [changed, same] = [await repo.closed('changed'), await repo.closed('same')];
  const { removed: paths } = await api.call('storage.clean', { ...EVERYTHING, dry_run: true });
  changed.write('late.txt');
  const later = await repo.closed('later');
  expect(await api.call('storage.clean', { ...EVERYTHING, paths })).toMatchObject({
    removed: [same.path],
    kept: [{ path: changed.path, blocker: 'dirty' }],
  });
  for (const wrong of [
    { paths: [later.path, box.home] },
    { paths: [repo.path] },
    { items: ['npm'] },
    { categories: ['x'] },
  ]) {
    await api.fails('invalid_params', 'storage.clean', { ...EVERYTHING, ...wrong });
  }
  expect((await api.call('storage.clean', { ...EVERYTHING, paths: [] })).removed).toEqual([]);
  expect(existsSync(later.path)).toBe(true);
});

test('what is kept does not count as reclaimed, and goes sooner only by its path', async (t) => {
  const { api, repo } = await scene(t);
  (await repo.closed('side')).write('nested/data', 'x'.repeat(1e6));
  for (const dry_run of [true, false]) {
    expect((await api.call('storage.clean', { ...EVERYTHING, dry_run })).reclaimed_bytes).toBeLessThan(1e6);
  }
  await api.call('storage.clean', EVERYTHING);
  const [{ kept_path, size_bytes }] = (await api.call('storage.scan')).removed_worktrees;
  expect(size_bytes).toBeGreaterThan(1e6);
  expect(await api.call('storage.clean', { paths: [kept_path] })).toMatchObject({ reclaimed_bytes: size_bytes });
  expect(existsSync(kept_path)).toBe(false);
});

test('a folder with tracked files is no build folder', async (t) => {
  const { api, repo } = await scene(t);
  inside(repo, repo.path).commit('build/script.sh');
  const tree = await repo.closed('side');
  for (const name of ['build/.env', 'build/node_modules/a']) tree.write(name);
  expect((await api.call('storage.scan')).worktrees).toMatchObject([{ ignored_files: ['build/.env'] }]);
});

test("the default branch's own worktree is not merged into itself", async (t) => {
  const { api, repo } = await scene(t);
  repo.git('checkout', '-b', 'other');
  inside(repo, (await repo.closed('main')).path).commit();
  expect((await api.call('storage.clean', EVERYTHING)).kept).toMatchObject([{ blocker: 'unmerged' }]);
});

test('caches go only on request, at their default places, whatever the variables say', async (t) => {
  const { box, api } = await scene(t, ({ env, home }) => {
    const aimed = [
      'npm_config_cache',
      'XDG_CACHE_HOME',
      'UV_CACHE_DIR',
      'PIP_CACHE_DIR',
      'GOCACHE',
      'GRADLE_USER_HOME',
    ];
    for (const name of aimed) env[name] = home;
  });
  const cached = box.write('.npm/_cacache/content/a', 'x'.repeat(100_000));
  const others = ['.npm/_logs/log', 'documents/thesis', 'caches/mine', '.cargo/registry/cache/crate'].map((name) =>
    box.write(name, 'x'),
  );
  mkdirSync(join(box.home, '.cache'));
  symlinkSync(join(box.home, 'documents'), join(box.home, '.cache/uv'));
  const held = openSync(others[3], 'r');
  t.onTestFinished(() => closeSync(held));

  const { caches } = await api.call('storage.scan');
  expect(Object.fromEntries(caches.map(({ id, blocker }) => [id, blocker]))).toEqual({
    npm: null,
    uv: 'external',
    cargo: 'busy',
  });
  await api.call('storage.clean', EVERYTHING);
  expect(await box.ok('storage', 'clean', '--caches', '--dry-run')).toContain('Would remove the npm cache');
  expect(existsSync(cached)).toBe(true);

  const cleaned = await api.call('storage.clean', { ...EVERYTHING, categories: ['javascript', 'rust'], items: ['uv'] });
  expect(cleaned).toMatchObject({ caches_removed: [{ id: 'npm' }], caches_kept: [{ id: 'uv' }, { id: 'cargo' }] });
  expect(cleaned.caches_reclaimed_bytes).toBeGreaterThan(100_000);
  expect(readdirSync(join(box.home, '.npm/_cacache'))).toEqual([]);
  expect(others.filter(existsSync)).toEqual(others);
});

test("the panel's scan is kept until it is refreshed", async (t) => {
  const { box, api } = await scene(t);
  const caches = async (refresh) => (await api.call('client.storage', { refresh })).caches;
  await caches(false);
  box.write('.gradle/caches/jar', 'x');
  expect(await caches(false)).toEqual([]);
  expect(await caches(true)).toMatchObject([{ id: 'gradle' }]);
  expect(await api.call('client.storage_sessions', { refresh: false })).toEqual({ sessions: [] });
});
