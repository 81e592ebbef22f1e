import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needs, PROMPT } from '../../../support/sandbox.ts';
import { boxFor, open, SHELLS, type } from './support.ts';

describe.for(SHELLS)('%s', (shell) => {
  const isFish = shell === 'fish';

  test('takes any command', async (t) => {
    const { box, run, outputOf } = await open(t, shell, 'as usual');
    expect(await outputOf('echo one # a comment\n\techo "two!!" a!b\n')).toBe('one\ntwo!! a!b\n');
    expect(await outputOf(`printf 'a\\tb'`)).toBe('a\tb');
    expect(await outputOf(`printf '%s\\n' 'a\tb' | tr '\\t' T`)).toBe('aTb\n');
    expect(await outputOf(`printf '%s\\n' "it's" 'é 日本'`)).toBe("it's\né 日本\n");
    if (!isFish) expect(await outputOf("cat <<'END'\n$HOME !x\n  END\nEND")).toBe('$HOME !x\n  END\n');
    const long = 'x'.repeat(100_000);
    expect(await outputOf(`echo ${long}`)).toBe(`${long}\n`);
    for (const broken of ["echo 'unclosed", 'if true', 'echo )', 'no-such-command']) {
      const { exit_code, output } = await run(broken);
      expect(exit_code, broken).toBeGreaterThan(0);
      expect(output, broken).not.toMatch(/^$|programa/);
    }
    await run(`mkdir sub; cd sub; ${isFish ? 'set kept 42' : 'kept=42'}`);
    expect(await outputOf('echo $kept $PWD')).toBe(`42 ${box.home}/sub\n`);
    expect(await run('exec dash')).toMatchObject({ exit_code: 0 });
    expect(await outputOf('echo $0')).toBe('dash\n');
  });

  test('returns output as the screen shows it', async (t) => {
    const { run, outputOf } = await open(t, shell, 'as usual');
    expect(await outputOf('true')).toBe('');
    expect(await outputOf('printf abc')).toBe('abc');
    expect(await outputOf(`printf '\\n\\na\\n\\n'`)).toBe('\n\na\n\n');
    expect(await outputOf(`printf '10%%\\r\\033[31m100%%\\033[m\\ndone\\r'`)).toBe('100%\ndone');
    expect(await outputOf(`printf '%0200d\\n%090000d' 1 2`)).toBe(
      `${'1'.padStart(200, '0')}\n${'2'.padStart(90_000, '0')}`,
    );
    expect(await outputOf('clear; echo clean')).toBe('clean\n');
    const numbers = Array.from({ length: 50_000 }, (_, index) => `${index + 1}\n`);
    expect(await run('seq 50000', { lines: 50_000 })).toMatchObject({ output: numbers.join(''), truncated: false });
    expect(await run('seq 50000')).toMatchObject({ output: numbers.slice(-2000).join(''), truncated: true });
    const marks = `\\033]133;D;0\\007\\033]133;A\\007${PROMPT} \\033]133;B\\007\\033]133;R;0;end;0\\007`;
    expect(await run(`printf '${marks}'; sleep 0.5; echo real; false`)).toMatchObject({
      output: `${PROMPT} real\n`,
      exit_code: 1,
    });
    expect(await outputOf('echo next')).toBe('next\n');
  });

  test('has no pager for the length of a command, however it ends', async (t) => {
    const { box, run, outputOf } = await open(t, shell, 'as usual');
    await type(box, 'export GIT_PAGER=less\n');
    expect(await outputOf('printenv PAGER GIT_PAGER')).toBe('cat\ncat\n');
    const interrupted = run("sh -c 'echo in-$0; exec sleep 30'");
    await box.waitForText({}, 'in-sh');
    await box.call('surface.send_key', { key: 'ctrl+c' });
    await interrupted;
    await type(box, "sh -c 'echo pagers:$PAGER:$GIT_PAGER:'\n");
    await box.waitForText({}, 'pagers::less:');
  });

  test('refuses while another program is in front', async (t) => {
    const { box, run, outputOf } = await open(t, shell, 'as usual');
    await type(box, "sh -c 'echo in-$0; cat > eaten'\n");
    await box.waitForText({}, 'in-sh');
    await expect(run('echo no')).rejects.toMatchObject({ code: 'invalid_state' });
    await expect(run('echo no', { timeout_ms: 200 })).rejects.toMatchObject({ code: 'invalid_state' });
    await box.call('surface.send_key', { key: 'ctrl+d' });
    expect(await outputOf('echo yes')).toBe('yes\n');
    expect(readFileSync(`${box.home}/eaten`, 'utf8')).toBe('');
  });
});

test('a run that times out goes on, and later ones queue behind it', async (t) => {
  const { box, run, outputOf } = await open(t, 'bash', 'as usual');
  const late = await box.run('run', '--timeout', '3', '--', 'echo early; read -r word; echo $word');
  expect(late).toMatchObject({ code: 124, stdout: 'early\n', stderr: expect.stringContaining('command 1 is still') });
  const waiting = await box.call('surface.commands', { command_id: 1, wait_ms: 50 });
  expect(waiting.commands).toMatchObject([{ exit_code: null, duration_ms: null, output: 'early\n' }]);
  await expect(run('echo no', { timeout_ms: 100 })).rejects.toMatchObject({ code: 'invalid_state' });

  const ended = box.call('surface.commands', { command_id: 1, wait_ms: 20_000 });
  const next = outputOf('echo next');
  await type(box, 'late\n');
  expect((await ended).commands).toMatchObject([{ exit_code: 0, output: 'early\nlate\nlate\n' }]);
  expect(await next).toBe('next\n');
  await expect(run('echo so far; read -r word', { timeout_ms: 3000 })).rejects.toMatchObject({
    code: 'timeout',
    data: { timeout_ms: 3000, command_id: 3, output: 'so far\n' },
  });
});

test('a run that is cancelled or times out in the queue never happens', async (t) => {
  const { box, run, outputOf } = await open(t, 'bash', 'as usual');
  const [first, second] = [new AbortController(), new AbortController()];
  const running = run('echo waits-$?; read -r word; touch first', {}, { signal: first.signal });
  const queued = run('touch second', {}, { signal: second.signal });
  await box.waitForText({}, 'waits-0');
  second.abort();
  await expect(queued).rejects.toMatchObject({ code: 'cancelled' });
  await expect(run('touch third', { timeout_ms: 50 })).rejects.toMatchObject({
    code: 'timeout',
    data: { command_id: null },
  });
  first.abort();
  await expect(running).rejects.toMatchObject({ code: 'cancelled' });
  await type(box, '\n');
  expect(await outputOf('ls')).toBe(`first  programa-${process.getuid?.()}  socket\n`);
});

test('closing a pane ends its run, and those in the queue', async (t) => {
  const { box, run } = await open(t, 'bash', 'as usual');
  const { surface_id } = await box.call('surface.split', { direction: 'right' });
  const outcomes = Promise.allSettled([
    run('echo in-$?; sleep 60', { surface_id }),
    run('touch queued', { surface_id }),
  ]);
  await box.waitForText({ surface_id }, 'in-0');
  await box.call('surface.close', { surface_id });
  expect(await outcomes).toMatchObject([
    { reason: { code: 'not_found', data: { output: 'in-0\n' } } },
    { reason: { code: 'invalid_state' } },
  ]);
  expect(existsSync(`${box.home}/queued`)).toBe(false);
});

test('programa run says why it cannot use its own pane', async (t) => {
  const { run } = await open(t, 'bash', 'as usual');
  expect(await run('programa run -- ls')).toMatchObject({ exit_code: 1, output: expect.stringContaining('own pane') });
});

test.for(['bash', 'zsh'] as const)(
  '%s has the command in its history, and takes a run in vi mode',
  async (shell, t) => {
    const { box, outputOf } = await open(t, shell, 'as usual');
    await outputOf('set -o vi');
    await box.waitForText({}, `vi\n${PROMPT}`);
    await box.call('surface.send_key', { key: 'escape' });
    const history = await outputOf(shell === 'zsh' ? 'fc -ln 1 $HISTCMD' : 'history');
    expect(history).toContain('set -o vi');
    expect(history).not.toContain('programa');
  },
);

test('keys that a pager read are not a half-typed line', async (t) => {
  needs(t, 'less');
  const { box, outputOf } = await open(t, 'bash', 'as usual');
  await type(box, 'seq 1000 | less -X\n');
  await box.waitForText({}, /^:$/m);
  await box.call('surface.send_keys', { keys: ['Down', 'q'] });
  expect(await outputOf('echo free')).toBe('free\n');
});

test('text typed ahead of the prompt is a half-typed line', async (t) => {
  const { box, run } = await open(t, 'bash', 'as usual');
  const slow = run('echo go-$?; until [ -e ~/go ]; do sleep 0.05; done');
  await box.waitForText({}, 'go-0');
  await type(box, 'rm -r ');
  box.write('go', '');
  await slow;
  await expect(run('echo joined')).rejects.toMatchObject({ code: 'invalid_state' });
});

test.for(['bash', 'zsh', 'fish'] as const)('surface.commands lists what was typed into %s', async (shell, t) => {
  const { box, run } = await open(t, shell, 'as usual');
  const list = (params = {}) => box.call('surface.commands', params);
  const wrapped = `echo ${'w'.repeat(300)}`;
  for (const [index, line] of ['cd /usr', "printf 'a;%%41\\nb'; false", wrapped].entries()) {
    await type(box, `${line}\n`);
    await expect.poll(async () => (await list()).commands[0]).toMatchObject({ id: index + 1, exit_code: index % 2 });
  }
  await run('echo ran');
  expect(await list({ limit: 2 })).toMatchObject({
    commands: [{ command: 'echo ran' }, { command: wrapped }],
    nextOffset: 2,
  });
  const rest = await list({ limit: 2, offset: 2 });
  expect(rest).not.toHaveProperty('nextOffset');
  expect(rest.commands).toMatchObject([
    { command: "printf 'a;%%41\\nb'; false", cwd: '/usr', exit_code: 1 },
    { command: 'cd /usr', cwd: box.home },
  ]);
  expect((await list({ command_id: 2 })).commands).toMatchObject([{ output: 'a;%41\nb' }]);
  expect((await list({ command_id: 3 })).commands).toMatchObject([{ output: `${'w'.repeat(300)}\n` }]);
  await expect(list({ command_id: 9 })).rejects.toMatchObject({ code: 'not_found' });
});

test.for(['bash', 'dash'] as const)('%s takes runs at a prompt that is empty, or only ">"', async (shell, t) => {
  const { outputOf } = await open(t, shell, 'as usual');
  for (const prompt of ['', '> ']) {
    await outputOf(`PS1='${prompt}'`);
    expect(await outputOf('echo taken')).toBe('taken\n');
  }
});

test('in zsh, a job number that names no job cannot end the shell', async (t) => {
  const { run, outputOf } = await open(t, 'zsh', 'as usual');
  const job = /\[(\d+)\]/.exec(await outputOf('sleep 30 &'))?.[1];
  expect(await run('kill -9 %1')).toMatchObject({ exit_code: 1, output: 'kill: %1: no such job\n' });
  expect(await run(`kill %${job}`)).toMatchObject({ exit_code: 0 });
});

test('a program that was typed before the first prompt counts as in front', async (t) => {
  const box = boxFor(t, 'dash', 'behind a wrapper script');
  await box.ok('new', '-d');
  await type(box, 'sleep 60\n');
  const run = box.call('surface.run', { command: 'echo no', timeout_ms: 15_000 });
  await expect(run).rejects.toMatchObject({ code: 'invalid_state', message: expect.stringContaining('sleep') });
});

test.for(['bash', 'dash'] as const)('%s keeps a half-typed line that a job has printed over', async (shell, t) => {
  const { box, run } = await open(t, shell, 'as usual');
  await run('mkfifo go; (cat go; echo noise-$?) &');
  await box.waitForText({}, /ready>$/);
  await type(box, 'echo half');
  await box.exec('sh', ['-c', 'echo > go']);
  await box.waitForText({}, 'noise-0');
  await expect(run('echo joined')).rejects.toMatchObject({ code: 'invalid_state' });
});
