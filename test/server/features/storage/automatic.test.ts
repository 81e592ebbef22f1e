import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { GB } from '../../../../src/base/wording/sizes.ts';
import { Core } from '../../../../src/server/core/core.ts';
import { Job } from '../../../../src/server/features/storage/job.ts';
import { LowDiskAlarm, Storage } from '../../../../src/server/features/storage/storage.ts';
import { Worktrees } from '../../../../src/server/features/worktrees/create.ts';
import { Log } from '../../../../src/server/host/log.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { Api } from '../../support.ts';
import { project } from '../worktrees/support.ts';

const DAY_MS = 86_400_000;

test("a second server's clean-up takes only our merged worktrees, and what was kept once its time is up", async (t) => {
  const box = sandbox(t);
  await box.start();
  const repo = project(new Api(box), 'repo');
  const records = join(box.home, '.programa/worktree-records');
  const future = await repo.closed('future');
  const file = join(records, readdirSync(records)[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"schemaVersion":1', '"schemaVersion":2'));
  const [built, secrets, open] = [await repo.closed('built'), await repo.closed('secrets'), await repo.open('open')];
  built.write('node_modules/a');
  secrets.write('.env');
  const keepOf = async (branch: string) => {
    (await repo.closed(branch)).write('.env');
    return (await box.call('worktree.remove', { repo: repo.path, branch })).kept_path;
  };
  const [expiring, newer] = [await keepOf('expiring'), await keepOf('newer')];
  const record = join(newer, 'record.json');
  writeFileSync(record, readFileSync(record, 'utf8').replace('"schemaVersion": 1', '"schemaVersion": 2'));
  const theirs = join(box.home, 'theirs');
  repo.git('worktree', 'add', theirs);
  const kept = [future.path, secrets.path, open.path, theirs, box.write('.npm/_cacache/a', 'x')];

  vi.stubEnv('HOME', box.home);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  t.onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  const second = new Core(join(box.home, 'unused'), new Log(join(box.home, 'log')));
  const storage = new Storage(second, new Worktrees(second));
  await storage.check();
  expect(existsSync(built.path)).toBe(true);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1.1 * DAY_MS });
  second.settings.values['worktrees.autoRemoveMerged'] = false;
  await storage.check();
  expect(existsSync(built.path)).toBe(true);
  second.settings.values['worktrees.autoRemoveMerged'] = true;
  await storage.check();
  expect(existsSync(built.path)).toBe(false);
  expect(kept.filter(existsSync)).toEqual(kept);
  expect(readdirSync(records)).toHaveLength(3);

  second.settings.values['worktrees.autoRemoveMerged'] = false;
  for (const [days, left] of [
    [5.8, [expiring, newer]],
    [0.2, [newer]],
  ] as const) {
    vi.setSystemTime(Date.now() + days * DAY_MS);
    await storage.check();
    expect([expiring, newer].filter(existsSync)).toEqual(left);
  }
});

test('the low-disk warning sounds once, and again only after 5 GB more than the threshold were free', () => {
  const alarm = new LowDiskAlarm();
  const heard = [30, 20, 19, 10, 24, 19, 26, 19].map((free) => alarm.sounds(free * GB, 20));
  expect(heard).toEqual([false, false, true, false, false, false, false, true]);
  expect(new LowDiskAlarm().sounds(0, 0)).toBe(false);
});

test('a job reports each item, and stops before the next once it is cancelled', () => {
  const [cancel, report] = [new AbortController(), vi.fn()];
  const job = new Job(cancel.signal, report);
  job.plan(2);
  job.step('first');
  cancel.abort();
  expect(() => job.step('second')).toThrow('cancelled');
  expect(report.mock.calls).toEqual([[{ label: 'first', done: 0, total: 2 }]]);
});
