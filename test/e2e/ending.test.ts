import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, type TestContext, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { expectInStep } from '../support/panes.ts';
import { startProbe } from '../support/probe.ts';
import { PROMPT, type Sandbox, sandbox } from '../support/sandbox.ts';
import { killAll } from '../survival/support.ts';
import { detach, kittyHost, waitForOutput } from './support.ts';

/** What the output so far has left switched on, of all that a client may touch. */
function leftOn({ output }: HostTerminal): string[] {
  const modes = new Map([...output.matchAll(/\x1b\[\?(\d+)([hl])/g)].map(([, mode, state]) => [mode, state]));
  const count = (pattern: RegExp) => output.match(pattern)?.length ?? 0;
  const last = (pattern: RegExp) => output.match(pattern)?.at(-1);
  return [
    ...[...modes].filter(([mode, state]) => (state === 'h') !== (mode === '7' || mode === '25')).map(([mode]) => mode),
    count(/\x1b\[>\d+u/g) !== count(/\x1b\[<u/g) && 'kitty keys',
    count(/\x1b\[22;0t/g) !== count(/\x1b\[23;0t/g) && 'title',
    last(/\x1b\[>4[;\d]*m/g) === '\x1b[>4;2m' && 'modifyOtherKeys',
    /[1-6]/.test(last(/\x1b\[\d q/g) ?? '') && 'cursor shape',
  ].filter((name) => typeof name === 'string');
}

/** A login shell with job control and no line editor, so that the terminal's modes are the client's doing alone. */
async function inShell(t: TestContext, command = 'sh -c "echo \\$\\$ >pid; exec programa attach"') {
  const box = sandbox(t);
  const probe = await startProbe(box);
  await probe.print('\x1b[5 q\x1b[?25l\x1b[41minside');
  const host = box.spawnInPty('bash', ['--noediting']);
  kittyHost(host);
  await host.waitForText(PROMPT);
  host.type(`stty -g >before; ${command}; echo "code-$?"; stty -g >after; echo back-$((6 * 7))\r`);
  await waitForOutput(host, '\x1b]2;');
  await host.waitForText('inside');
  const file = (name: string) => readFileSync(join(box.home, name), 'utf8');
  const expectAsFound = async () => {
    await host.waitForText('back-42');
    expect(leftOn(host)).toEqual([]);
    expect(file('after')).toBe(file('before'));
    expect(host.screen).toContain('stty -g >before');
    expect(host.cell(host.find('back-42')).isAttributeDefault()).toBe(true);
  };
  return { box, probe, host, pid: () => Number(file('pid')), expectAsFound };
}

type Ender = (scene: { box: Sandbox; host: HostTerminal; pid(): number }) => unknown;

test.for<[string, string, number, Ender]>([
  ['a detach', '[detached (from session work)]', 0, ({ host }) => host.press('C-b', 'd')],
  ['SIGTERM', '[terminated]', 143, ({ pid }) => process.kill(pid(), 'SIGTERM')],
  ['SIGHUP', '[terminated]', 129, ({ pid }) => process.kill(pid(), 'SIGHUP')],
  ['kill-server', '[server exited]', 0, ({ box }) => box.ok('kill-server')],
  ['a killed server and standby', '[lost the server]', 1, ({ box }) => killAll(box, [])],
])('after %s the terminal is as it was found', async ([, words, code, end], t) => {
  const scene = await inShell(t);
  expect(leftOn(scene.host)).toEqual(expect.arrayContaining(['1049', '1006', 'kitty keys']));
  await end(scene);
  await scene.expectAsFound();
  expect(scene.host.screen).toContain(`${words}\ncode-${code}`);
});

test.for([
  ['C-z', 'programa attach'],
  ['C-z under a launcher, such as npm start', 'sh -c "programa attach; true"'],
  ['SIGTSTP', undefined],
])('%s gives the shell its terminal, and fg takes it again', async ([, command], t) => {
  const { box, probe, host, pid, expectAsFound } = await inShell(t, command);
  if (command) host.press('C-b', 'C-z');
  else process.kill(pid(), 'SIGTSTP');
  await expectAsFound();
  host.resize(110, 20);
  await probe.print('\x1b[m meanwhile');
  host.type('fg\r');
  await host.waitForText('inside meanwhile');
  await expect.poll(async () => (await box.call('pane.list', {})).panes[0]?.rows).toBe(20);
  await expectInStep(box, host);
  host.type('k');
  await probe.expectInput('k');
  await expect.poll(() => leftOn(host)).toEqual(expect.arrayContaining(['1006', 'kitty keys']));
});

test("a distant terminal's late answers are not typed into the shell after a short visit", async (t) => {
  const box = sandbox(t);
  await box.start();
  const host = box.spawnInPty('bash', ['-c', 'programa attach; echo gone; read -r line; printf "read <%q>" "$line"']);
  const answers: Promise<void>[] = [];
  host.emulator.parser.registerCsiHandler({ final: 'c' }, () => {
    void box.call('system.shutdown', {});
    answers.push(delay(300).then(() => host.type('\x1b[?62c')));
    return true;
  });
  await host.waitForText('gone');
  await Promise.all(answers);
  host.type('typed\r');
  await host.waitForText('read <');
  expect(host.screen).toContain('read <typed>');
});

test('a client ends when its terminal closes, and the programs stay', async (t) => {
  const { box, probe, host } = await inShell(t);
  (host.pty as unknown as { destroy(): void }).destroy();
  await expect.poll(async () => (await box.call('window.list', {})).windows[0]?.visible).toBe(false);
  await box.call('surface.send_text', { text: 'still' });
  await probe.expectInput('still');
});

test("the person's own cursor shape is left alone when no program has changed it", async (t) => {
  const host = await sandbox(t).open();
  await detach(host);
  expect(host.output).not.toMatch(/\x1b\[\d q/);
});
