import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MAX_FAILURES } from '../../src/server/core/takeover/standby-script.ts';
import { isAlive } from '../../src/server/host/processes.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';
import { StandIn, status } from '../support/stand-in.ts';
import {
  allText,
  capabilities,
  crash,
  echo,
  ended,
  install,
  notices,
  outline,
  replaced,
  saved,
  seeded,
  shellPid,
  someWork,
  stateFolder,
} from './support.ts';

const ROUNDS = 100;

test('through 100 kills at random moments, every acknowledged shell lives on', { timeout: 300_000 }, async (t) => {
  needs(t, 'vim');
  const box = sandbox(t, { shell: '/bin/sh', env: { PS1: `${PROMPT} ` } });
  await box.start();
  const random = seeded(8);
  const clock = `let n = 0; setInterval(() => console.log('tick', ++n), 20)`;
  const printer = await box.call('workspace.create', { argv: [process.execPath, '-e', clock] });
  const editor = await box.call('workspace.create', { argv: ['vim', '-u', 'NONE', '-N', 'file.txt'], cwd: box.home });
  await box.waitForText(editor, 'file.txt');
  await saved(box, 'file.txt');

  /** By surface id. A shell whose close got no answer may or may not be there. */
  const shells = new Map<string, number | undefined>();
  const open = async (client) => shells.set((await client.call('workspace.create', {})).surface_id, undefined);
  async function openAndClose(client) {
    for (;;) {
      await delay(random() * 30);
      while (shells.size >= 5) {
        const closing = [...shells.keys()][1 + Math.floor(random() * 3)];
        shells.delete(closing);
        await client.call('surface.close', { surface_id: closing, cascade: true });
      }
      await open(client);
    }
  }
  for (let round = 0; round < ROUNDS; round++) {
    // A caller that has had no answer yet may be kept waiting for the next server, and would never see the kill.
    const client = await box.connect();
    const { server_pid } = await client.call('system.capabilities', {});
    // However slow the machine, each round has a shell that was acknowledged just before the kill.
    await open(client);
    const busy = openAndClose(client).catch((error) => expect(error.code).toBe('transport_error'));
    await delay(random() * (round % 20 === 0 ? 3000 : 120));
    process.kill(server_pid, 'SIGKILL');
    await busy;
    await replaced(box, server_pid);
    for (const [id, pid] of shells) {
      if (pid) expect(await echo(box, id, '$$-$mine'), `round ${round}`).toBe(`${pid}-${id.slice(0, 8)}`);
      else shells.set(id, Number(await echo(box, id, `$$. && mine=${id.slice(0, 8)} #`).then(Number.parseFloat)));
    }
  }
  const ticks = (await allText(box, printer.surface_id)).match(/(?<=^tick )\d+$/gm).map(Number);
  const missing = ticks.map((tick, index) => tick - (ticks[index - 1] ?? 0) - 1);
  expect(Math.min(...missing), 'no line is repeated').toBe(0);
  expect(missing.filter(Boolean).length, 'few kills come during a read').toBeLessThanOrEqual(ROUNDS / 10);

  await box.call('surface.send_keys', {
    surface_id: editor.surface_id,
    keys: ['i', 'ac', 'Left', 'b', 'Escape', ':w', 'Enter'],
  });
  await box.waitForText(editor, /^abc\n~[\s\S]*written/);
  expect(readFileSync(join(box.home, 'file.txt'), 'utf8')).toBe('abc\n');
});

test('the layout, screens, history, modes, buffers and commands outlast a crash', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const [surface_id, moded] = work.ids;
  await box.call('buffer.set', { name: 'kept', text: 'ünïcode' });
  await box.call('surface.send_text', {
    surface_id: moded,
    text: `printf '\\e[?1049h\\e[?1h\\e[31m漢字 %s' red; cat -v\n`,
  });
  await saved(box, 'ünïcode');
  await saved(box, '"command":"echo answer', new RegExp(`^${surface_id}\\.journal$`));
  await box.waitForText({ surface_id: moded }, '漢字 red');
  await saved(box, '"command":"printf');
  const before = await allText(box, surface_id);
  const commands = await box.call('surface.commands', { surface_id });
  await crash(box);

  expect(await outline(box)).toEqual(work.outline);
  expect(await allText(box, surface_id)).toBe(before);
  expect(await box.call('surface.commands', { surface_id })).toEqual(commands);
  expect(await box.ok('buffer', 'get', '--name', 'kept')).toContain('ünïcode');
  expect(await box.call('surface.run', { surface_id, command: 'echo $$; false' })).toMatchObject({
    output: `${work.shells[0]}\n`,
    exit_code: 1,
  });
  await box.call('surface.send_keys', { surface_id: moded, keys: ['Up'] });
  await box.waitForText({ surface_id: moded }, /^\s*漢字 red\^\[OA/);
  expect(await notices(box)).toEqual([expect.stringContaining('The server crashed')]);
  expect((await box.call('surface.create', {})).surface_ref).toBe('surface:6');
});

test('an attached client comes back by itself, and says what happened', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  host.type('n=$((6 * 7)); echo set-$n\r');
  await host.waitForText('set-42');
  await crash(box);
  host.type('echo kept-$n\r');
  await host.waitForText('kept-42');
  await host.waitForText(/ programa .*\n.*The server crashed/);
});

test('an agent that needs you still does, and is seen to end', async (t) => {
  const box = sandbox(t);
  await box.start();
  const agent = new StandIn(box);
  await box.call('surface.send_text', { text: `${agent.command}\n` });
  await agent.print(status('state=blocked:app=claude-code'));
  const stateNow = async () => (await box.call('surface.list', {})).surfaces[0].agent_state;
  await expect.poll(stateNow).toBe('blocked');
  await saved(box, '"detected":{', /^state\.json$/);
  await crash(box);
  expect(await stateNow()).toBe('blocked');
  agent.kill();
  await expect.poll(stateNow).toBeNull();
});

test('an adopted program is seen to end, also while a job holds its terminal, and a closed one is hung up', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  const kept = await box.call('workspace.create', { argv: ['sh', '-c', 'read line'], remain_on_exit: true });
  const job = Number(await echo(box, ids[1], '$(nohup sleep 600 >/dev/null 2>&1 </dev/tty & echo $!)'));
  box.onCleanup(() => isAlive(job) && process.kill(job));
  await crash(box);
  process.kill(shells[1], 'SIGKILL');
  await expect.poll(async () => JSON.stringify(await outline(box))).not.toContain(ids[1]);
  await box.call('surface.send_text', { surface_id: kept.surface_id, text: '\n' });
  expect(await box.call('surface.wait', { surface_id: kept.surface_id, exit: true })).toMatchObject({
    exit_code: null,
  });
  await box.call('surface.close', { surface_id: ids[2], cascade: true });
  await ended(shells[2]);
});

test('kill-server ends the programs, the server and its standby, also after a crash', async (t) => {
  const box = sandbox(t);
  const { shells } = await someWork(box);
  const first = await capabilities(box);
  await crash(box);
  const second = await capabilities(box);
  await box.ok('kill-server');
  await ended(...shells, first.standby_pid, second.server_pid, second.standby_pid);
  expect(readdirSync(box.home).filter((name) => name.startsWith('socket'))).toEqual([]);
});

test('a standby that is killed is replaced, and a socket that is made anew is handed on', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  for (const harm of [(pid) => process.kill(pid, 'SIGKILL'), () => rmSync(box.socketPath)]) {
    const { standby_pid } = await capabilities(box);
    harm(standby_pid);
    await expect.poll(async () => [null, standby_pid].includes((await capabilities(box)).standby_pid)).toBe(false);
    await crash(box);
    expect(await shellPid(box, ids[0])).toBe(shells[0]);
  }
});

test('with no usable state, the programs get new workspaces, and the files are kept', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  const { server_pid } = await capabilities(box);
  await saved(box, ids[3], /^backup\.json$/);
  process.kill(server_pid, 'SIGSTOP');
  const folder = stateFolder(box);
  for (const name of ['state.json', 'backup.json']) writeFileSync(join(folder, name), '{"version":1,');
  process.kill(server_pid, 'SIGKILL');
  await replaced(box, server_pid);
  for (const [index, id] of ids.entries()) expect(await shellPid(box, id)).toBe(shells[index]);
  expect(await allText(box, ids[0])).toContain('line-1\n');
  expect(readdirSync(folder).filter((name) => name.includes('.unreadable-'))).toHaveLength(2);
  expect((await notices(box)).join()).toContain('is cut short or damaged');
});

test('an uncaught error leads to one restart, and no loop', async (t) => {
  const box = sandbox(t);
  const thrower = box.write('throw.cjs', `process.on('SIGUSR2', () => { throw new Error('on purpose'); });`);
  box.env.NODE_OPTIONS = `--require ${thrower}`;
  const { ids, shells } = await someWork(box);
  const first = await capabilities(box);
  process.kill(first.server_pid, 'SIGUSR2');
  await replaced(box, first.server_pid);
  await ended(first.server_pid, first.standby_pid);
  expect(await notices(box)).toEqual([expect.stringContaining('The server met an error')]);

  const second = await capabilities(box);
  process.kill(second.server_pid, 'SIGUSR2');
  const logs = join(box.home, '.programa/logs');
  await expect.poll(() => readFileSync(join(logs, readdirSync(logs)[0]), 'utf8').match(/on purpose/g)).toHaveLength(2);
  expect(await shellPid(box, ids[0])).toBe(shells[0]);
  expect((await capabilities(box)).server_pid).toBe(second.server_pid);
});

test.for(['restart-server', 'kill-server'])(
  'a crash loop ends with the programs held, until %s',
  async (command, t) => {
    const box = sandbox(t);
    const broken = install(box);
    await box.exec(join(broken, 'bin/programa'), ['new', '-d']);
    const { surface_id } = await box.call('surface.current', {});
    const shell = await shellPid(box, surface_id);
    const tries = join(box.home, 'tries');
    writeFileSync(
      join(broken, 'dist/server.cjs'),
      `require('fs').appendFileSync('${tries}', 'x'); throw new Error('broken');`,
    );
    const { server_pid, standby_pid } = await capabilities(box);
    process.kill(server_pid, 'SIGKILL');

    await expect.poll(async () => (await box.run('ls')).stderr).toContain('your programs are held');
    expect(readFileSync(tries, 'utf8')).toBe('xxxxx');
    expect(isAlive(shell)).toBe(true);
    expect((await box.run('doctor')).stdout).toContain('your programs are held');
    await box.ok(command);
    if (command === 'kill-server') await ended(shell);
    else expect(await shellPid(box, surface_id)).toBe(shell);
    await ended(standby_pid);
    expect(existsSync(`${box.socketPath}.wake`)).toBe(false);
  },
);

test('new panes get the same environment after a crash', async (t) => {
  const box = sandbox(t, { env: { log: 'mine', 'a.b': 'dotted', 'BASH_FUNC_greet%%': '() { echo hello; }' } });
  await box.start();
  await crash(box);
  const { surface_id } = await box.call('workspace.create', {});
  expect(await echo(box, surface_id, '$log,$(printenv a.b),$(greet),$(env | grep -c _KEPT_)')).toBe(
    'mine,dotted,hello,0',
  );
});

test('servers that answer a ping are no crash loop', async (t) => {
  const box = sandbox(t);
  await box.start();
  for (let round = 0; round <= MAX_FAILURES; round++) {
    await crash(box);
    expect(await box.call('system.ping', {})).toEqual({ pong: true });
  }
});

test('servers that last a while are no crash loop', async (t) => {
  const box = sandbox(t);
  const clock = `const later = setTimeout; setTimeout = (call, ms, ...rest) => later(call, ms === 10000 ? 0 : ms, ...rest);`;
  box.env.NODE_OPTIONS = `--require ${box.write('fast-clock.cjs', clock)}`;
  await box.start();
  const { surface_id } = await box.call('surface.current', {});
  const shell = await shellPid(box, surface_id);
  for (let round = 0; round <= MAX_FAILURES + 1; round++) await crash(box);
  expect(await shellPid(box, surface_id)).toBe(shell);
});

test('with terminal.saveScrollback off, no text is on disk, and a program redraws after a crash', async (t) => {
  needs(t, 'vim');
  const box = sandbox(t, { settings: { terminal: { saveScrollback: false } } });
  await box.start();
  box.write('file.txt', 'confidential\n');
  await box.call('buffer.set', { text: 'confidential' });
  await box.call('surface.send_text', { text: 'yes confidential | head -n 200; vim -u NONE -N file.txt\n' });
  await box.waitForText({}, /^confidential\n~/);
  await saved(box, '"applicationCursorKeys":true');
  const folder = stateFolder(box);
  const holdsText = () =>
    readdirSync(folder).filter((name) => readFileSync(join(folder, name), 'utf8').includes('confidential'));
  expect(holdsText()).toEqual([]);
  await crash(box);
  await box.waitForText({}, /^confidential\n~/);

  await box.ok('restart-server');
  await box.waitForText({}, /^confidential\n~/);
  await expect.poll(holdsText).toEqual([]);
});
