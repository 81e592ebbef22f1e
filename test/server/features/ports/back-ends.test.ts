import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { Pty } from '../../../../src/server/core/terminals/pty.ts';
import { signalIfSame } from '../../../../src/server/features/ports/handlers.ts';
import { Owners } from '../../../../src/server/features/ports/owners.ts';
import { procBackEnd } from '../../../../src/server/host/proc.ts';
import { isAlive } from '../../../../src/server/host/processes.ts';
import { psBackEnd } from '../../../../src/server/host/ps.ts';
import { needs, sandbox, which } from '../../../support/sandbox.ts';
import { daemonized, listenerScript, untilEnded } from './support.ts';

describe.for([
  ['/proc', procBackEnd],
  ['ps and lsof', psBackEnd],
])('%s', ([, backEnd]) => {
  function start(t) {
    if (backEnd === psBackEnd) needs(t, 'ps', 'lsof');
    else if (process.platform !== 'linux') t.skip();
    const box = sandbox(t);
    const env = { ...box.env, PROGRAMA_SURFACE_ID: 'ours' };
    const options = { file: which('bash'), args: ['--norc'], env, cwd: box.home, cols: 80, rows: 24 };
    const pty = new Pty({ ...options, onData() {}, onExit() {} });
    box.onCleanup(() => pty.hangUp());
    const run = (line: (command: string) => string, manner = {}) => {
      const { command, started } = listenerScript(box, manner);
      pty.write(Buffer.from(`${line(command)}\n`));
      return started();
    };
    return { pty, run };
  }
  const inBackground = (command) => `${command} &`;

  test('finds the IPv4 and IPv6 listeners of the processes asked about, and no connection', async (t) => {
    const { pty, run } = start(t);
    const [four, six] = [await run(inBackground), await run(inBackground, { host: '::1' })];
    const socket = connect(four.port, '127.0.0.1');
    t.onTestFinished(() => void socket.destroy());
    await once(
      socket.on('error', () => {}),
      'connect',
    );
    const found = await backEnd.listeningOf([pty.pid, process.pid, four.pid, six.pid]);
    expect(new Set(found)).toEqual(new Set([four, six]));
    expect(await backEnd.listeningOf([six.pid])).toEqual([six]);
    expect(await backEnd.listeningOf([])).toEqual([]);
    process.kill(four.pid);
    await untilEnded(four.pid);
    expect(await backEnd.listeningOf([four.pid, six.pid])).toEqual([six]);
  });

  test("claims a terminal's jobs, orphans and daemons, even once it has closed, and nobody else's", async (t) => {
    const { pty, run } = start(t);
    const bare = 'env -u PROGRAMA_SURFACE_ID';
    const job = await run((command) => `${bare} ${command} &`, { ignores: ['SIGHUP'] });
    const orphan = await run((command) => `(${bare} ${command} &)`, { ignores: ['SIGHUP'] });
    const daemon = await run(daemonized);
    const stranger = await run((command) => `PROGRAMA_SURFACE_ID=theirs ${daemonized(command)}`);
    await expect.poll(async () => (await backEnd.table()).treeOf(pty.pid).length).toBe(2);

    const owners = new Owners(backEnd, (id) => (id === 'ours' ? 'tab' : undefined));
    const claimed = async (programs) => {
      const owned = await owners.claim(await backEnd.table(), new Map(programs));
      return new Set([...owned.keys()].map(({ pid }) => pid));
    };
    expect(await claimed([[pty.pid, 'tab']])).toEqual(new Set([pty.pid, job.pid, orphan.pid, daemon.pid]));
    await pty.hangUp();
    // A pid that was a terminal's, and is now that of a process that we did not start.
    expect(await claimed([[stranger.pid, 'tab']])).toEqual(new Set([job.pid, orphan.pid, daemon.pid]));
  });

  test('signals a process, but not one that only has its pid', async (t) => {
    const { pid } = await start(t).run(inBackground);
    const row = (await backEnd.table()).get(pid);
    expect(await signalIfSame(backEnd, { ...row, startTime: row.startTime - 1000 }, 'SIGKILL')).toBe(false);
    expect(isAlive(pid)).toBe(true);
    expect(await signalIfSame(backEnd, row, 'SIGTERM')).toBe(true);
    await untilEnded(pid);
    expect(await signalIfSame(backEnd, row, 'SIGKILL')).toBe(false);
  });
});
