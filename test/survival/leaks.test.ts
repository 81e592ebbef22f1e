import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { processes } from '../../src/server/host/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { capabilities, stateFolder } from './support.ts';

const ROUNDS = 300;
const WARM_UP_ROUNDS = 50;
/** Answers a signal with what is alive after a full collection. */
const PROBE = `process.on('SIGUSR2', () => {
  require('v8').setFlagsFromString('--expose-gc');
  const collect = require('vm').runInNewContext('gc');
  collect();
  setImmediate(() => {
    collect();
    require('fs').appendFileSync(process.env.HOME + '/memory', JSON.stringify(process.memoryUsage()) + '\\n');
  });
});`;

test('300 rounds of attach, split, flood, close and detach leave memory and descriptors level', {
  timeout: 300_000,
}, async (t) => {
  const box = sandbox(t);
  box.env.NODE_OPTIONS = `--require ${box.write('probe.cjs', PROBE)}`;
  const memoryPath = box.write('memory', '');
  await box.start();
  const { server_pid } = await capabilities(box);
  const descriptors = () => readdirSync(`/proc/${server_pid}/fd`).length;
  async function memory() {
    const lines = () => readFileSync(memoryPath, 'utf8').split('\n').filter(Boolean);
    const { length } = lines();
    process.kill(server_pid, 'SIGUSR2');
    await expect.poll(lines).toHaveLength(length + 1);
    return JSON.parse(lines().at(-1));
  }
  async function round() {
    const client = await box.connect();
    client.onEvent = () => client.tell('client.ack', {});
    await client.call('client.attach', { cols: 160, rows: 45 });
    const argv = ['sh', '-c', 'seq -f "flood %60g" 5000; echo ended; exec sleep 600'];
    const { surface_id } = await client.call('surface.split', { direction: 'right', argv });
    await client.call('surface.wait', { surface_id, pattern: 'ended' });
    await client.call('surface.close', { surface_id });
    client.close();
  }

  for (let count = 0; count < WARM_UP_ROUNDS; count++) await round();
  const before = { ...(await memory()), descriptors: descriptors() };
  for (let count = 0; count < ROUNDS; count++) await round();
  const after = await memory();
  // One leaked terminal a round would be a hundred megabytes. Code that V8 has compiled meanwhile is about two.
  expect(after.heapUsed + after.external - before.heapUsed - before.external).toBeLessThan(5e6);
  expect(after.rss - before.rss).toBeLessThan(40e6);
  await expect.poll(descriptors).toBeLessThanOrEqual(before.descriptors);
  const standbys = async () => (await processes.table()).treeOf(server_pid).filter(({ name }) => name === 'sh');
  await expect.poll(standbys).toHaveLength(1);
  await expect.poll(() => readdirSync(stateFolder(box))).toHaveLength(4);
});
