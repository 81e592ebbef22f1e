import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, type TestContext, test } from 'vitest';
import { isRunning, which } from '../../../../support/sandbox.ts';
import { filesIn, project } from './support.ts';

/* The server's git is a script that counts its calls, and kills that server as the chosen one starts. */

const SEED = Number(process.env.SEED ?? 20_260_101);
const RUNS = Number(process.env.RUNS ?? 4);

const GIT = `#!/bin/sh
if [ -f ~/armed ]; then
  echo "$*" >> ~/calls
  read -r pid count words < ~/armed
  case "$*" in *"$words"*) count=0 ;; esac
  if [ "$(wc -l < ~/calls)" -ge "$count" ] && rm ~/armed; then echo $PPID > ~/runner; kill -KILL "$pid"; fi
fi
exec ${which('git')} "$@"
`;

async function scene(t: TestContext) {
  const all = await project(t);
  const { box, task } = all;
  box.write('bin/git', GIT, 0o755);
  let number = 0;

  async function newTask() {
    const name = `t${++number}`;
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`many/${at}`, `${name}\n`]));
    const own = await task(name, { ...many, '.env': `${name}\n` });
    own.commit('Committed', { [`${name}.txt`]: 'committed\n' });
    return { ...own, files: filesIn(own.path) };
  }

  /** Kills at a count of calls, or at the first call with these words. Returns how many calls there were. */
  async function killing(point: number | string, work: () => Promise<unknown>) {
    const { server_pid } = await box.call('system.capabilities', {});
    box.write('calls', '');
    box.write('armed', `${server_pid} ${typeof point === 'number' ? `${point} never` : `9999 ${point}`}\n`);
    await work().catch(() => {});
    const wasKilled = !existsSync(join(box.home, 'armed'));
    rmSync(join(box.home, 'armed'), { force: true });
    if (typeof point === 'string') expect(wasKilled, point).toBe(true);
    if (wasKilled) {
      await expect
        .poll(() =>
          box.call('system.capabilities', {}).then(
            (now) => now.server_pid,
            () => server_pid,
          ),
        )
        .not.toBe(server_pid);
      const runner = Number(readFileSync(join(box.home, 'runner'), 'utf8'));
      await expect.poll(() => isRunning(runner)).toBe(false);
    }
    return readFileSync(join(box.home, 'calls'), 'utf8').split('\n').length;
  }

  /** The task is there with all its files, or a restore makes it so. */
  async function expectNothingLost(own: Awaited<ReturnType<typeof newTask>>, point: unknown) {
    if (!existsSync(own.path)) await box.call('task.restore', { repo: all.repo, branch: own.branch });
    expect(filesIn(own.path), `killed at ${point}`).toEqual(own.files);
    expect(own.git('log', '--format=%s', own.branch)).toContain('Committed');
  }
  return { ...all, newTask, killing, expectNothingLost };
}

const points = (calls: number) =>
  fc.sample(fc.noBias(fc.integer({ min: 1, max: calls })), { seed: SEED, numRuns: RUNS });

test('a landing that is killed leaves the base untouched or complete, and can be finished', {
  timeout: 600_000,
}, async (t) => {
  const { main, repo, land, configure, newTask, killing, expectNothingLost } = await scene(t);
  await configure({ check: 'true' });
  const first = await newTask();
  const calls = await killing(9999, () => land([first.branch]));
  for (const point of ['--ff-only', ...points(calls)]) {
    const own = await newTask();
    const [tip, untouched] = [main.git('rev-parse', 'main'), filesIn(repo)];
    const { '.env': _, ...landed } = own.files;
    const complete = { ...untouched, ...landed };
    await killing(point, () => land([own.branch]));
    expect(main.git('status', '--porcelain'), `killed at ${point}`).toBe('');
    expect(filesIn(repo), `killed at ${point}`).toEqual(main.git('rev-parse', 'main') === tip ? untouched : complete);
    await expectNothingLost(own, point);
    await land([own.branch]);
    expect([filesIn(repo), main.git('rev-parse', 'main^')]).toEqual([complete, tip]);
    expect([main.git('branch'), readdirSync(dirname(own.path))]).toEqual(['* main', []]);
  }
});

test('a drop that is killed loses no file and no commit', { timeout: 600_000 }, async (t) => {
  const { box, main, repo, newTask, killing, expectNothingLost } = await scene(t);
  const drop = ({ branch }) => box.call('task.drop', { repo, branches: [branch] });
  const first = await newTask();
  const calls = await killing(9999, () => drop(first));
  for (const point of ['update-ref -d', ...points(calls)]) {
    const own = await newTask();
    await killing(point, () => drop(own));
    await expectNothingLost(own, point);
    await drop(own);
    expect(main.git('branch')).toBe('* main');
  }
});
