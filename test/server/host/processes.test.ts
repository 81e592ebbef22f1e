import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Pty } from '../../../src/server/core/terminals/pty.ts';
import { Manifests } from '../../../src/server/features/agents/detection/manifests.ts';
import { recognize } from '../../../src/server/features/agents/detection/recognize.ts';
import { procBackEnd } from '../../../src/server/host/proc.ts';
import { processes } from '../../../src/server/host/processes.ts';
import { psBackEnd } from '../../../src/server/host/ps.ts';
import { groupUnder, lineageOf, procTable, psTable } from '../../../src/server/host/relatives.ts';
import { inheritable, runProgram } from '../../../src/server/host/run.ts';
import { isRunning, needs, sandbox, which } from '../../support/sandbox.ts';

function shell(t, folderName = 'folder') {
  const box = sandbox(t);
  const cwd = join(box.home, folderName);
  mkdirSync(cwd);
  const ignore = () => {};
  const options = { file: which('bash'), args: ['--norc'], env: box.env, cwd, cols: 80, rows: 24 };
  const pty = new Pty({ ...options, onData: ignore, onExit: ignore });
  box.onCleanup(() => pty.hangUp());
  return { pty, cwd, type: (text) => pty.write(Buffer.from(text)) };
}

describe.for([
  ['/proc', procBackEnd],
  ['ps and lsof', psBackEnd],
])('%s', ([, backEnd]) => {
  const start = (t, folderName?) => {
    if (backEnd === psBackEnd) needs(t, 'ps', 'lsof');
    else if (process.platform !== 'linux') t.skip();
    const made = shell(t, folderName);
    return { ...made, front: () => expect.poll(() => backEnd.foregroundOf(made.pty.pid)) };
  };

  test("names a shell's jobs", async (t) => {
    const { pty, type, front } = start(t);
    await front().toMatchObject({ command: 'bash' });
    expect(await backEnd.childrenOf(pty.pid)).toEqual([]);
    type('sleep 100 &\n');
    await expect.poll(() => backEnd.childrenOf(pty.pid)).toEqual(['sleep']);
  });

  test('follows the program in front, and its directory', async (t) => {
    const { pty, cwd, type, front } = start(t);
    await front().toEqual({ pid: pty.pid, command: 'bash', args: ['--norc'], directory: cwd });
    type('(cd /; exec sleep 100)\n');
    await front().toMatchObject({ command: 'sleep', directory: '/' });
    type('\x03');
    await front().toEqual({ pid: pty.pid, command: 'bash', args: ['--norc'], directory: cwd });
  });

  test.for(['two words', 'café 日本', 'back\\slash\ttab'])('reads the directory %j', async (name, t) => {
    // The locale in which lsof escapes most.
    vi.stubEnv('LC_ALL', 'C');
    t.onTestFinished(() => void vi.unstubAllEnvs());
    const { cwd, front } = start(t, name);
    await front().toMatchObject({ directory: cwd });
  });

  test('names a login shell without its dash', async (t) => {
    const { type, front } = start(t);
    type('exec -a -zsh sleep 100\n');
    await front().toMatchObject({ command: 'zsh' });
  });

  test('lists processes as a tree, with start times that hold', async (t) => {
    const { pty, type } = start(t);
    needs(t, 'setsid');
    type("sleep 1.1; sh -c 'setsid sleep 100 & exec sleep 100'\n");
    const tree = async () => (await backEnd.table()).treeOf(pty.pid);
    await expect.poll(async () => (await tree()).map(({ name }) => name)).toEqual(['bash', 'sleep', 'sleep']);
    const [shell, job, detached] = await tree();
    expect(shell).toMatchObject({ parentPid: process.pid, uid: process.getuid(), terminal: expect.any(String) });
    expect(job).toMatchObject({ parentPid: pty.pid, groupId: job.pid, terminal: shell.terminal });
    expect(detached).toMatchObject({ parentPid: job.pid, groupId: detached.pid, terminal: undefined });
    expect(job.startTime - shell.startTime).toBeGreaterThanOrEqual(1000);

    // Its parent never collects it.
    process.kill(detached.pid);
    await expect.poll(tree).toEqual([shell, job]);
    expect((await backEnd.table()).find({ ...job, startTime: shell.startTime })).toBeUndefined();
  });

  test('tells how a process was started', async (t) => {
    const { pty, type } = start(t);
    type('echo | ONE=1 nohup sleep 100 >/dev/null &\n');
    const sleeper = async () => (await backEnd.table()).treeOf(pty.pid).find(({ name }) => name === 'sleep');
    await expect.poll(sleeper).toBeDefined();
    const { pid } = await sleeper();
    t.onTestFinished(() => void (isRunning(pid) && process.kill(pid)));
    expect(await backEnd.detailsOf(pid, ['ONE', 'TWO'])).toEqual({
      ...{ commandLine: 'sleep 100', executable: realpathSync(which('sleep')) },
      ...{ variables: { ONE: '1', TWO: undefined }, readsPipe: true, hangUp: 'ignored' },
    });
    expect(await backEnd.detailsOf(pty.pid, [])).toMatchObject({ readsPipe: false, hangUp: 'caught' });
  });

  test('knows nothing of a process that has ended', async (t) => {
    const { pty } = start(t);
    await pty.hangUp();
    expect(await backEnd.foregroundOf(pty.pid)).toBeUndefined();
    expect(await backEnd.detailsOf(pty.pid, [])).toBeUndefined();
  });
});

test("runProgram's children inherit no terminal", async (t) => {
  for (let n = 0; n < 12; n++) shell(t);
  const script = `for n in {0..${Math.max(...inheritable) + 20}}; do [ -t $n ] && echo $n; done; echo checked`;
  expect(await runProgram('bash', ['-c', script])).toEqual({ exitCode: 0, stdout: 'checked', stderr: '' });
});

test('runProgram reports a failure, a missing program and a timeout without throwing', async () => {
  expect(await runProgram('sh', ['-c', 'echo why >&2; exit 3'])).toEqual({ exitCode: 3, stdout: '', stderr: 'why' });
  expect((await runProgram('no-such-program', [])).exitCode).toBeUndefined();
  expect((await runProgram('sleep', ['100'], { timeout: 20 })).exitCode).toBeUndefined();
});

test.for([
  ['/proc', procTable],
  ['ps', psTable],
])("%s tells a process's ancestors, and its group below it", async ([, table], t) => {
  if (table === psTable) needs(t, 'ps');
  else if (process.platform !== 'linux') t.skip();
  const { pty, type } = shell(t);
  type("sh -c 'sleep 100; true'\n");
  const front = async () => groupUnder((await processes.foregroundOf(pty.pid))?.pid ?? 0, table);
  await expect.poll(async () => (await front()).map(({ argv }) => argv[0])).toEqual(['sh', 'sleep']);
  const [launcher, sleep] = await front();
  const lineage = await lineageOf(sleep.pid, table);
  expect(lineage.slice(0, 4).map(({ pid }) => pid)).toEqual([sleep.pid, launcher.pid, pty.pid, process.pid]);
  expect(await groupUnder(pty.pid, table)).toHaveLength(1);
});

test('through ps, an agent under a folder with a space in its name is recognised', async (t) => {
  needs(t, 'ps');
  const script = sandbox(t).write('Library/Application Support/fnm/bin/gemini', 'setInterval(() => {}, 1000)');
  const { pty, type } = shell(t);
  type(`'${process.execPath}' '${script}' --model pro\n`);
  const front = async () => (await groupUnder((await psBackEnd.foregroundOf(pty.pid))?.pid ?? 0, psTable))[0]?.argv;
  await expect.poll(front).toEqual([process.execPath, script, '--model', 'pro']);
  expect(recognize(new Manifests().bundled, await front()).agent).toBe('gemini-cli');
});
