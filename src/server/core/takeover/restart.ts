import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { abbreviateHome, packagePath } from '../../../base/paths.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../core.ts';
import { TAKE_OVER } from './handover.ts';

/* The old server's side of a restart. It gives up nothing until the new one has loaded everything. */

const START_TIMEOUT_MS = 30_000;
const MAX_ERROR_LENGTH = 2000;

/** The messages of a restart. A later release reads and sends them too. */
export type FromSuccessor = { kind: 'ready' } | { kind: 'serving'; release: string };
export type FromPredecessor =
  /** `input` is what each surface's program has not read yet, in base64. */
  | { kind: 'commit'; input: Record<string, string> }
  /** It comes with a caller's socket. */
  | { kind: 'connection' };

export interface Installation {
  node_path?: string;
  package_path?: string;
}

export interface Restarted {
  release: string;
  server_pid: number;
}

/** The most telling line of what Node prints as it gives up. */
function causeIn(output: string): string | undefined {
  return /^\w*Error\b.*/m.exec(output)?.[0] ?? output.trim().split('\n').at(-1);
}

/** The new server's process. */
class Successor {
  readonly child: ChildProcess;
  private errorOutput = '';

  constructor(
    { standby, socketPath }: Core,
    { node_path = process.execPath, package_path = packagePath() }: Installation,
  ) {
    const { words, stdio } = standby.prepareHandover([standby.lifeline, 'ignore', 'pipe']);
    const args = [join(package_path, 'dist', 'server.cjs'), socketPath, TAKE_OVER, ...standby.successorArgs, ...words];
    this.child = spawn(node_path, args, { cwd: '/', detached: true, stdio: [...stdio, 'ipc'] });
    standby.restoreNonBlocking();
    this.child.stderr?.on('data', (bytes: Buffer) => {
      this.errorOutput = (this.errorOutput + bytes).slice(-MAX_ERROR_LENGTH);
    });
  }

  /** Its next message. It fails if the process ends first. */
  next<Kind extends FromSuccessor['kind']>(kind: Kind): Promise<Extract<FromSuccessor, { kind: Kind }>> {
    let timer: NodeJS.Timeout;
    return new Promise<Extract<FromSuccessor, { kind: Kind }>>((resolve, reject) => {
      const ended = (code: number | null, signal: string | null): void =>
        reject(new Error(causeIn(this.errorOutput) || `it ended with ${signal ?? `status ${code}`}`));
      timer = setTimeout(() => reject(new Error(`no answer in ${START_TIMEOUT_MS / 1000} s`)), START_TIMEOUT_MS);
      this.child.on('error', reject).on('close', ended);
      this.child.on(
        'message',
        (message: Extract<FromSuccessor, { kind: Kind }>) => message.kind === kind && resolve(message),
      );
    }).finally(() => clearTimeout(timer));
  }

  send(message: FromPredecessor, socket?: Socket): Promise<unknown> {
    return new Promise((resolve) => this.child.send(message, socket, resolve));
  }
}

function freeze(core: Core): void {
  const { terminals, connections } = core;
  core.phase = 'handingOver';
  connections.park();
  for (const terminal of terminals.all()) terminal.freeze();
}

function thaw(core: Core): void {
  const { terminals, connections, saver } = core;
  core.phase = 'serving';
  saver.thaw();
  for (const { pty } of [...terminals.all()]) pty?.thaw();
  connections.unpark();
  core.settle();
}

async function prepare(core: Core, installation: Installation): Promise<Successor> {
  await core.saver.freeze(null, true).catch((error: unknown) => {
    throw new Error(`the state could not be saved: ${messageOf(error)}`);
  });
  const successor = new Successor(core, installation);
  try {
    await successor.next('ready');
    if (core.isStopping) throw new Error('the server is stopping');
    if (core.state.windows.length > 0 && core.standby.isOutdated)
      throw new Error('a terminal opened or closed meanwhile');
    return successor;
  } catch (error) {
    successor.child.kill('SIGKILL');
    throw error;
  }
}

/** From here on there is no way back: if the new server fails now, a standby takes over. */
async function commit(core: Core, successor: Successor): Promise<Restarted> {
  core.phase = 'retired';
  core.listener.release();
  core.clients.handOver();
  const input = [...core.terminals.all()].map(({ surface, pty }) => [
    surface.id,
    pty?.takeQueuedInput().toString('base64') ?? '',
  ]);
  const serving = successor.next('serving');
  void successor.send({ kind: 'commit', input: Object.fromEntries(input) });
  const { release } = await serving;
  await Promise.all(core.connections.giveUpParked().map((socket) => successor.send({ kind: 'connection' }, socket)));
  return { release, server_pid: successor.child.pid as number };
}

export async function restart(core: Core, installation: Installation): Promise<Restarted> {
  const { connections, clients, log } = core;
  if (clients.all().some(({ popup }) => popup?.pty)) {
    throw new ProgramaError('invalid_state', 'a restart would end the program in a popup: close that first');
  }
  await connections.finishWrites();
  await core.finishWork();
  if (core.phase !== 'serving') throw new ProgramaError('unavailable', 'the server is restarting or stopping already');
  let successor: Successor;
  try {
    freeze(core);
    successor = await prepare(core, installation);
  } catch (error) {
    log.error('restart', error);
    if (!core.isStopping) thaw(core);
    throw new ProgramaError('unavailable', `the server was not restarted, and carries on: ${messageOf(error)}`);
  }
  log.info('restart', `handing over to process ${successor.child.pid}`);
  try {
    return await commit(core, successor);
  } catch (error) {
    successor.child.kill('SIGKILL');
    throw new ProgramaError('unavailable', `the new server failed, and the standby takes over: ${messageOf(error)}`);
  } finally {
    // The caller's reply is written first.
    setImmediate(() => void connections.endAll().then(() => process.exit(0)));
  }
}

/** A fault this soon after a takeover would only come again in the next server, so this one keeps running. */
const SETTLED_SECONDS = 60;

/** An error that nothing caught may have left anything half done, so a fresh server takes over. */
export function restartAfterFaults(core: Core, hasTakenOver: boolean): void {
  let hasTried = false;
  process.on('uncaughtException', () => {
    const isRecent = hasTakenOver && process.uptime() < SETTLED_SECONDS;
    if (hasTried || isRecent || core.phase !== 'serving' || core.state.windows.length === 0) return;
    hasTried = true;
    const body = `Your programs keep running. See ${abbreviateHome(core.log.path)}`;
    core.notifier.announce('The server met an error, and restarts', body);
    core.notifier.reconcile();
    restart(core, {}).catch((error: unknown) => core.log.error('restart', error));
  });
}
