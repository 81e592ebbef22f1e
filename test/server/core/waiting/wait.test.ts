import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer({ settings: { terminal: { scrollbackLines: 1000 } } });

/** A script that starts at `go`, by which time every wait asked for before has begun. */
async function gated(t, script: string, params = {}) {
  const { surface_id } = await api.script(t, `stty -echo; printf 'set\\n'; read x; ${script}`, params);
  await api.call('surface.wait', { surface_id, pattern: '^set$' });
  return {
    surface_id,
    wait: (more) => api.call('surface.wait', { surface_id, ...more }),
    fails: (code, more) => api.fails(code, 'surface.wait', { surface_id, ...more }),
    go: () => api.call('surface.send_text', { surface_id, text: '\n' }),
  };
}

test.for([
  ['scrolls out of history in a flood', 'seq 30000; echo port 8042; seq 60000'],
  ['is cleared at once, history and all', String.raw`printf 'port 8042\n\033[H\033[2J\033[3J'`],
  ['is wiped by a reset', String.raw`printf 'port 8042\033c'`],
  ['is overwritten', String.raw`printf 'port 8042\r\033[Kdone\n'`],
  ['flashes on the alternate screen', String.raw`printf '\033[?1049h\033[Hport 8042\033[?1049l'`],
  ['has colours and a title in it', String.raw`printf 'po\033[31mrt\033]0;t\007 8042\033[m  \n\033c'`],
  ['is drawn out of order', String.raw`printf '\033[5;6H8042\033[5;1Hport'`],
])('a pattern is seen in a line that %s', async ([, script], t) => {
  const { wait, go } = await gated(t, `${script}; cat`);
  const [result] = await Promise.all([wait({ pattern: '^port \\d{4}$' }), go()]);
  expect(result).toMatchObject({ condition: 'pattern', waited: true, match: 'port 8042' });
});

test('what is there already counts, within the last lines, and even with no time to wait', async (t) => {
  const { wait, fails, go } = await gated(t, "seq 500; printf 'Password: '; cat", { cols: 40, rows: 10 });
  await Promise.all([wait({ pattern: 'Password' }), go()]);
  expect(await wait({ pattern: '^7\\n8$', timeout: 0 })).toMatchObject({ waited: false, match: '7\n8' });
  for (const pattern of ['Password: ', 'word:$', '(?i)PASSWORD', '^499$'])
    expect(await wait({ pattern, lines: 3 })).toMatchObject({ waited: false });
  expect((await fails('timeout', { pattern: '^498$', lines: 3, timeout_ms: 20 })).data).toEqual({ timeout_ms: 20 });
});

test('a match may begin before the request, and span lines or wraps', async (t) => {
  const script = `printf 'begin\\nhal'; read x; printf 'f%060dy\\n' 0; seq 100; echo end; cat`;
  const { wait, go } = await gated(t, script, { cols: 40, rows: 10 });
  await Promise.all([wait({ pattern: 'hal' }), go()]);
  const results = await Promise.all([wait({ pattern: '^half0{60}y$' }), wait({ pattern: 'begin[^]*end' }), go()]);
  expect(results).toMatchObject([{ waited: true }, { waited: true }, {}]);
});

test('a new wait does not see what was erased before it', async (t) => {
  const { wait, fails, go } = await gated(t, String.raw`printf 'secret\r\033[K'; read x; echo next; cat`);
  const older = wait({ pattern: 'next' });
  await Promise.all([wait({ pattern: 'secret' }), go()]);
  await Promise.all([fails('timeout', { pattern: 'secret', timeout_ms: 300 }), go(), older]);
});

test("a program's last words are matched before its tab closes", async (t) => {
  const { wait, go } = await gated(t, 'echo bye; exit 3', { remain_on_exit: false });
  const [bye, never, exit] = await Promise.all([
    wait({ pattern: 'bye' }),
    wait({ pattern: 'no' }),
    wait({ exit: true }),
    go(),
  ]);
  expect([bye.match, bye.outcome]).toEqual(['bye', undefined]);
  expect(never).toMatchObject({ condition: 'pattern', outcome: 'closed' });
  expect([exit.condition, exit.waited, exit.exit_code, exit.outcome]).toEqual(['exit', true, 3, undefined]);
});

test('exit holds at once for a program that has ended; closing a tab ends a wait for it', async (t) => {
  const ended = await gated(t, 'exit 4');
  await Promise.all([ended.wait({ exit: true }), ended.go()]);
  expect(await ended.wait({ exit: true })).toMatchObject({ waited: false, exit_code: 4 });
  const { wait, surface_id } = await gated(t, '');
  const [result] = await Promise.all([wait({ exit: true }), api.call('surface.close', { surface_id, cascade: true })]);
  expect(result).toMatchObject({ surface_id, outcome: 'closed' });
});

test('a wait can be cancelled, and bad params are refused', async (t) => {
  const { surface_id, fails } = await gated(t, '');
  const abort = new AbortController();
  const waiting = (await api.box.connect()).call(
    'surface.wait',
    { surface_id, pattern: 'x' },
    { signal: abort.signal },
  );
  abort.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  for (const params of [{}, { exit: false }, { exit: true, pattern: 'x' }, { exit: true, timeout_ms: 3_600_001 }])
    await fails('invalid_params', params);
  expect((await fails('invalid_params', { pattern: '(' })).message).toContain('Unterminated group');
});

test('a runaway pattern fails alone, and 200 others see a flood meanwhile', async (t) => {
  const { wait, fails, go } = await gated(t, `echo ${'a'.repeat(60)}!; seq -f 'n%.0f.' 100000; cat`);
  const runaway = fails('timeout', { pattern: '(a+)+$' });
  const wanted = Array.from({ length: 200 }, (_, index) => `n${index * 499 + 1}.`);
  const others = wanted.map((line) => wait({ pattern: `^${line.replace('.', '\\.')}` }));
  await go();
  expect((await Promise.all(others)).map(({ match }) => match)).toEqual(wanted);
  expect((await runaway).message).toContain('takes too long');
});
