import { expect, test } from 'vitest';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import { commandsIn, started } from './support.ts';

test('new attaches, and detach lets the client go', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  const host = await box.open(['new', '-s', 'work']);
  expect(await ok('ls')).toBe('work: 1 workspace (attached)');
  await ok('detach');
  expect(await host.exitCode).toBe(0);
  expect(await ok('ls')).toBe('work: 1 workspace');
});

test('attach -t selects the workspace, and -d sends other clients away', async (t) => {
  const { box, ok } = await started(t);
  await ok('new-workspace');
  const first = await box.open();
  const second = await box.open(['attach', '-dt', 'wo:1']);
  expect(await first.exitCode).toBe(0);
  expect(await ok('current-workspace')).toBe('workspace:2');
  await ok('detach -s work');
  expect(await second.exitCode).toBe(0);
});

test('new refuses a name that is taken, and -A attaches to it', async (t) => {
  const { box, ok } = await started(t);
  const refused = box.spawnInPty('programa', ['new', '-s', 'work']);
  await refused.waitForText('duplicate session: work');
  expect(await refused.exitCode).toBe(1);
  await box.open(['new', '-A', '-s', 'work']);
  expect(await ok('ls')).toBe('work: 1 workspace (attached)');
});

test('a chain runs to its end before it attaches', async (t) => {
  const host = sandbox(t).spawnInPty('programa', ['new', ';', 'send-keys', 'echo n$((6 * 7))', 'Enter']);
  await host.waitForText('n42');
  await host.waitForText(PROMPT);
});
