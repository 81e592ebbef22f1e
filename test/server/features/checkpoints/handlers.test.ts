import { createHash } from 'node:crypto';
import {
  chmodSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../../host/git/support.ts';
import { agentInRepository, filesIn } from './support.ts';

test('a turn is saved, previewed, reverted and undone from the command line, and goes with its workspace', async (t) => {
  const { box, repo, surface_id, workspace_id, hook } = await agentInRepository(t);
  const run = (...args) => box.ok('checkpoint', ...args, '--surface', surface_id);
  const atStart = filesIn(repo.path);
  await hook('turn_start');
  repo.write('file.txt', 'two\n');
  await hook('blocked');
  await hook('working');
  repo.write('deep/new', 'new\n');
  const atEnd = filesIn(repo.path);
  expect(await run('list')).toMatch(/^\d+ {2}\S+ {2}turn\n$/);
  expect(await run('revert', '--dry-run')).toBe('would restore file.txt\nwould delete deep/new\n');
  const [, undo] = /^restored file.txt\ndeleted deep\/new\nOK undo=(\d+)\n$/.exec(await run('revert'));
  expect(filesIn(repo.path)).toEqual(atStart);
  await run('revert', undo);
  expect(filesIn(repo.path)).toEqual(atEnd);
  await box.call('workspace.close', { workspace_id });
  await expect.poll(() => readdirSync(join(repo.path, '.git')).join()).not.toContain('programa');
});

test('checkpoints are not pushed or logged, and outlast a rewritten history and gc', async (t) => {
  const { box, repo, surface_id, hook } = await agentInRepository(t);
  repo.write('notes.txt', 'private\n');
  const atStart = filesIn(repo.path);
  await hook('turn_start');
  expect(repo.git('log', '--all', '--format=%s')).toBe('First');
  repo.git('init', '--bare', '../mirror');
  repo.git('push', '--mirror', '../mirror');
  expect(repo.git('-C', '../mirror', 'rev-list', '--all', '--objects')).not.toContain('notes.txt');

  for (const file of ['file.txt', 'notes.txt']) repo.write(file, 'rewritten\n');
  repo.git('commit', '--amend', '-am', 'Rewritten');
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '--prune=now');
  await box.call('checkpoint.revert', { surface_id });
  expect(filesIn(repo.path)).toEqual(atStart);
});

test("release 0.2.0's checkpoints leave the repository's refs when the server restarts, and still revert", async (t) => {
  const { box, repo, surface_id, workspace_id, hook } = await agentInRepository(t);
  await hook('turn_start');
  repo.git('worktree', 'add', '../linked');
  const linked = join(box.home, 'linked');
  const other = await box.call('workspace.create', { cwd: linked, argv: ['cat'] });
  const inodes = [repo.path, linked].map((root) => statSync(join(root, 'file.txt')).ino);
  const manifest = { version: 1, usualMode: 0o644, otherModes: [], leftAlone: [], inodes };
  const commit = repo.git('commit-tree', 'HEAD^{tree}', '-m', `programa checkpoint\n\n${JSON.stringify(manifest)}`);
  const time = String(Date.now());
  const owners = [
    { root: repo.path, surface_id, workspace_id },
    { root: linked, ...other },
  ];
  for (const { root, workspace_id, surface_id } of owners) {
    const key = createHash('sha256').update(root).digest('hex').slice(0, 12);
    repo.git('update-ref', `refs/programa/checkpoints/${workspace_id}/${surface_id}/${key}/${time}-turn`, commit);
    writeFileSync(join(root, 'file.txt'), 'edited\n');
  }
  await box.ok('restart-server');
  await expect.poll(() => repo.git('for-each-ref', 'refs/programa')).toBe('');
  repo.git('gc', '--prune=now');
  for (const { root, surface_id } of owners) {
    await box.call('checkpoint.revert', { surface_id, checkpoint_id: time });
    expect(readFileSync(join(root, 'file.txt'), 'utf8')).toBe('one\n');
  }
});

test('those of a pane that has gone leave too, once a terminal enters the repository', async (t) => {
  const { box } = await agentInRepository(t);
  const other = repository(box, 'other');
  const ref = `refs/programa/checkpoints/W/S/0123456789ab/${Date.now()}-turn`;
  other.git('update-ref', ref, 'HEAD');
  await box.call('workspace.create', { cwd: other.path, argv: ['cat'] });
  await expect.poll(() => other.git('for-each-ref', 'refs/programa')).toBe('');
  expect(other.git('--git-dir=.git/programa-checkpoints', 'show', `${ref}:file.txt`)).toBe('one');
});

test('what is too large, too many or unreadable is named and never touched, and the rest is saved', async (t) => {
  const { box, repo, surface_id, hook } = await agentInRepository(t);
  const big = (name) => truncateSync(repo.write(name, ''), 12 * 1024 * 1024);
  big('video.mp4');
  for (let index = 0; index < 700; index++) repo.write(`photos/${index}`, 'photo');
  for (let index = 0; index < 5000; index++) repo.write(`vendor/${index % 7}/${index}`, '');
  // Root reads any file.
  const locked = process.getuid() === 0 ? [] : ['locked'];
  for (const name of locked) chmodSync(repo.write(name, 'locked'), 0);
  // A turn is not held for long, and on a busy machine this one may start without a checkpoint.
  const skipped = () => hook('turn_start').then(() => box.call('checkpoint.list', { surface_id }));
  await expect.poll(async () => (await skipped()).skipped_reason, { timeout: 60_000 }).toBeFalsy();
  const left_out = [...locked, 'vendor', 'video.mp4'];
  expect(await box.ok('checkpoint', 'list', '--surface', surface_id)).toContain(
    `turn\n${left_out.map((path) => `left out ${path}\n`).join('')}`,
  );

  for (const name of ['file.txt', 'video.mp4', 'vendor/0/0', 'vendor/new', 'new']) repo.write(name, 'edited');
  rmSync(join(repo.path, 'photos/699'));
  big('made.mp4');
  expect(await box.call('checkpoint.revert', { surface_id })).toMatchObject({
    restored: ['file.txt', 'photos/699'],
    deleted: ['new'],
    skipped: ['made.mp4'],
    left_out,
  });
  for (const name of ['video.mp4', 'vendor/0/0', 'vendor/new'])
    expect(readFileSync(join(repo.path, name), 'utf8')).toBe('edited');
});

test('an earlier turn never stands in for a last one that has no checkpoint', async (t) => {
  const { box, repo, surface_id, hook } = await agentInRepository(t);
  await hook('turn_start');
  await hook('done');
  const index = readFileSync(join(repo.path, '.git/index'));
  repo.write('.git/index', 'damaged');
  await hook('turn_start');
  repo.write('.git/index', index);
  expect(await box.call('checkpoint.list', { surface_id })).toMatchObject({
    checkpoints: [{ kind: 'turn' }],
    skipped_reason: expect.stringContaining('index file'),
  });
  await expect(box.call('checkpoint.revert', { surface_id })).rejects.toMatchObject({ code: 'invalid_state' });
});

test.for([
  ['.env', 'KEY=1\nMORE=2\n', ['new']],
  ['local/notes', 'KEY=1\nMORE=2\n', ['new']],
  // Nothing tells it from the other new file.
  ['.env', 'KEY=2\n', []],
])('an ignored %s that is moved, and then saved anew as %j, is kept', async ([ignored, edited, deleted], t) => {
  const { box, repo, surface_id, hook } = await agentInRepository(t);
  repo.write('.gitignore', '.env\nlocal\n*.log\ndist\n');
  for (const name of [ignored, 'debug.log', 'dist/out']) repo.write(name, `${name === ignored ? 'KEY=1' : name}\n`);
  await hook('turn_start');
  renameSync(join(repo.path, ignored), join(repo.path, 'moved'));
  renameSync(repo.write('draft', edited), join(repo.path, 'moved'));
  for (const name of ['debug.log', 'dist']) rmSync(join(repo.path, name), { recursive: true });
  repo.write('new', 'new\n');
  expect(await box.call('checkpoint.revert', { surface_id })).toMatchObject({ deleted });
  expect(readFileSync(join(repo.path, 'moved'), 'utf8')).toBe(edited);
});
