import { constants as files } from 'node:fs';
import { homedir } from 'node:os';
import { getSystemErrorName } from 'node:util';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../../protocol/request-limits.ts';
import { fileError } from '../../../../protocol/tmux/files.ts';
import type { Connection } from '../../../core/socket/connection.ts';
import { type Caller, decode } from './caller.ts';

/*
 * The client of real tmux only passes its arguments to the socket in `TMUX`, and prints what comes back. We answer it,
 * since a login shell puts it before the shim. It also starts much sooner than Node does.
 */

const PROTOCOL_VERSION = 8;
/** Type, length with the header, version and pid: four bytes each. The length's upper half holds flags. */
const HEADER_BYTES = 16;
const MAX_DATA_BYTES = 16_000;
/** The flag of `-C`. */
const CONTROL_MODE = 0x2000;

const MESSAGE = {
  version: 12,
  flags: 100,
  variable: 105,
  directory: 108,
  longFlags: 111,
  command: 200,
  exit: 203,
  shell: 209,
  readOpen: 300,
  read: 301,
  readDone: 302,
  writeOpen: 303,
  write: 304,
  writeReady: 305,
  writeClose: 306,
} as const;

const stringsIn = (body: Buffer): string[] => body.toString().split('\0').slice(0, -1);

/** The one file that the client is opening or reading. */
interface Transfer {
  stream: number;
  pieces: Buffer[];
  length: number;
  finish(errno: number): void;
}

export class RealTmuxClient {
  private readonly controller = new AbortController();
  private readonly env = new Map<string, string>();
  private cwd = homedir();
  private isControl = false;
  private held: Buffer = Buffer.alloc(0);
  /** Streams 1 and 2 are stdout and stderr. */
  private readonly opened = new Set<number>();
  private lastStream = 2;
  private transfer: Transfer | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly run: (argv: string[], caller: Caller) => Promise<number>,
  ) {
    connection.onBytes = (bytes) => this.receive(bytes);
    connection.onClose(() => {
      this.controller.abort();
      this.transfer?.finish(0);
    });
  }

  private receive(bytes: Buffer): void {
    this.held = Buffer.concat([this.held, bytes]);
    while (this.held.length >= HEADER_BYTES) {
      const { held } = this;
      const length = held.readUInt16LE(4);
      if (held[8] !== PROTOCOL_VERSION || length < HEADER_BYTES) {
        this.send(MESSAGE.version, []);
        this.connection.onBytes = () => {};
        return;
      }
      if (held.length < length) return;
      this.held = held.subarray(length);
      this.handle(held.readUInt32LE(0), held.subarray(HEADER_BYTES, length));
    }
  }

  private handle(type: number, body: Buffer): void {
    const { transfer } = this;
    const [first = 0, second = 0] = [0, 4].map((at) => (body.length >= at + 4 ? body.readInt32LE(at) : 0));
    if (type === MESSAGE.flags || type === MESSAGE.longFlags) this.isControl = (first & CONTROL_MODE) !== 0;
    else if (type === MESSAGE.directory) this.cwd = stringsIn(body)[0] ?? this.cwd;
    else if (type === MESSAGE.variable)
      this.env.set(...((stringsIn(body)[0] ?? '').split(/=(.*)/s) as [string, string]));
    else if (type === MESSAGE.command) void this.serve(stringsIn(body.subarray(4)));
    else if (type === MESSAGE.shell) this.refuse('-c');
    else if (transfer?.stream !== first) return;
    else if (type === MESSAGE.readDone || type === MESSAGE.writeReady) transfer.finish(second);
    else if (type === MESSAGE.read) {
      transfer.length += body.length - 4;
      if (transfer.length > MAX_PASTE_BYTES) transfer.finish(0);
      else transfer.pieces.push(body.subarray(4));
    }
  }

  private refuse(flag: string): void {
    this.print(2, `this is programa's socket, where real tmux cannot use ${flag}: use 'programa tmux'\n`);
    this.send(MESSAGE.exit, [1]);
  }

  private async serve(argv: string[]): Promise<void> {
    if (this.isControl) return this.refuse('-C');
    const pane = /^%(\d+)$/.exec(this.env.get('TMUX_PANE') ?? '')?.[1];
    const code = await this.run(argv.length ? argv : ['new-session'], {
      cwd: this.cwd,
      path: this.env.get('PATH'),
      surfaceId: pane ? `surface:${pane}` : this.env.get('PROGRAMA_SURFACE_ID'),
      isNested: this.env.has('TMUX'),
      signal: this.controller.signal,
      print: (text) => this.print(1, text),
      printError: (line) => this.print(2, `${line}\n`),
      read: async (path, isScript) => {
        const { pieces, length } = await this.open(MESSAGE.readOpen, path, [path === '-' ? 0 : -1]);
        if (length > MAX_PASTE_BYTES) throw pasteTooLongError();
        return decode(Buffer.concat(pieces), isScript);
      },
      write: async (path, text, append) => {
        const { stream } = await this.open(MESSAGE.writeOpen, path, [-1, append ? files.O_APPEND : files.O_TRUNC]);
        this.write(stream, text);
        this.send(MESSAGE.writeClose, [stream]);
      },
    });
    this.send(MESSAGE.exit, [code]);
  }

  private open(type: number, path: string, numbers: number[]): Promise<Transfer> {
    return new Promise((resolve, reject) => {
      const finish = (errno: number): void => {
        this.transfer = undefined;
        const code = errno > 0 && getSystemErrorName(-errno);
        if (this.controller.signal.aborted) reject(new Error('the caller has gone'));
        else if (code) reject(fileError(Object.assign(new Error(`${code}: ${path}`), { code }), path));
        else resolve(transfer);
      };
      const transfer = { stream: ++this.lastStream, pieces: [], length: 0, finish };
      this.transfer = transfer;
      this.send(type, [transfer.stream, ...numbers], Buffer.from(`${path}\0`));
    });
  }

  private print(descriptor: 1 | 2, text: string): void {
    if (!this.opened.has(descriptor)) this.send(MESSAGE.writeOpen, [descriptor, descriptor, 0]);
    this.opened.add(descriptor);
    this.write(descriptor, text);
  }

  private write(stream: number, text: string): void {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += MAX_DATA_BYTES)
      this.send(MESSAGE.write, [stream], bytes.subarray(at, at + MAX_DATA_BYTES));
  }

  private send(type: number, numbers: number[], data: Buffer = Buffer.alloc(0)): void {
    const length = HEADER_BYTES + 4 * numbers.length + data.length;
    this.connection.sendPieces([
      Buffer.from(Int32Array.of(type, length, PROTOCOL_VERSION, -1, ...numbers).buffer),
      data,
    ]);
  }
}
