import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Pty } from '../../../../src/server/core/terminals/pty.ts';
import { isRunning, which } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

function run(t, script) {
  const seen = { output: '', code: undefined };
  const pty = new Pty({
    ...{ file: which('sh'), args: ['-c', script], env: { PATH: process.env.PATH }, cwd: '/', cols: 80, rows: 24 },
    onData: (bytes) => {
      seen.output += Buffer.from(bytes).toString('latin1');
    },
    onExit: (code) => {
      seen.code = code;
    },
  });
  t.onTestFinished(() => pty.hangUp());
  return { pty, seen, printed: (text) => expect.poll(() => seen.output, { interval: 2 }).toContain(text) };
}

test('the last output of a program that exits is never lost', async (t) => {
  const path = api.box.write('big', 'x'.repeat(100_000));
  for (let round = 0; round < 50; round++) {
    const { pty, seen } = run(t, `exec cat ${path}`);
    await pty.exited;
    expect([seen.output.length, seen.code]).toEqual([100_000, 0]);
  }
});

test('nor is it lost while reading is paused', async (t) => {
  const { pty, seen } = run(t, `exec cat ${api.box.write('small', 'x'.repeat(900))}`);
  pty.pause();
  await pty.exited;
  expect(seen.output).toHaveLength(900);
});

test('5 MB wait for a program that is not reading without a spin, and then all arrive', async (t) => {
  const { pty, printed } = run(t, 'stty raw -echo; echo ready; kill -STOP $$; head -c 5000000 | wc -c');
  await printed('ready');
  pty.write(Buffer.alloc(5_000_000, 'x'));
  await expect.poll(() => pty.isStalled).toBe(true);
  const before = performance.eventLoopUtilization();
  // A loop that spins is never idle.
  await expect.poll(() => performance.eventLoopUtilization(before).idle).toBeGreaterThan(100);
  process.kill(pty.pid, 'SIGCONT');
  await printed('5000000');
});

test('input queued for a program that ends never reaches the next terminal, and nor does a resize', async (t) => {
  for (let round = 0; round < 10; round++) {
    const first = run(t, 'stty raw -echo; echo ready; exec sleep 100');
    await first.printed('ready');
    first.pty.write(Buffer.alloc(1_000_000, 'x'));
    process.kill(first.pty.pid, 'SIGKILL');
    await first.pty.exited;
    const second = run(t, 'echo ready; read line; echo "got $line $(stty size)"');
    first.pty.write(Buffer.from('late\n'));
    first.pty.resize(11, 11, { width: 8, height: 16 });
    await second.printed('ready');
    second.pty.write(Buffer.from('mine\n'));
    await second.printed('got mine 24 80');
  }
});

test('backspace erases a whole UTF-8 character, and output keeps its exact bytes', async (t) => {
  const { pty, printed } = run(t, String.raw`read line; printf '[%s]\377' "$line"`);
  pty.write(Buffer.from('aé\x7f\n'));
  await printed('[a]\xff');
});

test('a program that closes its terminal runs to its end', async (t) => {
  const made = await api.script(t, 'exec </dev/null >/dev/null 2>&1; sleep 0.3; echo back >/dev/tty; exit 7');
  expect(await api.exitCode(made)).toBe(7);
  expect(await api.output(made)).toBe('back');
});

test('a death by signal is 128 plus its number', async (t) => {
  expect(await api.exitCode(await api.script(t, 'kill -9 $$'))).toBe(137);
});

test('a tab ends with its program, even if a background job holds the terminal', async (t) => {
  const made = await api.script(t, 'trap "" HUP; sleep 100 & echo $!');
  const pid = Number(await api.output(made));
  expect(isRunning(pid)).toBe(true);
  process.kill(pid, 'SIGKILL');
});

test('closing a tab hangs up first, and then kills a group that ignores it', async (t) => {
  const polite = await api.script(t, 'trap "echo bye >hung-up; exit" HUP; echo ready; while :; do sleep 0.1; done');
  const stubborn = await api.script(t, 'trap "" HUP; sleep 100 & echo ready $$ $!; wait');
  await api.box.waitForText(polite, 'ready');
  const pids = (await api.box.waitForText(stubborn, /ready \d+ \d+/)).match(/\d+/g).map(Number);
  for (const { window_id } of [polite, stubborn]) await api.call('window.close', { window_id });
  await expect.poll(() => readFileSync(join(api.box.home, 'hung-up'), 'utf8')).toBe('bye\n');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test('ctrl+c does not wait behind input that a program will never read', async (t) => {
  const made = await api.script(t, 'stty -icanon -echo; echo ready; exec sleep 100');
  const { surface_id } = made;
  await api.box.waitForText(made, 'ready');
  expect((await api.call('surface.send_text', { surface_id, text: 'x'.repeat(1_000_000) })).queued).toBe(true);
  const interrupted = async () => {
    await api.box.call('surface.send_key', { surface_id, key: 'ctrl+c' }).catch(() => {});
    return (await api.call('surface.health', { surface_id })).surfaces[0].exit_code;
  };
  await expect.poll(interrupted, { timeout: 5000 }).toBe(130);
});
