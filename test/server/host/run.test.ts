import { expect, test } from 'vitest';
import { runProgram } from '../../../src/server/host/run.ts';
import { isRunning } from '../../support/sandbox.ts';

const sh = (script, options = {}) => runProgram('/bin/sh', ['-c', script], options);

test('a program gets its directory and variables, and gives its output and status', async () => {
  expect(
    await sh('echo $PWD $A $HOME; echo no >&2; exit 3', { cwd: '/usr', env: { A: 'a' }, extendEnv: false }),
  ).toEqual({
    exitCode: 3,
    stdout: '/usr a',
    stderr: 'no',
  });
  expect(await runProgram('/no/such/program', [])).toMatchObject({ exitCode: undefined });
  expect(await runProgram('echo', ['a\0'])).toMatchObject({ exitCode: undefined });
});

test('a timeout and a cancel end it', async () => {
  expect(await sh('exec sleep 500', { timeout: 50 })).toMatchObject({ exitCode: undefined });
  const options = { timeout: 500_000, cancelSignal: AbortSignal.timeout(50) };
  expect(await sh('exec sleep 500', options)).toMatchObject({ exitCode: undefined });
});

test('what it leaves in the background is neither waited for nor ended', async (t) => {
  const { exitCode, stdout } = await sh('sleep 500 & echo $!', { timeout: 500_000 });
  expect(stdout).toMatch(/^[1-9]\d+$/);
  t.onTestFinished(() => void process.kill(Number(stdout)));
  expect([exitCode, isRunning(Number(stdout))]).toEqual([0, true]);
});

test('if the runner dies, its work fails and the next call starts another', async () => {
  const pid = async () => (await sh('echo $PPID')).stdout;
  const first = await pid();
  expect(await sh('kill -9 $PPID')).toMatchObject({ exitCode: undefined });
  expect(await pid()).toMatch(new RegExp(`^(?!${first}$)\\d+$`));
});
