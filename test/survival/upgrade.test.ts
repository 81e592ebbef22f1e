import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, type TestContext, test } from 'vitest';
import { RELEASE } from '../../src/protocol/release.ts';
import { repository } from '../server/host/git/support.ts';
import { needs, PROMPT, ROOT, type Sandbox, sandbox } from '../support/sandbox.ts';
import { allText, capabilities, crash, echo, ended, notices, outline, shellPid } from './support.ts';

/** Release 0.2.0. */
const COMMIT = 'b0405fd';

let built: string | undefined;
afterAll(() => built && rmSync(built, { recursive: true }));

/** Its folder. It is built once, with this checkout's dependencies. */
function oldRelease(t: TestContext): string {
  needs(t, 'git', 'tar');
  if (spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], { cwd: ROOT }).status !== 0) {
    const reason = `needs commit ${COMMIT} (release 0.2.0), which git fetch --unshallow gets`;
    if (process.env.CI) throw new Error(`CI ${reason}`);
    t.skip(reason);
  }
  if (built) return built;
  built = mkdtempSync(join(tmpdir(), 'programa-0.2.0-'));
  execFileSync('git', ['archive', '-o', join(built, 'source.tar'), COMMIT], { cwd: ROOT });
  execFileSync('tar', ['xf', 'source.tar'], { cwd: built });
  symlinkSync(join(ROOT, 'node_modules'), join(built, 'node_modules'));
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: built });
  return built;
}

const json = async (box: Sandbox, ...args: string[]) =>
  JSON.parse(await box.ok('--json', '--id-format', 'uuids', ...args));

/** A worktree in which an agent has had a turn, a paste buffer, and a closed workspace. */
async function workInOldRelease(t: TestContext) {
  const old = oldRelease(t);
  const box = sandbox(t);
  const repo = repository(box, 'repo');
  const { PATH } = box.env;
  box.env.PATH = `${join(old, 'bin')}:${PATH}`;
  await box.start();
  const { server_pid } = await capabilities(box);
  expect((await box.exec('ps', ['-ww', '-o', 'args=', '-p', `${server_pid}`])).stdout).toContain(old);

  const { workspace_id, worktree } = await json(box, 'worktree', 'create', 'fix', '--repo', repo.path);
  const { surface_id } = await box.call('surface.current', { workspace_id });
  const run = (command: string, id = surface_id) => box.ok('run', '--surface', id, '--', command);
  await box.waitForText({ surface_id }, PROMPT);
  await run('seq -f line-%g 5000; echo mine > notes.txt');
  await run(`echo '{"hook_event_name":"UserPromptSubmit","session_id":"s"}' | programa hook claude`);
  await run('echo changed > file.txt; echo changed > notes.txt; echo new > new.txt');
  const checkpoints = await box.ok('checkpoint', 'list', '--surface', surface_id);
  expect(checkpoints).toMatch(/ turn\n$/);
  await box.call('buffer.set', { name: 'note', text: 'a buffer' });
  const closed = await box.call('workspace.create', {});
  await run('echo closed-$((6 * 7))', closed.surface_id);
  await box.ok('close-workspace', '--workspace', closed.workspace_id);

  const shell = await shellPid(box, surface_id);
  const install = () => Object.assign(box.env, { PATH });
  return { box, repo, worktree, surface_id, checkpoints, closed, shell, install };
}

async function expectAllThere({ box, repo, worktree, surface_id, checkpoints, closed }): Promise<void> {
  expect(await allText(box, surface_id)).toContain(Array.from({ length: 5000 }, (_, n) => `line-${n + 1}\n`).join(''));
  expect(JSON.stringify(await box.call('surface.commands', { surface_id }))).toContain('seq -f line-%g 5000');
  expect(await box.ok('buffer', 'get', '--name', 'note')).toContain('a buffer');

  expect(await box.ok('checkpoint', 'list', '--surface', surface_id)).toBe(checkpoints);
  await box.ok('checkpoint', 'revert', '--surface', surface_id);
  const read = (name: string) => readFileSync(join(worktree.path, name), 'utf8');
  expect([read('file.txt'), read('notes.txt')]).toEqual(['one\n', 'mine\n']);
  expect(existsSync(join(worktree.path, 'new.txt'))).toBe(false);

  await box.ok('snapshot', 'restore', '2-closed');
  expect(await allText(box, closed.surface_id)).toContain('closed-42');
  expect(await notices(box)).toEqual([]);

  const { worktrees } = await json(box, 'worktree', 'list', '--repo', repo.path);
  expect(worktrees).toContainEqual(expect.objectContaining({ path: worktree.path, branch: 'fix', is_open: true }));
  // Without its record, the scan would miss the worktree or call it `external`.
  rmSync(join(worktree.path, 'notes.txt'));
  await box.call('surface.close', { surface_id, cascade: true });
  const scanned = async () => (await json(box, 'storage', 'scan')).worktrees;
  await expect.poll(scanned).toMatchObject([{ path: worktree.path, blocker: 'too_new' }]);
}

test('an upgrade from 0.2.0 by restart-server keeps the programs and all their work', async (t) => {
  const work = await workInOldRelease(t);
  const { box, surface_id } = work;
  const job = await box.call('surface.create', { argv: ['sh', '-c', 'read _'], remain_on_exit: true });
  await box.ok('restart-server');
  await box.ok('send', '--surface', job.surface_id, '\n');
  expect(await json(box, 'wait-surface', '--surface', job.surface_id, '--exit')).toMatchObject({ exit_code: -1 });
  const before = await outline(box);

  work.install();
  expect(await box.ok('restart-server')).toContain(`release=${RELEASE}`);
  expect(await outline(box)).toEqual(before);
  expect(await shellPid(box, surface_id)).toBe(work.shell);
  expect(await box.ok('surface-health')).toContain('exit_code=unknown');
  await expectAllThere(work);

  await echo(box, 'surface:1', 'logged');
  await crash(box);
  expect(await allText(box, 'surface:1')).toContain('=logged');
});

test('an upgrade from 0.2.0 by a restore after a shutdown keeps all the work', async (t) => {
  const work = await workInOldRelease(t);
  const { box } = work;
  const before = await outline(box);
  const { server_pid } = await capabilities(box);
  process.kill(server_pid, 'SIGTERM');
  await ended(server_pid, work.shell);

  work.install();
  await box.open();
  expect(await outline(box)).toEqual(before);
  await expectAllThere(work);
});

test('an upgrade from 0.2.0 by kill-server and snapshot restore keeps all the work', async (t) => {
  const work = await workInOldRelease(t);
  await work.box.ok('kill-server');
  work.install();
  await work.box.ok('new', '-d');
  await work.box.ok('snapshot', 'restore');
  await expectAllThere(work);
});
