import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PROMPT } from '../../../support/sandbox.ts';
import { boxFor, firstSurface, open, SHELLS, type, type Way } from './support.ts';

const WAYS: Way[] = ['as usual', 'with the setting off', 'behind a wrapper script', 'nested'];
const EVERY_WAY = SHELLS.flatMap((shell) => WAYS.map((way) => ({ shell, way }))).filter(
  ({ shell, way }) => shell !== 'dash' || way !== 'with the setting off',
);

describe.for(EVERY_WAY)('$shell $way', ({ shell, way }) => {
  test('gives each run its own output and status, and shows only the commands', async (t) => {
    const { box, run } = await open(t, shell, way);
    expect(await box.run('run', '--', 'sleep 1; echo DONE; false')).toEqual({ code: 1, stdout: 'DONE\n', stderr: '' });
    const commands = [1, 2, 3, 4].map((n) => `echo out-${n}; sh -c 'exit ${n}'`);
    const results = await Promise.all(commands.map((command) => run(command)));
    expect(results).toMatchObject([1, 2, 3, 4].map((n) => ({ output: `out-${n}\n`, exit_code: n, truncated: false })));
    const screen = await box.waitForText({}, `out-4\n${PROMPT}`);
    expect(screen).toContain(commands.map((command, n) => `${PROMPT} ${command}\nout-${n + 1}\n`).join(''));
    expect(screen).not.toContain('programa');
    expect(readdirSync(`${box.home}/programa-${process.getuid?.()}`)).toEqual([]);
  });

  test('ends a run at Ctrl-C or exit, and leaves a half-typed line alone', async (t) => {
    const { box, run, outputOf } = await open(t, shell, way);
    const loop = shell === 'fish' ? 'while true; sleep 5; end' : 'while true; do sleep 5; done';
    const interrupted = run(`echo started-$HOME; ${loop}; echo after`);
    await box.waitForText({}, 'started-/');
    await expect.poll(async () => (await firstSurface(box)).title).toMatch(/sleep|echo/);
    await box.call('surface.send_key', { key: 'ctrl+c' });
    expect(await interrupted).toMatchObject({ exit_code: 130, output: expect.not.stringContaining('after') });
    expect(await outputOf('echo next')).toBe('next\n');

    await box.waitForText({}, `next\n${PROMPT}`);
    await type(box, 'echo half');
    await expect(run('echo joined')).rejects.toMatchObject({
      code: 'invalid_state',
      message: expect.stringContaining('half typed'),
    });
    await type(box, "-way'\n");
    await box.waitForText({}, "-way'");
    await expect(run('echo joined')).rejects.toMatchObject({ code: 'invalid_state' });
    await type(box, "'\n");
    await box.waitForText({}, /^half-way$/m);
    await type(box, 'oops\x7f\x7f\x7f\x7f');
    expect(await outputOf('echo clear')).toBe('clear\n');

    expect(await run('exit 3')).toMatchObject({ exit_code: 3 });
  });

  if (way === 'nested' || way === 'with the setting off') return;
  test('runs once in a shell that is still starting', async (t) => {
    const box = boxFor(t, shell, way, 'echo loading; sleep 3');
    await box.ok('new', '-d');
    expect(await box.ok('run', '--', 'echo once >> count; cat count')).toBe('once\n');
    expect(await box.ok('run', '--', 'cat count')).toBe('once\n');
  });
});
