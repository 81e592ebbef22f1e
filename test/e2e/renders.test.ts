import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startProbe } from '../support/probe.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { status } from '../support/stand-in.ts';
import { attach } from './support.ts';

/** At a signal, writes how many frames Ink has put together since the last one, from V8's count of calls. */
const COUNTER = `
const { renameSync, writeFileSync } = require('node:fs');
const inspector = new (require('node:inspector').Session)();
inspector.connect();
inspector.post('Profiler.enable');
inspector.post('Profiler.startPreciseCoverage', { callCount: true });
process.on('SIGUSR2', () => inspector.post('Profiler.takePreciseCoverage', (_, { result }) => {
  const drawing = result.flatMap(({ functions }) => functions).find((f) => f.functionName === 'drawOperations');
  writeFileSync(__dirname + '/partial', String(drawing?.ranges[0].count ?? 0));
  renameSync(__dirname + '/partial', __dirname + '/frames');
}));`;

async function attachCounting(box: Sandbox) {
  const host = await attach(box, { env: { NODE_OPTIONS: `--require ${box.write('counter.cjs', COUNTER)}` } });
  const file = join(box.home, 'frames');
  const newFrames = async () => {
    rmSync(file, { force: true });
    host.pty.kill('SIGUSR2');
    await expect.poll(() => existsSync(file)).toBe(true);
    return Number(readFileSync(file, 'utf8'));
  };
  await host.waitForText('C-b ?');
  expect(await newFrames()).toBeGreaterThan(0);
  return { host, newFrames };
}

test('a spinning title, and news that a compact row has no room for, render nothing', async (t) => {
  const box = sandbox(t, { settings: { sidebarAppearance: { compact: 'always' } } });
  const probe = await startProbe(box);
  await box.call('pane.create', { direction: 'right', argv: ['cat'] });
  await probe.print(`${status('state=working:app=claude')}\x1b]2;⠋ refactor\x07`);
  const { host, newFrames } = await attachCounting(box);
  await host.waitForText('0 ✻ refactor');
  const { workspace_id } = await box.call('workspace.current', {});
  let step = 0;
  const spin = async () => {
    for (const glyph of '⠙⠹⠸⠼') {
      await probe.print(`\x1b]2;${glyph} refactor\x07`);
      await box.call('workspace.log', { workspace_id, message: `step ${++step}` });
      // An absence has no sign to wait for. Clients are told of changes every 50 ms.
      await setTimeout(100);
    }
    return newFrames();
  };
  await expect.poll(spin).toBe(0);
});

test('typing and its echo render nothing in Ink', async (t) => {
  const box = sandbox(t);
  await box.ok('new', '-d', '-s', 'work', 'cat');
  await box.call('pane.create', { direction: 'right', argv: ['cat'] });
  const { host, newFrames } = await attachCounting(box);

  // The interface may still be settling, so one quiet line is enough. A render for each key would leave none.
  let round = 0;
  const typeLine = async () => {
    let typed = '';
    for (const key of `line-${round++}-of-text`) {
      host.type(key);
      typed += key;
      await host.waitForText(typed);
    }
    host.type('\r');
    return newFrames();
  };
  await expect.poll(typeLine).toBe(0);
});
