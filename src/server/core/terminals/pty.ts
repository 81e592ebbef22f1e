import { closeSync, constants, openSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ReadStream } from 'node:tty';
import { makeNonBlocking, readingInto } from '../../../client/socket-io.ts';
import type { ExitCode } from '../../../protocol/exit-code.ts';
import { FdWriter } from '../../../vt/fd-writer.ts';
import type { CellSize } from '../../../vt/input/mouse.ts';
import { processes } from '../../host/processes.ts';
import { inheritable } from '../../host/run.ts';
import { ExitWatch, type ProcessIdentity } from './adopted-exits.ts';

/*
 * The one place that uses node-pty's private parts. Only its native module is used: its JavaScript loses the last
 * output of a program that exits, spins on a full input queue, and can write to a descriptor after it was reused.
 */

interface NativePty {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helperPath: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
}

const load = createRequire(import.meta.url);
const utilsPath = load.resolve('node-pty/lib/utils.js');
const loaded = (
  load(utilsPath) as { loadNativeModule(name: string): { dir: string; module: NativePty } }
).loadNativeModule('pty');
const native = loaded.module;
const helperPath = join(dirname(utilsPath), loaded.dir, 'spawn-helper');

const KILL_AFTER_MS = 2000;
/** The kernel holds far less than this. The bound is for a background job that never stops printing. */
const MAX_TAIL_BYTES = 1024 * 1024;
const SAME_USER = -1;
/** The kernel has 16 bits for it. */
const MAX_SIDE_PIXELS = 0xffff;

const tailBuffer = Buffer.allocUnsafeSlow(4096);

/** All that it takes to resume a terminal in another process. */
export interface HeldPty extends ProcessIdentity {
  fd: number;
  tty: string;
}

interface PtyStart {
  file: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  cols: number;
  rows: number;
  cell?: CellSize;
}

export interface PtyListener {
  /** The bytes are valid only during the call. */
  onData(bytes: Uint8Array): void;
  /** After the last output. A signal gives 128 plus its number, as in a shell. */
  onExit(code: ExitCode, bySignal: boolean): void;
}

function fork(start: PtyStart, onExit: (code: number, signal: number) => void): HeldPty {
  const { file, args, env, cwd, cols, rows } = start;
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const { fd, pid, pty } = native.fork(
    file,
    args,
    pairs,
    cwd,
    cols,
    rows,
    SAME_USER,
    SAME_USER,
    true,
    helperPath,
    onExit,
  );
  return { fd, pid, tty: pty, startTime: processes.startTimeNow?.(pid) };
}

/** A program on a pseudo-terminal: a descriptor and a process id. */
export class Pty {
  readonly pid: number;
  readonly tty: string;
  readonly exited: Promise<void>;
  readonly held: HeldPty;
  /** By `performance.now()`. */
  writtenAt = Number.NEGATIVE_INFINITY;

  private readonly fd: number;
  /** Our own copy of the program's side. Without it, a program that redirects all three streams would be hung up. */
  private slave: number | undefined;
  private readonly reader: ReadStream;
  private readonly writer: FdWriter;
  private running = true;
  private abandoned = false;
  private isPaused = false;
  private isPolled = false;
  /** While another server may take over, nothing is read, and an exit waits here. */
  private frozen: { finish?: () => void } | undefined;
  private readonly exitWatch: ExitWatch | undefined;

  /** One that is `held` starts frozen. */
  constructor(private readonly options: (PtyStart | { held: HeldPty }) & PtyListener) {
    let markExited = (): void => {};
    this.exited = new Promise((resolve) => {
      markExited = resolve;
    });
    const onExit = (code: ExitCode, signal: number): void => {
      this.running = false;
      markExited();
      const finish = (): void => {
        this.readTail();
        this.closeDescriptor();
        if (!this.abandoned) options.onExit(signal ? 128 + signal : code, signal !== 0);
      };
      if (this.frozen) this.frozen.finish = finish;
      else finish();
    };
    let { onData } = options;
    if ('held' in options) {
      const watch = new ExitWatch(options.held, () => onExit('unknown', 0));
      onData = (bytes) => {
        watch.checkSoon();
        options.onData(bytes);
      };
      this.exitWatch = watch;
      this.frozen = {};
    }
    this.held = 'held' in options ? options.held : fork(options, onExit);
    ({ fd: this.fd, pid: this.pid, tty: this.tty } = this.held);
    inheritable.add(this.fd);
    this.slave = openSlave(this.tty);

    this.writer = new FdWriter(this.fd);
    this.reader = new ReadStream(this.fd, { allowHalfOpen: true, onread: readingInto(onData) } as object);
    // libuv reports the end as soon as the other side hangs up, even with output still unread.
    this.reader.on('end', () => this.readTail());
    // EIO: nobody has the terminal open any more.
    this.reader.on('error', () => this.closeDescriptor());
    // node-pty starts a program with no size in pixels.
    if ('cell' in options && options.cell) this.resize(options.cols, options.rows, options.cell);
    this.resume();
  }

  get isOpen(): boolean {
    return this.writer.isOpen;
  }

  get queuedBytes(): number {
    return this.writer.queuedBytes;
  }

  get isStalled(): boolean {
    return this.writer.isStalled;
  }

  write(bytes: Uint8Array): void {
    if (!this.reader.destroyed) this.writer.write(bytes);
    this.exitWatch?.checkSoon();
    this.writtenAt = performance.now();
    this.setPolled(false);
  }

  /** While it is polled, output waits in the kernel for `poll`. Any input ends that, since an answer may be due. */
  setPolled(isPolled: boolean): void {
    if (isPolled === this.isPolled) return;
    this.isPolled = isPolled;
    if (isPolled) this.reader.pause();
    else if (!this.isPaused) this.resume();
  }

  poll(): void {
    while (this.isPolled && !this.isPaused && !this.frozen && !this.reader.destroyed) {
      const length = readOrNothing(this.fd);
      // A short read is not the end: only one that finds nothing waits for what the kernel is still passing on.
      if (length === 0) return;
      this.options.onData(tailBuffer.subarray(0, length));
    }
  }

  /** Stops reading, which in time stops the program. What it has printed when it ends is still delivered. */
  pause(): void {
    this.isPaused = true;
    this.reader.pause();
  }

  resume(): void {
    this.isPaused = false;
    if (!this.reader.destroyed && !this.frozen && !this.isPolled) this.reader.resume();
  }

  /** Leaves all further output in the kernel, for whoever reads next. */
  freeze(): void {
    this.frozen ??= {};
    this.reader.pause();
  }

  thaw(): void {
    const finish = this.frozen?.finish;
    this.frozen = undefined;
    if (!this.isPaused) this.resume();
    finish?.();
  }

  /** Forgets the input that the kernel has had no room for, and returns it. */
  takeQueuedInput(): Buffer {
    return Buffer.concat(this.writer.takeQueued());
  }

  restoreNonBlocking(): void {
    makeNonBlocking(this.reader);
  }

  /** Drops input that the program has not read, the kernel's share too: while that is full, not even ctrl+c gets in. */
  dropQueuedInput(): void {
    this.writer.takeQueued();
    while (this.slave !== undefined && readOrNothing(this.slave) > 0);
  }

  /** Programs that show images divide the size in pixels by that in cells. */
  resize(cols: number, rows: number, cell: CellSize): void {
    this.setPolled(false);
    const pixels = [cols * cell.width, rows * cell.height] as const;
    const [width, height] = Math.max(...pixels) <= MAX_SIDE_PIXELS ? pixels : [0, 0];
    if (!this.reader.destroyed) native.resize(this.fd, cols, rows, width, height);
  }

  /** Hangs up, as closing a terminal window does, and kills a program that ignores it. No callback follows. */
  hangUp(): Promise<void> {
    this.abandoned = true;
    this.closeDescriptor();
    this.signal(this.pid, 'SIGHUP');
    this.exitWatch?.checkSoon();
    const timer = setTimeout(() => this.signal(-this.pid, 'SIGKILL'), KILL_AFTER_MS);
    return this.exited.then(() => clearTimeout(timer));
  }

  private signal(pid: number, signal: NodeJS.Signals): void {
    // Nothing has kept the pid of an adopted program from being used again.
    this.exitWatch?.check();
    try {
      if (this.running) process.kill(pid, signal);
    } catch {
      // It has just ended, or has become another user's.
    }
  }

  private readTail(): void {
    for (let total = 0; total < MAX_TAIL_BYTES && !this.reader.destroyed; ) {
      const length = readOrNothing(this.fd);
      if (length === 0) return;
      total += length;
      this.options.onData(tailBuffer.subarray(0, length));
    }
  }

  private closeDescriptor(): void {
    // Only the first time: by a later one, the number may be another terminal's.
    if (this.writer.isOpen) inheritable.delete(this.fd);
    this.writer.close();
    this.reader.destroy();
    if (this.slave !== undefined) closeSync(this.slave);
    this.slave = undefined;
  }
}

function openSlave(tty: string): number | undefined {
  try {
    return openSync(tty, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  } catch {
    // Out of descriptors. The program has started, and seldom needs this one.
    return undefined;
  }
}

function readOrNothing(fd: number): number {
  try {
    return readSync(fd, tailBuffer);
  } catch {
    return 0;
  }
}
