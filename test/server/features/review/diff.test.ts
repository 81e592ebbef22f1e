import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readDiff } from '../../../../src/server/features/review/diff.ts';
import { comparisonOf } from '../../../../src/server/features/review/review.ts';
import { needs, sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';
import { filesIn } from '../checkpoints/support.ts';

function scene(t) {
  needs(t, 'git');
  const box = sandbox(t);
  vi.stubEnv('HOME', box.home);
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const repo = repository(box, 'repo');
  const diff = (mode = 'uncommitted', baseBranch = undefined) => readDiff(repo.path, { mode, baseBranch });
  const summary = async (...args) =>
    Object.fromEntries(
      (await diff(...args)).files.map(({ path, status, notes, hunks }) => [
        path,
        [status, ...notes, ...hunks.flatMap(({ lines }) => lines)],
      ]),
    );
  return { box, ...repo, diff, summary };
}

test('every kind of change is shown, whatever the settings, and the repository is not written to', async (t) => {
  const { box, path, git, write, summary } = scene(t);
  for (const name of ['moved', 'gone', 'a b/run me', 'touched', 'linked', 'old ', ' kept '])
    write(name, `${name}\n\nend\n`);
  git('add', '.');
  git('commit', '-m', 'More');
  for (const key of ['diff.noprefix', 'diff.suppressBlankEmpty', 'core.splitIndex', 'core.ignoreStat'])
    git('config', key, 'true');
  git('config', 'color.ui', 'always');
  fs.renameSync(join(path, 'moved'), join(path, 'to here'));
  fs.rmSync(join(path, 'gone'));
  fs.chmodSync(join(path, 'a b/run me'), 0o755);
  fs.utimesSync(join(path, 'touched'), 1e9, 1e9);
  fs.symlinkSync('/etc/hostname', join(path, 'link'));
  write('file.txt', 'two');
  write('-é "q"\nx ', 'diff --git a/x b/x\r\n-- y\rdiff --git a/z b/z\n@@ -1 +1 @@\n');
  write('empty', '');
  write('space ', 's\n');
  fs.renameSync(join(path, 'old '), join(path, 'new '));
  fs.chmodSync(join(path, ' kept '), 0o755);
  write('image', Buffer.from([0, 1, 2]));
  write('huge', 'line\n'.repeat(500_000));
  write('long', 'l\n'.repeat(50_001));
  repository(box, 'repo/nested');
  const before = filesIn(join(path, '.git'));
  expect(await summary()).toEqual({
    'to here': ['renamed', 'Renamed from moved'],
    gone: ['deleted', '-gone', '-', '-end'],
    'a b/run me': ['modified', 'Mode 644 is now 755'],
    link: ['added', 'Symbolic link', '+/etc/hostname', '\\ No newline at end of file'],
    'file.txt': ['modified', '-one', '+two', '\\ No newline at end of file'],
    '-é "q"\nx ': ['added', '+diff --git a/x b/x\r', '+-- y\rdiff --git a/z b/z', '+@@ -1 +1 @@'],
    'space ': ['added', '+s'],
    'new ': ['renamed', 'Renamed from old '],
    ' kept ': ['modified', 'Mode 644 is now 755'],
    empty: ['added', 'Empty file'],
    image: ['added', 'Binary file'],
    huge: ['added', 'Too large to show'],
    long: ['added', 'Too large to show'],
  });
  expect(filesIn(join(path, '.git'))).toEqual(before);
});

test('a branch is compared with where it left its base, and a missing base falls back', async (t) => {
  const { git, write, diff, summary } = scene(t);
  git('branch', 'topic');
  write('file.txt', 'on main\n');
  git('commit', '-am', 'On main');
  git('checkout', 'topic');
  write('committed', 'c\n');
  git('add', '.');
  git('commit', '-m', 'On topic');
  write('loose', 'l\n');
  expect(Object.keys(await summary())).toEqual(['loose']);
  expect(Object.keys(await summary('branch'))).toEqual(['committed', 'loose']);
  expect((await diff('branch', '--output=x')).baseBranch).toBe('main');
  git('branch', '-m', 'main', 'trunk');
  expect(Object.keys(await summary('branch'))).toEqual(['committed', 'loose']);
  git('switch', '--detach');
  await expect(diff('branch')).rejects.toThrow('no default branch');
});

test('a repository with no commits shows every file as added', async (t) => {
  const { path, git, summary } = scene(t);
  git('update-ref', '-d', 'HEAD');
  fs.rmSync(join(path, '.git/index'));
  expect(await summary()).toEqual({ 'file.txt': ['added', '+one'] });
});

test('a diff past the limit keeps its whole files, and says so', async (t) => {
  const { write, diff } = scene(t);
  for (let index = 0; index < 10; index++) write(`big${index}`, `${index}`.repeat(2_000_000));
  const { files, omission } = await diff();
  expect([files.length, omission]).toEqual([8, 'the diff ends at 16 MB']);
});

test('a pane that release 0.2.0 stored keeps its mode, and its base unless that was the default', () => {
  expect(comparisonOf({ mode: 'branch', baseBranch: 'origin/main' }, {})).toEqual({ mode: 'branch' });
  expect(comparisonOf({ mode: 'branch', baseBranch: 'release' }, {})).toEqual({
    mode: 'branch',
    baseBranch: 'release',
  });
});
