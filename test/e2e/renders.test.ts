import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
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

test('typing and its echo render nothing in Ink', async (t) => {
  const box = sandbox(t);
  await box.ok('new', '-d', '-s', 'work', 'cat');
  await box.call('pane.create', { direction: 'right', argv: ['cat'] });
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
