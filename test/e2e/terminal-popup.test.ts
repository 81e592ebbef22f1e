import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Probe } from '../support/probe.ts';
import { isRunning, sandbox } from '../support/sandbox.ts';
import { detach, probed } from './support.ts';

const SMALL = { cols: 80, rows: 25 };

test("a popup has the keys and the mouse, follows the client's size, and gives its program's status", async (t) => {
  const { box, host, probe } = await probed(t, SMALL);
  const inner = new Probe(box);
  const size = ['--width', '50%', '--height', '10'];
  const popup = box.run('popup', '--title', 'Pick', ...size, '--', 'sh', '-c', inner.command);
  await inner.ask('\x1b[?1000h\x1b[?1006h\x1b[?2004hinside');
  await host.waitForText('inside');
  expect(host.find('╭')).toEqual({ x: 20, y: 7 });
  expect(host.rows[7]).toContain('Pick');
  expect(host.cursor).toEqual({ x: 27, y: 8 });
  for (const key of 'abc') {
    host.type(key);
    await inner.expectInput(key);
  }
  host.press('Escape', 'C-b', 'C-b', 'C-b', '%');
  host.type('\x1b[200~pasted\x1b[201~');
  await inner.expectInput('\x1b\x02\x02%\x1b[200~pasted\x1b[201~');
  host.mouse('press', { x: 1, y: 1 });
  host.click({ x: 22, y: 9 });
  await inner.expectInput('\x1b[<0;2;2M\x1b[<0;2;2m');
  expect(await box.run('popup')).toMatchObject({ code: 1, stderr: expect.stringContaining('already open') });
  expect((await box.call('surface.list', {})).surfaces).toHaveLength(1);

  host.resize(60, 25);
  await host.waitFor('a narrower popup', () => host.rows[7]?.indexOf('╭') === 15);
  await expect.poll(() => inner.resizes).toBe(1);
  host.press('C-b', 'x');
  expect((await popup).code).toBe(129);
  await host.waitForNoText('inside');
  host.type('z');
  await probe.expectInput('z');
});

test('a popup that remains shows the status until Escape, and its program is told of no surface', async (t) => {
  const { box, host } = await probed(t, SMALL);
  const script = 'echo "[$PROGRAMA_SURFACE_ID$WORD] $(stty size)"; exit 3';
  const popup = box.run('popup', '--remain-on-exit', '--env', 'WORD=hi', '--', 'sh', '-c', script);
  await host.waitForText('exit 3');
  await host.waitForText('[hi] 17 62');
  host.press('Escape');
  expect(await popup).toEqual({ code: 3, stdout: '', stderr: '' });
  expect((await box.run('popup', '--', 'sh', '-c', 'exit 7')).code).toBe(7);
});

test("a popup's program ends with its client, with its caller, and on --close", async (t) => {
  const { box, host } = await probed(t, SMALL);
  const argv = ['sh', '-c', 'echo $$ >pid; echo running; exec sleep 600'];
  const ways = [() => box.ok('popup', '--close'), (caller) => caller.close(), () => detach(host)];
  for (const end of ways) {
    await host.waitForNoText('running');
    const caller = await box.connect();
    caller.call('popup.open', { argv, cwd: box.home }).catch(() => {});
    await host.waitForText('running');
    const pid = Number(readFileSync(join(box.home, 'pid'), 'utf8'));
    await end(caller);
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
});

test('a popup needs a client, a program that exists and a size', async (t) => {
  const box = sandbox(t);
  await box.start();
  expect((await box.run('popup')).stderr).toContain('no current client');
  await box.open();
  expect((await box.run('popup', '--', 'no-such-thing')).stderr).toContain('no such program: no-such-thing');
  expect((await box.run('popup', '--width', '120%')).stderr).toContain('a share like "80%"');
});

test("bound keys outlast the server. A restart spares a popup's program, and a crash ends it", async (t) => {
  const { box, host, probe } = await probed(t, SMALL);
  const reattached = () => expect.poll(async () => (await box.run('ls')).stdout).toContain('attached');
  await box.ok('tmux', 'bind', 'g', 'send-keys', 'bound');
  await box.ok('restart-server');
  await reattached();
  host.press('C-b', 'g');
  await probe.expectInput('bound');

  const popup = box.run('popup', '--', 'sh', '-c', 'echo $$ >pid; echo floating; exec sleep 600');
  await host.waitForText('floating');
  const pid = Number(readFileSync(join(box.home, 'pid'), 'utf8'));
  expect((await box.run('restart-server')).stderr).toContain('would end the program in a popup');
  process.kill(Number(await box.ok('tmux', 'display', '-p', '#{pid}')), 'SIGKILL');
  expect((await popup).code).toBe(1);
  await expect.poll(() => isRunning(pid)).toBe(false);
  await host.waitForNoText('floating');
  await reattached();
  host.press('C-b', 'g');
  await probe.expectInput('bound');
});
