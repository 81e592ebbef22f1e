import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELEASE } from '../../src/protocol/release.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';
import { allText, capabilities, ended, install, notices, outline, replaced, shellPid, someWork } from './support.ts';

/** Prints in pieces that end anywhere: in a colour, in a character. It stops at a line of input. */
const COUNTER = `
  const { writeSync } = require('fs');
  let n = 0, pending = Buffer.alloc(0);
  const timer = setInterval(() => {
    while (pending.length < 100) pending = Buffer.concat([pending, Buffer.from('\\x1b[3' + (n % 8) + 'm漢 ' + ++n + '\\x1b[m\\n')]);
    pending = pending.subarray(writeSync(1, pending.subarray(0, 97)));
  }, 4);
  process.stdin.once('data', () => { clearInterval(timer); writeSync(1, pending); writeSync(1, 'total ' + n + '\\n'); });`;

test('numbered lines pass through 20 restarts with no gap and no repeat', { timeout: 240_000 }, async (t) => {
  const box = sandbox(t, { settings: { terminal: { scrollbackLines: 1_000_000 } } });
  await box.start();
  const argv = ['sh', '-c', 'stty -echo; exec "$@"', 'sh', process.execPath, '-e', COUNTER];
  const { surface_id } = await box.call('workspace.create', { argv });
  await box.waitForText({ surface_id }, '漢');
  const pids = [];
  for (let round = 0; round < 20; round++) {
    const { server_pid, standby_pid } = await capabilities(box);
    pids.push(server_pid, standby_pid);
    expect(await box.ok('restart-server')).toMatch(new RegExp(`^OK restarted release=${RELEASE} server_pid=\\d+\n$`));
  }
  await box.call('surface.send_text', { surface_id, text: '\n' });
  const total = Number(/total (\d+)/.exec(await box.waitForText({ surface_id }, /total \d+/))[1]);
  const lines = Array.from({ length: total }, (_, index) => `漢 ${index + 1}`);
  expect((await allText(box, surface_id)).trimEnd().split('\n')).toEqual([...lines, `total ${total}`]);
  expect(new Set(pids).size).toBe(40);
  await ended(...pids);
  expect(await notices(box)).toEqual([]);
});

test('keys, scripts and unread input lose nothing in a restart', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const typedFile = join(box.home, 'typed');
  host.type(`stty raw -echo; echo list''ening; cat > ${typedFile}\r`);
  await host.waitForText('listening');
  const script = 'stty raw -echo; echo ready; until [ -e go ]; do sleep 0.05; done; head -c 300000 > pasted';
  const late = await box.call('workspace.create', { argv: ['sh', '-c', script], cwd: box.home, remain_on_exit: true });
  await box.waitForText(late, 'ready');
  const paste = Array.from({ length: 50_000 }, (_, index) => String(index).padStart(6)).join('');
  await box.call('surface.send_text', { surface_id: late.surface_id, text: paste });

  let typed = '';
  const typing = setInterval(() => {
    const key = String.fromCharCode(97 + (typed.length % 26));
    typed += key;
    host.type(key);
  }, 2);
  box.onCleanup(() => clearInterval(typing));
  let isDone = false;
  const scripted = (async () => {
    const caller = await box.connect();
    while (!isDone) {
      await caller.call('workspace.rename', { workspace_id: late.workspace_id, title: `at ${typed.length}` });
      await (await box.connect()).call('window.list', {});
    }
  })();
  for (let round = 0; round < 4; round++) await box.ok('restart-server');
  isDone = true;
  clearInterval(typing);
  await scripted;
  await expect.poll(() => readFileSync(typedFile, 'utf8')).toBe(typed);
  box.write('go', '');
  await box.call('surface.wait', { surface_id: late.surface_id, exit: true });
  expect(readFileSync(join(box.home, 'pasted'), 'utf8')).toBe(paste);
});

test('a restart moves to the installation that asks for it, which outlasts the old one', async (t) => {
  const box = sandbox(t);
  const [older, newer] = [install(box, 'older'), install(box, 'newer')];
  const bundle = join(newer, 'dist/server-main.cjs');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll(`"${RELEASE}"`, '"9.0.0"'));
  rmSync(join(newer, 'dist/server-main.bytecode'));
  await box.exec(join(older, 'bin/programa'), ['new', '-d']);
  const { surface_id } = await box.call('surface.current', {});
  const shell = await shellPid(box, surface_id);
  rmSync(older, { recursive: true });
  expect((await box.exec(join(newer, 'bin/programa'), ['restart-server'])).stdout).toContain('release=9.0.0');
  expect((await capabilities(box)).release).toBe('9.0.0');
  expect(await shellPid(box, surface_id)).toBe(shell);
});

test.for([
  ['throws', "throw new Error('a broken upgrade')", 'a broken upgrade'],
  ['is killed', "process.kill(process.pid, 'SIGKILL')", 'it ended with SIGKILL'],
  ['is missing', undefined, 'Cannot find module'],
])('when the new server %s, the old one carries on', async ([, source, cause], t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const package_path = join(box.home, 'broken');
  if (source) box.write('broken/dist/server.cjs', source);
  const before = await capabilities(box);
  await expect(box.call('system.restart', { package_path })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining(cause),
  });
  expect(await capabilities(box)).toEqual(before);
  expect(await shellPid(box, work.ids[0])).toBe(work.shells[0]);
  await box.ok('restart-server');
  expect(await outline(box)).toEqual(work.outline);
});

/** The pause gives a standby all the time that it needs to start a rival. */
const KILL_OLD = `process.kill(process.ppid, 'SIGKILL'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700)`;
const atCommit = (code: string) => `process.once('message', () => { ${code} })`;

test.for([
  ['the old server dies while the new one loads', KILL_OLD],
  ['the old server dies as it lets go', atCommit(KILL_OLD)],
  ['the new server dies as the old one lets go', atCommit(`process.kill(process.pid, 'SIGKILL')`)],
])('when %s, exactly one carries on', async ([, fault], t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const tellPid = `require('fs').writeFileSync(__dirname + '/pid', String(process.pid))`;
  box.write(
    'faulty/dist/server.cjs',
    `${tellPid}; ${fault}; require(${JSON.stringify(join(ROOT, 'dist/server.cjs'))});`,
  );
  const before = await capabilities(box);
  await expect(box.call('system.restart', { package_path: join(box.home, 'faulty') })).rejects.toThrow();
  await replaced(box, before.server_pid);
  await ended(before.server_pid, before.standby_pid);
  expect(await outline(box)).toEqual(work.outline);
  for (const [index, id] of work.ids.entries()) expect(await shellPid(box, id)).toBe(work.shells[index]);
  await box.ok('restart-server');
  await ended(Number(readFileSync(join(box.home, 'faulty/dist/pid'), 'utf8')));
  const logs = join(box.home, '.programa/logs');
  expect(readFileSync(join(logs, readdirSync(logs)[0]), 'utf8').match(/listens on/g)).toHaveLength(3);
});

test('a restart can be asked for from one of the panes', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  host.type('programa restart-server; echo "status $?"\r');
  await host.waitForText('status 0');
  expect(host.screen).toContain('OK restarted');
});

test('the status of a program that outlived its server is unknown, and no failure', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const { surface_id } = await box.call('surface.create', { argv: ['sh', '-c', 'read _'], remain_on_exit: true });
  await box.ok('restart-server');
  await box.call('surface.send_text', { surface_id, text: '\n' });
  expect(await box.call('surface.wait', { surface_id, exit: true })).toMatchObject({ exit_code: null });
  expect(await box.ok('surface-health')).toContain('running=false exit_code=unknown');
  await host.waitForText('exit unknown');
  await box.call('surface.focus', { surface_id });
  expect(await box.ok('tmux', 'display', '-p', '#{pane_dead}:#{pane_dead_status}')).toBe('1:\n');
});

test('a restart keeps a history that is longer than the default limit', async (t) => {
  const box = sandbox(t, { settings: { terminal: { scrollbackLines: 200_000 } } });
  await box.start();
  const { surface_id } = await box.call('surface.run', { command: 'seq 120000', lines: 1 });
  await box.ok('restart-server');
  expect((await allText(box, surface_id)).match(/^\d+$/gm)).toHaveLength(120_000);
});
