import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readStatus } from '../../../../src/server/features/branches/status.ts';
import { CheckpointHistory } from '../../../../src/server/features/checkpoints/history.ts';
import { Store } from '../../../../src/server/features/checkpoints/store.ts';
import { readDiff } from '../../../../src/server/features/review/diff.ts';
import { saveLastReview } from '../../../../src/server/features/review/last-review.ts';
import { Git } from '../../../../src/server/host/git/run.ts';
import { WorkTree } from '../../../../src/server/host/git/work-tree.ts';
import { needs, sandbox, which } from '../../../support/sandbox.ts';
import { repository } from './support.ts';

function scene(t) {
  needs(t, 'git');
  const box = sandbox(t);
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const marker = join(box.home, 'marker');
  const script = `#!/bin/sh\necho "$0 $*" >> ${marker}\nexit 1\n`;
  return { box, marker, script, program: box.write('program', script, 0o755), ...repository(box, 'repo') };
}

/** An edit of the same size, so that git must read the file to know. */
function edit({ write }) {
  utimesSync(write('file.txt', 'two\n'), 1e9, 1e9);
}

const filtered = (name, key) => (repo) => {
  repo.write('.git/info/attributes', `* filter=${name}\n`);
  repo.git('config', `filter.${name}.${key}`, repo.program);
  repo.git('config', `filter.${name}.required`, 'true');
};

const diffed = (key) => (repo) => {
  repo.write('.gitattributes', '* diff=odd\n');
  repo.git('config', `diff.odd.${key}`, repo.program);
};

const included = (section) => (repo) => {
  repo.write('.gitattributes', '* filter=odd\n');
  repo.write('more', `[filter "odd"]\nclean = ${repo.program}\n`);
  repo.git('config', `${section}.path`, '../more');
};

function withSubmodule(repo) {
  const inner = repository(repo.box, 'repo/inner');
  repo.write('.gitmodules', '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = none\n');
  repo.git('add', '.');
  repo.git('commit', '-m', 'Add a submodule');
  repo.git('config', 'diff.submodule', 'diff');
  repo.git('config', 'status.submoduleSummary', 'true');
  filtered('inner', 'clean')({ ...repo, ...inner });
  edit(inner);
}

function asPartialClone(repo) {
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  rmSync(join(repo.path, '.git/objects', tree.slice(0, 2), tree.slice(2)));
  repo.git('config', 'remote.origin.url', `ext::${repo.program}`);
  repo.git('config', 'remote.origin.promisor', 'true');
  repo.git('config', 'protocol.ext.allow', 'always');
}

function withSignedCommit(repo) {
  const signature = 'gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----';
  const commit = repo.write(
    '.git/signed',
    `${repo.git('cat-file', 'commit', 'HEAD').replace('\n\n', `\n${signature}\n\n`)}\n`,
  );
  repo.git('update-ref', 'HEAD', repo.git('hash-object', '-w', '-t', 'commit', commit));
  repo.git('config', 'gpg.program', repo.program);
  repo.git('config', 'format.pretty', 'format:%G?');
}

const TRAPS = {
  fsmonitor: (repo) => repo.git('config', 'core.fsmonitor', repo.program),
  'a hook': (repo) => repo.write('.git/hooks/post-index-change', repo.script, 0o755),
  'a hook on refs': (repo) => repo.write('.git/hooks/reference-transaction', repo.script, 0o755),
  'a clean filter': filtered('odd', 'clean'),
  'a process filter': filtered('odd', 'process'),
  'a filter with = and dots in its name': filtered('A=b.c', 'clean'),
  'a filter with no name': filtered('', 'clean'),
  "a filter that takes the name of one of the person's": (repo) => {
    repo.git('config', '--global', 'filter.odd.clean', 'cat');
    filtered('odd', 'process')(repo);
  },
  textconv: diffed('textconv'),
  'a diff driver': diffed('command'),
  'an external diff': (repo) => repo.git('config', 'diff.external', repo.program),
  'an included file': included('include'),
  'a file included on one branch': included('includeIf.onbranch:main'),
  "a submodule's own filter": withSubmodule,
  'the lazy fetch of a partial clone': asPartialClone,
  'a signature check': withSignedCommit,
};

const CALLS = [
  ['status', '--porcelain'],
  ['diff'],
  ['diff', 'HEAD'],
  ['log', '-p'],
  ['ls-files', '--modified'],
  ['rev-parse', 'HEAD^{tree}'],
  ['update-index', 'file.txt'],
  ['cat-file', 'commit', 'HEAD'],
  ['cat-file', 'blob', 'HEAD:file.txt'],
  ['commit-tree', '-m', 'm', 'HEAD^{tree}'],
  ['for-each-ref', '--format=%(refname)'],
  ['hash-object', '-w', 'file.txt'],
  ['ls-tree', '-r', 'HEAD'],
  ['merge-base', 'HEAD', 'main'],
  ['merge-tree', 'HEAD', 'main'],
  ['update-ref', 'refs/programa/test', 'HEAD'],
  ['write-tree'],
  ['check-attr', 'filter', 'file.txt'],
  ['rev-list', '--count', 'HEAD'],
  ['symbolic-ref', 'HEAD'],
  ['config', '--list'],
];

test.for(Object.keys(TRAPS))('%s does not run, though it does under plain git', async (name, t) => {
  const repo = scene(t);
  TRAPS[name](repo);
  edit(repo);
  const git = await Git.open(repo.path);
  for (const [command, ...args] of CALLS) {
    await git.run(command, args);
    expect(existsSync(repo.marker), command).toBe(false);
  }
  await readStatus(git);
  // Some of these repositories are too broken to read.
  await readDiff(repo.path, {})
    .then((diff) => saveLastReview(repo.path, diff))
    .catch(() => {});
  await new CheckpointHistory(await Store.open(new WorkTree(git)), { workspaceId: 'W', surfaceId: 'S' })
    .saveTurn(new AbortController().signal)
    .catch(() => {});
  expect(existsSync(repo.marker)).toBe(false);

  utimesSync(repo.write('file.txt', 'six\n'), 2e9, 2e9);
  for (const call of CALLS) await repo.box.exec('git', call, { cwd: repo.path });
  expect(existsSync(repo.marker)).toBe(true);
});

test('status and diff still tell the truth beside a required filter and textconv', async (t) => {
  const repo = scene(t);
  filtered('odd', 'clean')(repo);
  diffed('textconv')(repo);
  repo.git('config', 'status.showUntrackedFiles', 'no');
  const git = await Git.open(repo.path);
  expect(await readStatus(git)).toMatchObject({ branch: 'main', dirty: false, detached: false });
  edit(repo);
  expect(await readStatus(git)).toMatchObject({ dirty: true });
  expect((await git.run('diff', [])).stdout).toContain('-one\n+two');
});

test("the person's own filters and ignore rules apply, wherever their variables put them", async (t) => {
  const repo = scene(t);
  const ignore = repo.box.write('ignore', '.env\n');
  vi.stubEnv('GIT_CONFIG_GLOBAL', repo.box.write('elsewhere', `[core]\nexcludesFile = ${ignore}\n`));
  vi.stubEnv('GIT_CONFIG_COUNT', '1');
  vi.stubEnv('GIT_CONFIG_KEY_0', 'filter.lower.clean');
  vi.stubEnv('GIT_CONFIG_VALUE_0', 'tr A-Z a-z');
  repo.git('config', 'filter.lower.clean', 'tr A-Z a-z');
  repo.write('.git/info/attributes', '* filter=lower\n');
  repo.write('.env', 'secret\n');
  repo.write('file.txt', 'ONE\n');
  expect(await readStatus(await Git.open(repo.path))).toMatchObject({ dirty: false });
});

test("the person's Git LFS runs no extension that the repository names", async (t) => {
  needs(t, 'git-lfs');
  const repo = scene(t);
  repo.git('lfs', 'install', '--skip-repo');
  repo.write('.git/info/attributes', '* filter=lfs\n');
  repo.git('config', 'lfs.extension.odd.clean', repo.program);
  repo.git('config', 'lfs.extension.odd.priority', '0');
  edit(repo);
  expect(await readStatus(await Git.open(repo.path))).toMatchObject({ dirty: true });
  expect(existsSync(repo.marker)).toBe(false);
  await repo.box.exec('git', ['status'], { cwd: repo.path });
  expect(existsSync(repo.marker)).toBe(true);
});

test('what the person asks for outright runs their hooks', async (t) => {
  const repo = scene(t);
  repo.write('.git/hooks/post-checkout', repo.script, 0o755);
  await (await Git.open(repo.path)).runAsUser(['worktree', 'add', '../other']);
  expect(readFileSync(repo.marker, 'utf8')).toContain('post-checkout');
});

test('a filter whose name is not UTF-8 is refused, since it could not be turned off', async (t) => {
  const repo = scene(t);
  appendFileSync(join(repo.path, '.git/config'), `[filter "\xff"]\nclean = ${repo.program}\n`, 'latin1');
  await expect(Git.open(repo.path)).rejects.toThrow('cannot be turned off');
});

test('a git that ignores our settings is refused', async (t) => {
  const repo = scene(t);
  repo.box.write('old/git', `#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec ${which('git')} "$@"\n`, 0o755);
  repo.git('config', 'core.fsmonitor', repo.program);
  vi.stubEnv('PATH', `${repo.box.home}/old:${process.env.PATH}`);
  await expect(Git.open(repo.path)).rejects.toThrow('2.31');
});

test('reading never writes the index', async (t) => {
  const repo = scene(t);
  utimesSync(join(repo.path, 'file.txt'), 1e9, 1e9);
  const index = () => readFileSync(join(repo.path, '.git/index'));
  const before = index();
  const git = await Git.open(repo.path);
  expect(await readStatus(git)).toMatchObject({ dirty: false });
  expect((await git.run('diff', [])).stdout).toBe('');
  expect(index()).toEqual(before);
});

test('inherited variables, and a relative folder on PATH, steer nothing', async (t) => {
  const repo = scene(t);
  const other = repository(repo.box, 'other');
  other.git('switch', '-c', 'elsewhere');
  repo.write('git', repo.script, 0o755);
  vi.stubEnv('PATH', `.::${process.env.PATH}`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', 'settings');
  repo.write('settings', `[filter "odd"]\nclean = ${repo.program}\n`);
  repo.write('.gitattributes', '* filter=odd\n');
  edit(repo);
  vi.stubEnv('GIT_DIR', join(other.path, '.git'));
  vi.stubEnv('GIT_CONFIG_PARAMETERS', `'core.fsmonitor=${repo.program}'`);
  expect(await readStatus(await Git.open(repo.path))).toMatchObject({ branch: 'main' });
  expect(existsSync(repo.marker)).toBe(false);
});

test('the git that gh runs is guarded too', async (t) => {
  const repo = scene(t);
  TRAPS.fsmonitor(repo);
  filtered('odd', 'clean')(repo);
  edit(repo);
  repo.box.write('bin/gh', '#!/bin/sh\nexec git status --porcelain\n', 0o755);
  vi.stubEnv('PATH', `${repo.box.home}/bin:${process.env.PATH}`);
  expect((await (await Git.open(repo.path)).gh([])).stdout).toBe(' M file.txt');
  expect(existsSync(repo.marker)).toBe(false);
});

test('thousands of changes are only dirty', async (t) => {
  const repo = scene(t);
  for (let file = 0; file < 1000; file++) repo.write(`${'long'.repeat(20)}${file}`, '');
  expect(await readStatus(await Git.open(repo.path))).toMatchObject({ branch: 'main', dirty: true });
});
