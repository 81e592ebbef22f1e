import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../server/features/worktrees/support.ts';
import { Api } from '../server/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { placeOf } from './chrome-support.ts';

test('the storage panel previews, asks, cleans and reports', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const repo = project(new Api(box), 'repo');
  const [done, late] = [await repo.closed('done'), await repo.closed('late')];
  done.write('.env');
  (await repo.closed('draft')).write('new.txt');
  const cached = box.write('.npm/_cacache/a', 'x');

  host.click(await placeOf(host, '▤'));
  await host.waitForText(/draft +uncommitted changes .* kept/);
  host.press('Enter');
  await host.waitForText('Clean 2 worktrees');
  expect(host.screen).toContain('kept for seven days: .env');
  host.press('Enter');
  await host.waitForNoText('Clean 2 worktrees');
  host.press('Enter');
  await host.waitForText('Clean 2 worktrees');
  late.write('new.txt');
  host.press('y');
  await host.waitForText(/Reclaimed [\d.]+ kB: removed done\. Kept late: it has uncommitted/);
  expect([done.path, late.path, cached].map(existsSync)).toEqual([false, true, true]);
  await host.waitForText(/Kept from removed worktrees.*done +until/s);
});

test('the low-disk warning opens the panel', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  await box.call('app.set_setting', { key: 'storage.lowDiskWarningGB', value: 1e9 });
  host.click(await placeOf(host, 'Low disk space'));
  await host.waitForText(/free of .*Worktrees.*Caches/s);
});

test('the palette makes a worktree, and asks twice before it removes unsaved work', async (t) => {
  const box = sandbox(t);
  const repo = project(new Api(box), 'repo');
  const host = await box.open(['new', '-c', repo.path]);
  async function run(title: string) {
    host.press('C-b', ':');
    host.type(title.toLowerCase());
    await host.waitForText(title);
    host.press('Enter');
  }
  await run('New worktree');
  await host.waitForText('A new branch starts');
  host.type('side\r');
  await host.waitForText(/▌1 +\S side +↳/);
  await host.waitForNoText('A new branch starts');

  const file = box.write(join('.programa/worktrees/repo/side', 'new.txt'), '');
  host.type('echo up-$((6 * 7)); sleep 600\r');
  await host.waitForText('up-42');
  await expect.poll(async () => JSON.stringify(await box.call('surface.list', {}))).toContain('"title":"sleep"');
  await run('Remove this worktree');
  await host.waitForText(/Remove the worktree side\?.*sleep is still running/s);
  host.press('y');
  await host.waitForText('Remove side anyway?');
  expect(existsSync(file)).toBe(true);
  host.press('y');
  await host.waitForText('~/.programa/removed/side-');
  await host.waitForNoText('↳');
  expect(existsSync(file)).toBe(false);
});
