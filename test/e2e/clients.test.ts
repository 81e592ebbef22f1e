import { readlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectInStep, paneOn } from '../support/panes.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { attach, detach, probed } from './support.ts';

const paneRows = async (box: Sandbox) => (await box.call('pane.list', {})).panes[0]?.rows;

test('clients of different sizes show the same pane, which fits the one last used', async (t) => {
  const { box, probe, host: large } = await probed(t, { cols: 140, rows: 40 });
  const small = await attach(box, { cols: 110, rows: 20 });
  await probe.print('for both');
  for (const host of [large, small]) await host.waitForText('for both');
  expect(await paneRows(box)).toBe(20);
  large.type('l');
  await probe.expectInput('l');
  expect(await paneRows(box)).toBe(40);
  await expectInStep(box, large);
  await detach(large);
  await expect.poll(() => paneRows(box)).toBe(20);
  await expectInStep(box, small);

  await attach(box, { args: ['-d'] });
  expect(await small.exitCode).toBe(0);
  expect(small.screen).toContain('[detached (from session work)]');
});

test('a read-only client watches, and can only detach', async (t) => {
  const { box, probe, host } = await probed(t);
  const before = await paneOn(box, host);
  const watcher = await attach(box, { args: ['-r'], cols: 100, rows: 20 });
  await probe.print('watched');
  await watcher.waitForText('watched');
  watcher.type('keys\x1b[200~paste\x1b[201~\x02%\x02c');
  watcher.resize(90, 15);
  await detach(watcher);
  host.type('mine');
  await probe.expectInput('mine');
  expect(await paneOn(box, host)).toEqual(before);
});

test('a client inside one of its own panes is refused, and opens nothing', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 220 });
  host.type('programa new; echo code-$?\r');
  await host.waitForText('code-1');
  expect(host.screen).toContain('already inside programa');
  expect((await box.call('window.list', {})).windows).toHaveLength(1);
});

test('old panes reach the SSH agent of the newest login, and the one before once that has left', async (t) => {
  const box = sandbox(t);
  const login = (name: string) => {
    const SSH_AUTH_SOCK = join(box.home, name);
    const agent = createServer((socket) => socket.end(`agent-${name}\n`)).listen(SSH_AUTH_SOCK);
    box.onCleanup(() => agent.close());
    return { env: { SSH_AUTH_SOCK } };
  };
  box.write('ask.cjs', 'require("net").connect(process.env.SSH_AUTH_SOCK).pipe(process.stdout)');
  const ask = () => box.call('surface.send_text', { text: 'clear; node ask.cjs\n' });
  const first = await box.open([], login('first'));
  const second = await attach(box, login('second'));
  await ask();
  await first.waitForText('agent-second');
  await detach(second);
  await expect.poll(() => readlinkSync(`${box.socketPath}.ssh`)).toContain('first');
  await ask();
  await first.waitForText('agent-first');
});

/** A full screen in which every cell differs from the one before, so that nothing can be left unsent. */
const noise = (turn: number) =>
  `\x1b[H${Array.from({ length: 3000 }, (_, at) => `\x1b[38;5;${(at + turn) % 256}m${(at + turn) % 10}`).join('')}`;

test.for(['terminal', 'process'])('a client whose %s stops harms nobody, and gets no backlog', async (stopped, t) => {
  const { box, probe, host } = await probed(t);
  const other = await attach(box);
  if (stopped === 'terminal') host.pty.pause();
  else host.pty.kill('SIGSTOP');
  for (let turn = 0; turn < 40; turn++) {
    await probe.print(`\x1b]52;c;${btoa(`copy ${turn}`.repeat(2000))}\x07${noise(turn)}turn-${turn}`);
    await other.waitForText(`turn-${turn}`);
  }
  other.type('alive');
  await probe.expectInput('alive');

  const from = host.output.length;
  if (stopped === 'terminal') host.pty.resume();
  else host.pty.kill('SIGCONT');
  await host.waitForText('turn-39');
  await expectInStep(box, host);
  expect(host.output.length - from).toBeLessThan(noise(0).length * 10);
});

test('attach goes to a session made while nobody was attached, and otherwise to the one last used', async (t) => {
  const box = sandbox(t);
  const visit = async (args: string[] = [], meanwhile?: () => Promise<unknown>) => {
    const host = await attach(box, { args });
    await meanwhile?.();
    await detach(host);
    return /from session (\w+)/.exec(host.screen)?.[1];
  };
  await box.start();
  await box.ok('new', '-d', '-s', 'b');
  expect(await visit()).toBe('b');
  await box.ok('new', '-d', '-s', 'c');
  expect(await visit(['-t', 'work'], () => box.ok('new', '-d', '-s', 'd'))).toBe('work');
  expect(await visit()).toBe('work');
});
