import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { started } from './support.ts';

async function batch(box, input: string, ...flags: string[]) {
  const { code, stdout } = await box.exec('programa', [...flags, 'batch'], { input });
  return { code, results: stdout.trimEnd().split('\n').map(JSON.parse) };
}

test('each line gets its result, in order, and its words are not expanded', async (t) => {
  const { box } = await started(t);
  const keys = Array.from({ length: 200 }, (_, n) => `send-keys -l ${n % 10}`);
  const lines = ['\ufeff# a comment', '', "rename-workspace '$HOME `id` *'", '--json list-workspaces', 'ls'];
  const { code, results } = await batch(box, [...lines, 'send-keys "echo x"', ...keys, 'send-keys Enter'].join('\r\n'));
  expect(code).toBe(0);
  expect(results.map(({ line }) => line)).toEqual(Array.from({ length: 205 }, (_, n) => n + 3));
  expect(JSON.parse(results[1].stdout).workspaces).toMatchObject([{ title: '$HOME `id` *' }]);
  expect(results[2]).toEqual({ line: 5, ok: true, exit_code: 0, stdout: 'work: 1 workspace\n' });
  const screen = async () => (await box.call('surface.read_text', {})).text.replaceAll('\n', '');
  await expect.poll(async () => (await screen()).split(`x${'0123456789'.repeat(20)}`).length).toBeGreaterThan(2);
});

test('a line that fails names its cause, and the others still run', async (t) => {
  const { box } = await started(t);
  const faults = {
    'read-screen --surface surface:99': ['not_found', 'surface:99'],
    "send 'open": ['usage', 'quote'],
    nonsense: ['usage', 'nonsense'],
    paste: ['usage', 'standard input'],
    attach: ['failed', 'not a terminal'],
    'tmux ls': ['usage', 'cannot run in a batch'],
    batch: ['usage', 'cannot run in a batch'],
    '-L other ls': ['usage', 'another server'],
  };
  const { code, results } = await batch(box, [...Object.keys(faults), 'search no-such-text', 'ping'].join('\n'));
  const errors = Object.values(faults).map(([code, words]) => ({ code, message: expect.stringContaining(words) }));
  expect(results).toMatchObject([...errors.map((error) => ({ ok: false, error })), { exit_code: 1 }, { ok: true }]);
  expect(code).toBe(1);
});

test('keys that are sent ahead keep their order, their failures, and up with the layout', async (t) => {
  const { box } = await started(t);
  const lines = [
    ...['send-keys -t work a', 'send-keys --surface surface:99 b', 'send-keys --window work c', 'send-keys -t work d'],
    ...['new -d -s other', 'send-keys -t other e', 'send-keys -t work f'],
  ];
  const { code, results } = await batch(box, lines.join('\n'));
  expect(results.map(({ line, error }) => error?.code ?? line)).toEqual([1, 'not_found', 3, 4, 5, 6, 7]);
  expect(code).toBe(1);
  await box.waitForText({ window_id: 'work' }, '> acdf');
  await box.waitForText({ window_id: 'other' }, '> e');
});

test('a script can read each result before it writes the next command', async (t) => {
  const { box } = await started(t);
  const child = spawn('programa', ['--json', 'batch'], { env: box.env });
  t.onTestFinished(() => void child.kill());
  const results = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (line: string) => {
    child.stdin.write(`${line}\n`);
    return JSON.parse(JSON.parse((await results.next()).value).stdout);
  };
  const { surface_ref } = await ask('new-split right');
  expect(await ask(`send --surface ${surface_ref} x`)).toMatchObject({ surface_ref });
});
