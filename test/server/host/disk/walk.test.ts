import {
  chmodSync,
  closeSync,
  existsSync,
  linkSync,
  openSync,
  readdirSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { measureTree, pruneTree, removeTree } from '../../../../src/server/host/disk/walk.ts';
import { lsofPathUsers, pathUsers, procPathUsers } from '../../../../src/server/host/open-paths.ts';
import { runProgram } from '../../../../src/server/host/run.ts';
import { needs, sandbox } from '../../../support/sandbox.ts';

const LIMIT_MS = 60_000;

test('links are neither followed nor counted twice, and odd names and modes are no obstacle', (t) => {
  const box = sandbox(t);
  const root = join(box.home, 'tree');
  const outside = box.write('outside/big', 'x'.repeat(1e6));
  linkSync(box.write('tree/node_modules/a/build/file', 'x'.repeat(200_000)), join(root, 'node_modules/twin'));
  symlinkSync(join(box.home, 'outside'), join(root, 'link'));
  if (process.platform === 'linux') writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), '');
  chmodSync(join(root, 'node_modules/a'), 0o555);

  const { bytes, buildFolders, isPartial } = measureTree(root, LIMIT_MS);
  expect([Math.floor(bytes / 100_000), Object.keys(buildFolders), isPartial]).toEqual([2, ['node_modules'], false]);
  expect(measureTree(root, -1).isPartial).toBe(true);
  expect(() => removeTree(join(root, 'link'), false)).toThrow('not a plain folder');
  expect(removeTree(root, false)).toBe(bytes);
  expect([existsSync(root), existsSync(outside)]).toEqual([false, true]);
});

test('what the mount table lists is not entered', (t) => {
  const box = sandbox(t);
  const root = join(box.home, 'tree');
  const files = [box.write('tree/my data/file', 'x'.repeat(1e6)), box.write('tree/record.json', '')];
  const other = box.write('tree/other', '');
  const table = box.write('mountinfo', `36 35 98:0 /data ${root}/my\\040data rw - ext4 /dev/root rw\n`);
  const { hasMount, bytes } = measureTree(root, LIMIT_MS, table);
  expect([hasMount, bytes < 1e6]).toEqual([true, true]);
  expect(() => removeTree(root, false, table)).toThrow('mounted volume');
  expect([...files, other].filter(existsSync)).toEqual(files);
});

test('pruning takes only what is named, unchanged, and not behind a link', (t) => {
  const box = sandbox(t);
  const root = join(box.home, 'tree');
  for (const name of ['src/same', 'src/late', 'src/new', 'old/same', 'dist/a/b']) box.write(`tree/${name}`, '');
  const outside = box.write('outside/same', '');
  symlinkSync(join(box.home, 'outside'), join(root, 'link'));
  const since = Date.now() + 1000;
  utimesSync(join(root, 'src/late'), new Date(), new Date(since + 1000));
  const named = ['src/same', 'src/late', 'old/same', 'dist/', 'link/same', 'link/'];
  expect(pruneTree(root, named, since).isEmpty).toBe(false);
  expect([readdirSync(root), readdirSync(join(root, 'src'))]).toEqual([
    ['link', 'src'],
    ['late', 'new'],
  ]);
  expect(existsSync(outside)).toBe(true);
});

test.for(['proc', 'lsof'])('%s shows who has a file open', async (backEnd, t) => {
  if (backEnd === 'lsof') needs(t, 'lsof');
  else if (process.platform !== 'linux') t.skip();
  const file = sandbox(t).write('a file', '');
  const descriptor = openSync(file, 'r');
  t.onTestFinished(() => closeSync(descriptor));
  const users = await (backEnd === 'lsof' ? lsofPathUsers : procPathUsers)();
  const pids = users.filter(({ paths }) => paths.includes(file)).map(({ pid }) => pid);
  expect(new Set(pids)).toEqual(new Set([process.pid]));
  expect(users.find(({ pid }) => pid === process.pid).parent).toBe(process.ppid);
});

test("a person's git counts as using a folder, and the server's own does not", async (t) => {
  const box = sandbox(t);
  const cwd = join(box.write('folder/file', ''), '..');
  await execa('mkfifo', ['ours', 'theirs'], { cwd });
  const ours = runProgram('git', ['hash-object', 'ours'], { cwd, env: box.env, timeout: LIMIT_MS });
  const theirs = execa('git', ['hash-object', 'theirs'], { cwd, env: box.env });
  // Each opens once its git reads, and keeps that git waiting.
  const pipes = await Promise.all(['ours', 'theirs'].map((name) => open(join(cwd, name), 'w')));
  const users = await pathUsers().finally(() => Promise.all(pipes.map((pipe) => pipe.close())));
  expect(users.filter(({ paths }) => paths.includes(cwd)).map(({ pid }) => pid)).toEqual([theirs.pid]);
  expect([(await ours).exitCode, (await theirs).exitCode]).toEqual([0, 0]);
});
