import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive, processes } from '../../../../src/server/host/processes.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { readIn, withoutRealAgents } from '../usage/support.ts';

/** Starts its jobs as Claude Code starts its tools, writes its pid, and waits to be ended. */
const AGENT = `
  const env = { ...process.env, CLAUDECODE: '1', CLAUDE_PID: process.pid };
  for (const [[file, ...args], options] of JSON.parse(require('fs').readFileSync(process.argv[2], 'utf8')))
    require('child_process').spawn(file, args, { env, detached: true, stdio: 'ignore', ...options });
  require('fs').writeFileSync('pids/agent', String(process.pid));
  setInterval(() => {}, 1000);`;

const IDLE_NODE = `
  if (process.argv[3] === 'deaf') process.on('SIGTERM', () => require('fs').writeFileSync('heard', ''));
  else if (process.argv[3]) require('child_process').spawn('./idle', [process.argv[3]], { stdio: 'ignore' });
  require('fs').writeFileSync('pids/' + process.argv[2], String(process.pid));
  setInterval(() => {}, 1000);`;

export const inBash = (script: string) => [['bash', '-c', script]];

/** A server with one pane. `./idle NAME` and `node idle.js NAME` are processes that can be found by name. */
export async function reaperScene(t, settings = {}) {
  const box = withoutRealAgents(sandbox(t, { settings }));
  box.write('agent', `#!/usr/bin/env node${AGENT}`, 0o755);
  box.write('idle.js', IDLE_NODE);
  box.write('idle', '#!/bin/sh\necho $$ > "pids/$1"\nexec sleep 300\n', 0o755);
  box.write('pids/agent', '');
  await box.start();
  const { surface_id } = await box.call('surface.current', {});
  const pidOf = (name) => Number(readIn(box, `pids/${name}`));
  const names = () => readdirSync(join(box.home, 'pids')).filter(pidOf);
  const started = [];
  box.onCleanup(async () => {
    const table = await processes.table();
    for (const row of started) if (table.find(row) && isAlive(row.pid)) process.kill(row.pid, 'SIGKILL');
  });
  const type = (text) => box.call('surface.send_text', { surface_id, text });

  /** Waits for these processes, and has them ended with the test. */
  async function whenRunning(...wanted) {
    await expect.poll(names).toEqual(expect.arrayContaining(wanted));
    const table = await processes.table();
    started.push(...wanted.flatMap((name) => table.get(pidOf(name)) ?? []));
  }

  return {
    ...{ box, surface_id, pidOf, type, whenRunning },
    async runAgent(jobs, wanted, before = '') {
      box.write('jobs.json', JSON.stringify(jobs));
      await type(`${before}./agent jobs.json\n`);
      await whenRunning('agent', ...wanted);
    },
    alive: () =>
      names()
        .filter((name) => isAlive(pidOf(name)))
        .sort(),
    namesOf: (rows) =>
      names()
        .filter((name) => rows.some(({ pid }) => pid === pidOf(name)))
        .sort(),
  };
}
