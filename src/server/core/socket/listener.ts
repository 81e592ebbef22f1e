import { once } from 'node:events';
import type { FSWatcher } from 'node:fs';
import { chmodSync, closeSync, fstatSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, watch } from 'node:fs';
import { createServer, type Server as NetServer, type Socket } from 'node:net';
import { basename, dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { isServerAbsent, SocketClient } from '../../../client/client.ts';
import { descriptorOf, makeNonBlocking } from '../../../client/socket-io.ts';
import { errnoOf } from '../../../protocol/errors.ts';
import { makeSocketFolder } from '../../../protocol/paths.ts';
import type { Log } from '../../host/log.ts';

/** The lock is held to bind, or for a last save. One this old was left by a server that died. */
const STALE_LOCK_MS = 5000;
const LOCK_RETRY_MS = 5;
/** Lets an `rm -r` of the folder finish, and is still far less than a rival server needs to start. */
const REPAIR_DELAY_MS = 20;
const REPAIR_RETRY_MS = 2000;

/** Holds the socket's path: takes it unless a live server has it, and takes it again if it is deleted. */
export class Listener {
  /** Of the path, in decimal. Empty until it has been ours. */
  inode = '';
  /** Called when the socket has been made anew. */
  onRebound: () => void = () => {};

  private server: NetServer | undefined;
  private watcher: FSWatcher | undefined;
  private repairTimer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly path: string,
    private readonly log: Log,
    private readonly onConnection: (socket: Socket) => void,
  ) {}

  /** False if another server answers there. */
  async start(): Promise<boolean> {
    if (!(await this.claim())) return false;
    this.watchFolder();
    return true;
  }

  /** Listens on the socket of an earlier server, whose callers have been kept waiting. Without one, it makes its own. */
  async inherit(fd: number, inode: string): Promise<void> {
    if (fstatSync(fd).isSocket()) {
      this.inode = inode;
      this.server = this.newServer().listen({ fd });
      // Not awaited, so that nobody is served before our caller has resumed.
      this.repairSoon(0);
    } else {
      closeSync(fd);
      await this.repair();
    }
  }

  get descriptor(): number | undefined {
    return this.server && descriptorOf(this.server);
  }

  restoreNonBlocking(): void {
    if (this.server) makeNonBlocking(this.server);
  }

  /** Gives up the path. A new server waits for it until the returned function is called. */
  close(): () => void {
    const isOurs = this.holdsPath();
    const isLocked = isOurs && attempt(() => tryLock(this.lockPath));
    if (isOurs) attempt(() => rmSync(this.path));
    this.release();
    return () => isLocked && attempt(() => unlock(this.lockPath));
  }

  /** Takes no more callers, and leaves the path to the server that shares the socket. */
  release(): void {
    this.closed = true;
    this.watcher?.close();
    clearTimeout(this.repairTimer);
    this.server?.close();
  }

  private get lockPath(): string {
    return `${this.path}.lock`;
  }

  private newServer(): NetServer {
    const server = createServer({ pauseOnConnect: true }, this.onConnection);
    return server.on('error', (error) => this.log.error('socket', error));
  }

  private holdsPath(): boolean {
    const stats = lstatSync(this.path, { bigint: true, throwIfNoEntry: false });
    return stats !== undefined && String(stats.ino) === this.inode;
  }

  private async claim(): Promise<boolean> {
    makeSocketFolder(this.path);
    await lock(this.lockPath);
    try {
      const existing = lstatSync(this.path, { throwIfNoEntry: false });
      if (existing && !existing.isSocket()) throw new Error(`${this.path} exists, and is not a socket`);
      if (existing && (await answers(this.path))) return false;
      await this.bind();
      return true;
    } finally {
      unlock(this.lockPath);
    }
  }

  /** Binds under another name and renames, so that the path never shows a socket that is open to others. */
  private async bind(): Promise<void> {
    const draft = `.programa-${process.pid}-${Date.now()}`;
    const server = this.newServer();
    // A relative name, because the full one could be too long to bind.
    process.chdir(dirname(this.path));
    try {
      await once(server.listen(draft), 'listening');
      chmodSync(draft, 0o600);
      renameSync(draft, this.path);
    } finally {
      process.chdir('/');
    }
    this.inode = String(lstatSync(this.path, { bigint: true }).ino);
    const replaced = this.server?.close();
    this.server = server;
    if (replaced) this.onRebound();
  }

  private watchFolder(): void {
    const folder = dirname(this.path);
    const names = [basename(this.path), basename(folder), null];
    this.watcher?.close();
    try {
      this.watcher = watch(folder, (_event, name) => names.includes(name) && this.repairSoon(REPAIR_DELAY_MS));
      this.watcher.on('error', () => this.repairSoon(REPAIR_RETRY_MS));
    } catch {
      // The system is out of watches.
      this.repairSoon(REPAIR_RETRY_MS);
    }
  }

  private repairSoon(afterMs: number): void {
    if (this.closed) return;
    clearTimeout(this.repairTimer);
    this.repairTimer = setTimeout(() => void this.repair(), afterMs);
  }

  private async repair(): Promise<void> {
    try {
      if (!this.holdsPath()) {
        const outcome = (await this.claim()) ? 'was gone, and is made again' : 'now belongs to another server';
        this.log.info('socket', `${this.path} ${outcome}`);
      }
      if (!this.closed) this.watchFolder();
    } catch (error) {
      this.log.error('socket', error);
      this.repairSoon(REPAIR_RETRY_MS);
    }
  }
}

async function answers(path: string): Promise<boolean> {
  try {
    (await SocketClient.connect(path)).close();
    return true;
  } catch (error) {
    if (isServerAbsent(error)) return false;
    throw error;
  }
}

function tryLock(path: string): boolean {
  try {
    mkdirSync(path);
    return true;
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
    return false;
  }
}

function unlock(path: string): void {
  try {
    // Fails on anything but an empty folder, which would be someone's work and no lock of ours.
    rmdirSync(path);
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') throw error;
  }
}

/** Makes the check and the replacement of a stale socket one step. */
async function lock(path: string): Promise<void> {
  while (!tryLock(path)) {
    const takenAt = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > STALE_LOCK_MS) unlock(path);
    await delay(LOCK_RETRY_MS);
  }
}
