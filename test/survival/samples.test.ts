import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { needs, type Sandbox, sandbox } from '../support/sandbox.ts';
import { allText, stateFolder } from './support.ts';

/*
 * The sample is a HOME that release 0.3.0 wrote, copied while its server ran. Its repository has the task `kept`, with a
 * checkpoint and a review, and had the task `gone`, which was dropped.
 */

const SAMPLE_HOME = /\/tmp\/programa-test-\w{6}/g;
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Makes it this sandbox's, as if it had been written here a moment ago. */
async function unpack(box: Sandbox): Promise<void> {
  await box.exec('tar', ['xzmf', join(import.meta.dirname, 'release-0.3.0.tar.gz')]);
  const names = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of names.filter((entry) => /\.json$|^(gitdir|\.git|alternates)$/.test(entry.name))) {
    const path = join(parentPath, name);
    let text = readFileSync(path, 'utf8').replace(SAMPLE_HOME, box.home);
    text = text.replace(/(?<="expiresAt": ")\d+/, '2999');
    if (text.includes('"checksum"'))
      text = text.replace(/(?<="checksum": ?)\d+/, `${crc32(JSON.stringify(JSON.parse(text).saved))}`);
    writeFileSync(path, text);
    if (/(trusted|worktree-records)$/.test(parentPath))
      renameSync(path, join(parentPath, `${sha256(JSON.parse(text).path ?? JSON.parse(text).repo)}.json`));
  }
}

test('all that release 0.3.0 stored opens whole', async (t) => {
  needs(t, 'git', 'tar');
  const box = sandbox(t);
  await unpack(box);
  const repo = join(box.home, 'shop');
  const path = join(box.home, '.programa/worktrees/shop/kept');
  // The name of a checkpoint has a hash of its folder's path.
  const refs = join(repo, '.git/worktrees/kept/programa-checkpoints/refs');
  const hashed = readdirSync(refs, { recursive: true, encoding: 'utf8' }).find((name) => /\/[\da-f]{12}$/.test(name));
  renameSync(join(refs, hashed), join(refs, dirname(hashed), sha256(path).slice(0, 12)));
  const saved = join(box.home, '.programa/saved');
  renameSync(join(saved, readdirSync(saved)[0], '1'), join(box.home, 'state'));
  rmSync(saved, { recursive: true });
  // So the agent `quiet` can come only from the last good settings.
  box.write('.config/programa/settings.json', '{ a typo');
  await box.start();
  cpSync(join(box.home, 'state'), join(dirname(stateFolder(box)), '7'), { recursive: true });
  await box.ok('kill-server');
  await box.ok('snapshot', 'restore', '7');

  const { tasks } = await box.call('task.list', { repo });
  expect(tasks).toMatchObject([{ branch: 'kept', base: 'next', prompt: 'Keep this' }]);
  const [{ surface_id }] = tasks;
  const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
  expect(await allText(box, surface_id)).toMatch(/\na\tb\n.*\nlogged-42\n/s);
  expect(await box.ok('tmux', 'show-hooks', '-w', '-t', 'sample')).toContain('@renamed yes');
  expect(await box.ok('tmux', 'ls', '-F', '#S')).toBe('sample\nview\n');
  const { agents, bases } = await box.call('client.task_choices', { repo });
  expect([agents[0], bases[0]]).toEqual(['quiet', 'next']);

  await box.call('review.open', { surface_id, mode: 'new' });
  const files = async () => (await box.call('review.file.list', { surface_id })).files;
  expect(await files()).toMatchObject([{ file_path: 'after.txt' }]);
  await box.call('review.open', { surface_id, mode: 'task' });
  expect((await files()).map(({ viewed }) => viewed)).toEqual([false, true, true]);
  await box.call('review.undo_discard', { surface_id });
  expect(read(path, 'discarded.txt')).toBe('discarded\n');
  await box.call('checkpoint.revert', { surface_id });
  expect([read(path, 'file.txt'), read(path, 'before.txt')]).toEqual(['one\n', 'before the turn\n']);

  const restored = await box.call('task.restore', { repo, branch: 'gone' });
  const kept = ['committed.txt', 'loose.txt', '.env'].map((name) => read(restored.path, name));
  expect(kept).toEqual(['committed\n', 'loose\n', 'KEY=1\n']);
  // Its check is still trusted.
  await box.call('task.land', { repo, branches: ['gone'] });
  expect(existsSync(join(repo, 'loose.txt'))).toBe(true);
});
