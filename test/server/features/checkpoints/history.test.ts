import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { applyRevert } from '../../../../src/server/features/checkpoints/apply.ts';
import {
  deleteCheckpoints,
  listCheckpoints,
  readCheckpoint,
  writeCheckpoint,
} from '../../../../src/server/features/checkpoints/format.ts';
import { CheckpointHistory } from '../../../../src/server/features/checkpoints/history.ts';
import { planRevert } from '../../../../src/server/features/checkpoints/plan.ts';
import { scan } from '../../../../src/server/features/checkpoints/scan.ts';
import { Store } from '../../../../src/server/features/checkpoints/store.ts';
import { WorkTree } from '../../../../src/server/host/git/work-tree.ts';
import { needs, sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';
import { filesIn, rawPath } from './support.ts';

const OWNER = { workspaceId: 'W', surfaceId: 'S' };
const IN_TIME = new AbortController().signal;

function home(t) {
  needs(t, 'git');
  const box = sandbox(t);
  vi.stubEnv('HOME', box.home);
  t.onTestFinished(() => void vi.unstubAllEnvs());
  return box;
}

const storeAt = async (root) => Store.open(await WorkTree.open(root));

async function scene(t) {
  const box = home(t);
  const repo = repository(box, 'repo');
  const store = await storeAt(repo.path);
  return { box, ...repo, store, history: new CheckpointHistory(store, OWNER) };
}

// macOS refuses a name that is not UTF-8.
const NAMES = ['a', 'b.txt', '-rf', 'new\nline', '"q" \\*', process.platform === 'linux' ? '\xff\xfe' : 'c'];
const name = fc.constantFrom(...NAMES);
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'delete', 'rename', 'chmod', 'link', 'stage'),
  path,
  pick: fc.nat(),
  content: fc.constantFrom('', 'x\n', 'y\n', 'x\r\ny\r\n', 'x\r\ny\n', '\0\xff\x80', '$Id$\n'),
  mode: fc.constantFrom(0o600, 0o644, 0o755, 0o444),
  target: fc.constantFrom('../outside', '../../outside', 'a', 'nowhere'),
});
const edits = fc.array(edit, { minLength: 3, maxLength: 12, size: 'max' });

/** Makes way for a path, whatever is there. */
function clear(root, path) {
  const [first, second] = path.split('/');
  if (second && !fs.lstatSync(rawPath(root, first), { throwIfNoEntry: false })?.isDirectory()) {
    clear(root, first);
    fs.mkdirSync(rawPath(root, first));
  }
  const full = rawPath(root, path);
  const stats = fs.lstatSync(full, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    for (const inner of fs.readdirSync(full, 'latin1')) clear(root, `${path}/${inner}`);
    fs.rmdirSync(full);
  } else if (stats) fs.unlinkSync(full);
  return full;
}

/** Returns the kinds of change that it made. */
function perform({ path: root, git }, { kind, path, pick, content, mode, target }) {
  const before = filesIn(root);
  const files = Object.entries(filesIn(root)).filter(([each]) => NAMES.includes(each.split('/')[0]));
  const [chosen, state] = files[pick % files.length] ?? [];
  if (kind === 'write') fs.writeFileSync(clear(root, pick % 2 && chosen ? chosen : path), content, 'latin1');
  if (kind === 'link') fs.symlinkSync(target, clear(root, path));
  if (kind === 'stage') git('add', '-A', '--', '.', ':!nested');
  if (kind === 'delete' && chosen) clear(root, chosen);
  if (kind === 'chmod' && chosen && !state.startsWith('->')) fs.chmodSync(rawPath(root, chosen), mode);
  if (kind === 'rename' && chosen) {
    fs.renameSync(rawPath(root, chosen), `${root}/moving`);
    fs.renameSync(`${root}/moving`, clear(root, path));
  }
  const after = filesIn(root);
  const changed = Object.keys({ ...before, ...after }).filter((each) => before[each] !== after[each]);
  if (kind === 'stage') return [kind];
  if (kind !== 'write') return changed.length > 0 ? [kind] : [];
  return changed
    .filter((each) => each in after)
    .flatMap((each) => [
      each in before ? 'edit' : 'add',
      ...(content.includes('\0') ? ['binary'] : []),
      ...(content.includes('\r') ? ['CRLF'] : []),
      ...each.split('/'),
    ]);
}

test('a revert restores the start of the turn, its undo the end, and neither touches anything else', async (t) => {
  const box = home(t);
  box.write('outside/a', 'not ours');
  let runs = 0;
  const met = new Set();
  const settings = ['', '* text=auto eol=crlf\n', '*.txt text ident\n'];
  const setting = fc.constantFrom(...settings);
  const property = fc.asyncProperty(edits, edits, edits, setting, fc.boolean(), async (...args) => {
    const [committed, before, during, attributes, hasCommits] = args;
    const repo = repository(box, `repo${++runs}`);
    const { git, write, path: root } = repo;
    git('config', 'core.autocrlf', String(runs % 2 === 0));
    write('.gitattributes', attributes);
    write('.gitignore', '*.log\nbuild/\n');
    if (hasCommits) {
      write('file.txt', 'stashed');
      git('stash');
      repository(box, `repo${runs}/module`);
      for (const each of committed) perform(repo, each);
      git('add', '-A');
      git('commit', '-m', 'More');
    } else git('update-ref', '-d', 'HEAD');
    fs.cpSync(join(root, '.git'), join(root, 'nested/.git'), { recursive: true });
    for (const each of before) perform(repo, each);
    const foreign = ['old.log', 'build/out', 'nested/file', ...(hasCommits ? ['module/file.txt'] : [])];
    for (const file of foreign) write(file, 'before');
    const history = new CheckpointHistory(await storeAt(root), OWNER);
    const gitState = () =>
      Object.entries(filesIn(join(root, '.git'))).filter(([n]) => !n.startsWith('programa-checkpoints/'));
    const [atStart, gitAtStart] = [filesIn(root), gitState()];
    const turn = await history.saveTurn(IN_TIME);
    expect(gitState()).toEqual(gitAtStart);

    for (const kind of during.flatMap((each) => perform(repo, each))) met.add(kind);
    met.add(attributes).add(hasCommits ? 'commits' : 'no commits');
    write('file.txt', 'edited');
    if (runs % 3 === 0) write('.gitignore', 'file.txt\n');
    for (const file of foreign) write(file, 'during');
    const [atEnd, gitAtEnd] = [filesIn(root), gitState()];
    const preview = await history.revert(turn, true);
    expect(filesIn(root)).toEqual(atEnd);
    const { undo, ...changes } = await history.revert(turn, false);
    expect(changes).toEqual({ ...preview, skipped: [] });
    expect(filesIn(root)).toEqual({ ...atStart, ...Object.fromEntries(foreign.map((file) => [file, atEnd[file]])) });
    await history.revert(undo, false);
    expect(filesIn(root)).toEqual(atEnd);
    expect(gitState()).toEqual(gitAtEnd);
    expect(Object.keys(filesIn(join(box.home, 'outside')))).toEqual(['a']);
    expect(fs.readFileSync(join(box.home, 'outside/a'), 'utf8')).toBe('not ours');
  });
  await fc.assert(property, { seed: 7, numRuns: 12, endOnFailure: true });
  const kinds = [
    'edit',
    'add',
    'delete',
    'rename',
    'chmod',
    'link',
    'stage',
    'binary',
    'CRLF',
    'commits',
    'no commits',
  ];
  expect(
    [...kinds, ...NAMES, ...settings].filter((kind) => !met.has(kind)),
    'never generated',
  ).toEqual([]);
}, 120_000);

test('what is not saved is never given up to make room', async (t) => {
  const { box, path, write, history } = await scene(t);
  for (const file of ['swapped', 'linked/a', 'cloned/a']) write(file, 'start');
  write('.git/info/exclude', '*.log\n');
  const turn = await history.saveTurn(IN_TIME);
  for (const file of ['swapped', 'linked', 'cloned']) fs.rmSync(join(path, file), { recursive: true });
  write('swapped/keep.log', 'ignored');
  box.write('outside/a', 'not ours');
  fs.symlinkSync('../outside', join(path, 'linked'));
  write('.git/info/exclude', '*.log\nlinked\n');
  repository(box, 'repo/cloned');
  const before = filesIn(box.home);
  const skipped = ['cloned/a', 'linked/a', 'swapped'];
  expect(await history.revert(turn, false)).toEqual({
    restored: [],
    deleted: [],
    skipped: ['cloned', ...skipped],
    leftOut: [],
  });
  expect(filesIn(box.home)).toEqual(before);
});

test('a file that was moved in is kept, and one that was only renamed is not', async (t) => {
  const { box, path, write, history } = await scene(t);
  write('.gitignore', '.env*\n');
  for (const file of ['.env', '.env.local', 'replaced', 'renamed', 'gone']) write(file, `was ${file}`);
  box.write('outside/folder/notes', 'from outside');
  const turn = await history.saveTurn(IN_TIME);
  const move = (from, to) => fs.renameSync(join(path, from), join(path, to));
  move('.env', 'env.txt');
  move('.env.local', 'replaced');
  move('../outside/folder', 'folder');
  move('renamed', 'new-name');
  for (const file of ['env.txt', 'new-name']) fs.appendFileSync(join(path, file), ', edited');
  // As from another volume: a new file with the old one's times, which may get the inode that was just freed.
  fs.rmSync(join(path, 'gone'));
  fs.utimesSync(write('copied', 'from another volume'), 1e9, 1e9);
  const atEnd = filesIn(path);
  const skipped = ['copied', 'env.txt', 'folder/notes', 'replaced'];
  const { undo, ...changes } = await history.revert(turn, false);
  expect(changes).toEqual({ restored: ['gone', 'renamed'], deleted: ['new-name'], skipped, leftOut: [] });
  expect(filesIn(path)).toMatchObject(Object.fromEntries(skipped.map((file) => [file, atEnd[file]])));
  await history.revert(undo, false);
  expect(filesIn(path)).toEqual(atEnd);
});

test('an untracked file that is ignored by now is saved before it is restored', async (t) => {
  const { path, write, history } = await scene(t);
  write('notes', 'start');
  const turn = await history.saveTurn(IN_TIME);
  write('notes', 'end');
  write('.gitignore', 'notes\n');
  const { undo } = await history.revert(turn, false);
  expect(filesIn(path).notes).toMatch(/start$/);
  await history.revert(undo, false);
  expect(filesIn(path).notes).toMatch(/end$/);
});

test('a file that is written in the middle of a revert stays', async (t) => {
  const { path, write, history, store } = await scene(t);
  const target = await readCheckpoint(store, await history.saveTurn(IN_TIME));
  for (const file of ['file.txt', 'new']) write(file, 'saved');
  const now = await scan(store, { write: true });
  const plan = await planRevert(store.tree, now, target);
  for (const file of ['file.txt', 'new']) write(file, 'not saved');
  const before = filesIn(path);
  expect(await applyRevert(store, now, target, plan)).toEqual({
    restored: [],
    deleted: [],
    skipped: ['new', 'file.txt'],
  });
  expect(filesIn(path)).toEqual(before);
});

test('a file whose name changed only in case is not deleted where both names are one file', async (t) => {
  const { path, history } = await scene(t);
  const turn = await history.saveTurn(IN_TIME);
  // A second link is how that looks from a file system that tells case apart.
  if (fs.existsSync(join(path, 'FILE.txt'))) fs.renameSync(join(path, 'file.txt'), join(path, 'FILE.txt'));
  else fs.linkSync(join(path, 'file.txt'), join(path, 'FILE.txt'));
  expect((await history.revert(turn, false)).deleted).toEqual([]);
});

test('a checkpoint that has lost a file changes nothing', async (t) => {
  const { path, write, git, history } = await scene(t);
  write('file.txt', 'start');
  const oid = git('hash-object', 'file.txt');
  const turn = await history.saveTurn(IN_TIME);
  fs.rmSync(join(path, '.git/programa-checkpoints/objects', oid.slice(0, 2), oid.slice(2)));
  for (const file of ['file.txt', 'new']) write(file, 'end');
  const before = filesIn(path);
  await expect(history.revert(turn, false)).rejects.toThrow('has lost file.txt');
  expect(filesIn(path)).toEqual(before);
});

test('a file that was read before is read again after an edit that keeps its size and time', async (t) => {
  const { path, write, history } = await scene(t);
  const edit = (text) => fs.utimesSync(write('file.txt', text), 1e9, 1e9);
  edit('one\n');
  // So that the file is old enough to be remembered.
  vi.setSystemTime(Date.now() + 60_000);
  t.onTestFinished(() => void vi.useRealTimers());
  const turn = await history.saveTurn(IN_TIME);
  edit('two\n');
  expect((await history.revert(turn, false)).restored).toEqual(['file.txt']);
  expect(fs.readFileSync(join(path, 'file.txt'), 'utf8')).toBe('one\n');
});

test('a checkpoint that comes too late is discarded', async (t) => {
  const { history } = await scene(t);
  await expect(history.saveTurn(AbortSignal.abort())).rejects.toThrow('went on before');
  expect(await history.list()).toEqual([]);
});

test("a pane keeps 20, and other workspaces' go after 7 days", async (t) => {
  const { history, store, git } = await scene(t);
  const snapshot = await scan(store, { write: true });
  const save = (id, days) =>
    writeCheckpoint(store, snapshot, { workspaceId: id, surfaceId: id, kind: 'turn', time: Date.now() - days * 864e5 });
  await save('old', 8);
  await save('recent', 6);
  const { ref } = await history.saveTurn(IN_TIME);
  for (let time = 1; time <= 20; time++)
    git('--git-dir=.git/programa-checkpoints', 'update-ref', ref.replace(/\d+-turn/, `${time}-turn`), ref);
  await history.saveTurn(IN_TIME);
  const all = await listCheckpoints(store.own);
  expect(all.filter(({ surfaceId }) => surfaceId !== 'S')).toMatchObject([{ workspaceId: 'recent' }]);
  expect(all).toHaveLength(21);
  expect(all.at(-1).time).toBe(3);
});

test('a linked work tree is not offered the checkpoints of another', async (t) => {
  const { box, git, history } = await scene(t);
  await history.saveTurn(IN_TIME);
  git('worktree', 'add', '../linked');
  expect(await new CheckpointHistory(await storeAt(join(box.home, 'linked')), OWNER).list()).toEqual([]);
});

test('the store frees what no checkpoint holds, and gathers its packs', async (t) => {
  const { path, git, write, store, history } = await scene(t);
  const objects = join(path, '.git/programa-checkpoints/objects');
  write('notes', 'only in the first');
  const oid = git('hash-object', 'notes');
  const first = await history.saveTurn(IN_TIME);
  const loose = join(objects, oid.slice(0, 2), oid.slice(2));
  for (const name of fs.readdirSync(objects, { recursive: true })) fs.utimesSync(join(objects, name), 1e9, 1e9);
  fs.rmSync(join(path, 'notes'));
  const last = await history.saveTurn(IN_TIME);
  for (let index = 0; index < 21; index++) await store.complete([git('hash-object', '-w', write('x', `${index}`))]);
  await deleteCheckpoints(store.own, [first]);
  await store.tidy();
  expect(fs.existsSync(loose)).toBe(false);
  expect(fs.readdirSync(join(objects, 'pack')).filter((name) => name.endsWith('.pack'))).toHaveLength(1);
  write('file.txt', 'edited');
  expect(await history.revert(last, false)).toMatchObject({ restored: ['file.txt'] });
});

test('a SHA-256 repository at an odd path has checkpoints, under safe.bareRepository too', async (t) => {
  const box = home(t);
  const { path, git, write } = repository(box, 'a:b "é"');
  git('config', '--global', 'safe.bareRepository', 'explicit');
  fs.rmSync(join(path, '.git'), { recursive: true });
  git('init', '--object-format=sha256');
  git('add', '.');
  const history = new CheckpointHistory(await storeAt(path), OWNER);
  const turn = await history.saveTurn(IN_TIME);
  write('file.txt', 'edited');
  await history.revert(turn, false);
  expect(fs.readFileSync(join(path, 'file.txt'), 'utf8')).toBe('one\n');
});
