import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { isAlive } from '../../../../src/server/host/processes.ts';
import type { Sandbox } from '../../../support/sandbox.ts';

let scripts = 0;

interface Manner {
  host?: string;
  /** Milliseconds until it listens. */
  delay?: number;
  ignores?: string[];
  /** More of its script, run once it listens. */
  next?: string;
}

/** A silent program that listens on loopback, on a port that the system picks. It ends with the sandbox. */
export function listenerScript(box: Sandbox, { host = '127.0.0.1', delay = 0, ignores = [], ...more }: Manner = {}) {
  const path = box.write(
    `listener${++scripts}.cjs`,
    `const fs = require('node:fs');
    for (const signal of ${JSON.stringify(ignores)}) process.on(signal, () => {});
    process.on('SIGUSR2', () => server.close());
    setInterval(() => fs.existsSync(__filename) || process.exit(), 500);
    const server = require('node:net').createServer();
    setTimeout(() => server.listen(0, '${host}', () => {
      fs.writeFileSync(__filename + '.json', JSON.stringify({ pid: process.pid, port: server.address().port }));
      ${more.next ?? ''}
    }), ${delay});`,
  );
  const read = (): { pid: number; port: number } => JSON.parse(readFileSync(`${path}.json`, 'utf8'));
  return { path, command: `node ${path}`, started: () => expect.poll(read).toBeDefined().then(read) };
}

/** A listener in a new tab beside that surface. */
export async function listenerIn(box: Sandbox, { surface_id }: { surface_id: string }, manner: Manner = {}) {
  const { path, started } = listenerScript(box, manner);
  const tab = await box.call('surface.create', { surface_id, argv: ['node', path] });
  return { ...tab, ...(await started()) };
}

export const untilEnded = (pid: number) => expect.poll(() => isAlive(pid)).toBe(false);

/** A command line that leaves the command with a session of its own, no terminal and no parent. */
export const daemonized = (command: string): string =>
  `node -e "child_process.spawn('sh', ['-c', 'exec ${command}'], { detached: true, stdio: 'ignore' }).unref()"`;
