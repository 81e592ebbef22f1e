import type { Socket } from 'node:net';
import { adopt, readingInto, writeText } from '../../../client/socket-io.ts';
import { cancelledError, type ProgramaError } from '../../../protocol/errors.ts';
import {
  type EventFrame,
  LineSplitter,
  MAX_REQUEST_BYTES,
  type Reply,
  type RequestId,
} from '../../../protocol/frames.ts';
import type { Method } from '../../../protocol/methods/define.ts';
import type { MethodName, ParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { MAX_PASTE_BYTES, pasteTooLongError, tooLongError } from '../../../protocol/request-limits.ts';
import type { ViewOf } from '../../model/state.ts';

/** The pieces so far of a caller's text that is too long for one request. */
class HeldText {
  private pieces: string[] = [];
  private length = 0;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  add(piece: string): void {
    this.length += piece.length;
    if (this.length <= MAX_PASTE_BYTES) this.pieces.push(piece);
  }

  /** The whole text, which ends in this piece. */
  finish(last: string): string {
    const text = this.pieces.join('') + last;
    const isTooLong = this.length > MAX_PASTE_BYTES || Buffer.byteLength(text) > MAX_PASTE_BYTES;
    this.pieces = [];
    this.length = 0;
    if (isTooLong) throw pasteTooLongError();
    return text;
  }
}

/** With this much unread, a caller's further requests wait until it has caught up. */
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;
/** The longest that a burst of requests from one caller may keep everyone else waiting. */
const TURN_MS = 2;
/** After a half-close, only a write shows that the caller has gone altogether. */
const PROBE_INTERVAL_MS = 1000;

export interface RunningRequest {
  id: RequestId;
  /** A subscription has none. */
  method?: Method;
  controller: AbortController;
}

/** On whose behalf a feature calls a method. */
export interface Origin {
  connection?: Connection;
  /** Default: the connection's selection. */
  viewOf?: ViewOf;
  signal?: AbortSignal;
}

export type InnerCall = <Name extends MethodName>(
  origin: Origin,
  name: Name,
  params: ParamsOf<Name>,
) => Promise<ResultOf<Name>>;

/** One caller: its frames in and out, and the requests that it is waiting for. */
export class Connection {
  /** Called when a backlog has been written. */
  onDrain: () => void = () => {};
  /** While set, it gets what the caller sends, in place of the dispatcher. The bytes are valid during the call. */
  onBytes: ((bytes: Buffer) => void) | undefined;
  readonly heldText = new HeldText();

  private readonly socket: Socket;
  private readonly lines: LineSplitter;
  private readonly running = new Set<RunningRequest>();
  private waiting: Buffer[] = [];
  private waitingIsCopied = false;
  private readonly closeListeners: (() => void)[] = [];
  private probeTimer: NodeJS.Timeout | undefined;
  private hasRead = false;
  private paused = false;
  private inputEnded = false;

  constructor(
    accepted: Socket,
    private readonly onLine: (line: Buffer) => void,
    private readonly onGone: () => void = () => {},
    onFirstBytes?: (bytes: Buffer) => void,
  ) {
    const onExceeded = (): void => this.fail(null, tooLongError());
    const lines = new LineSplitter((line) => this.waiting.push(line), { bytes: MAX_REQUEST_BYTES, onExceeded });
    this.lines = lines;
    const socket = adopt(
      accepted,
      readingInto((bytes) => {
        if (!this.hasRead) onFirstBytes?.(bytes);
        this.hasRead = true;
        if (this.onBytes) return this.onBytes(bytes);
        lines.push(bytes);
        this.waitingIsCopied = false;
        this.work();
      }),
    );
    this.socket = socket.resume();
    socket.on('end', () => {
      this.inputEnded = true;
      lines.end();
      this.work();
    });
    socket.on('drain', () => this.onDrain());
    // A failed socket closes next, which is all that matters.
    socket.on('error', () => {});
    socket.on('close', () => this.handleClose());
  }

  get isBacklogged(): boolean {
    return this.socket.writableNeedDrain;
  }

  get unreadBytes(): number {
    return this.socket.writableLength;
  }

  get runningMethods(): Method[] {
    return [...this.running].flatMap(({ method }) => method ?? []);
  }

  /** Gives up the socket, paused, if this server holds nothing of the caller's: no request, subscription or screen. */
  detachIfIdle(): Socket | undefined {
    const { socket } = this;
    const held = this.running.size + this.waiting.length + this.closeListeners.length + socket.writableLength;
    if (held > 0 || this.paused || this.inputEnded || socket.destroyed || !this.lines.isBetweenLines) return undefined;
    if (!this.heldText.isEmpty) return undefined;
    this.onGone();
    return socket.pause().removeAllListeners('close');
  }

  /** Says that no more will be sent, and reads on until the caller has closed its side. */
  end(): Promise<void> {
    return new Promise((resolve) => this.socket.once('close', () => resolve()).end());
  }

  send(frame: Reply | EventFrame): void {
    this.sendLine(`${JSON.stringify(frame)}\n`);
  }

  sendLine(line: string): void {
    if (this.socket.writable) writeText(this.socket, line);
  }

  /** A frame that is encoded already. */
  sendPieces(pieces: Buffer[]): void {
    if (!this.socket.writable) return;
    this.batch(() => {
      for (const piece of pieces) this.socket.write(piece);
    });
  }

  /** What `write` sends goes out together, so that the other side sees all of it or none. */
  batch(write: () => void): void {
    this.socket.cork();
    try {
      write();
    } finally {
      this.socket.uncork();
    }
  }

  fail(id: RequestId, { code, message, data }: ProgramaError): void {
    this.send({ id, ok: false, error: { code, message, data } });
  }

  /** Like `onDrain`, for any number of listeners. Returns the way to stop. */
  whenDrained(listener: () => void): () => void {
    this.socket.on('drain', listener);
    return () => this.socket.off('drain', listener);
  }

  onClose(listener: () => void): void {
    this.closeListeners.push(listener);
  }

  /** Keeps a request open to cancelling, and the connection open to its reply, until `finished` settles. */
  track(request: RunningRequest, finished: Promise<void>): void {
    this.running.add(request);
    // It waited its turn, and the caller left meanwhile.
    if (this.socket.destroyed) this.cancel(request.id);
    void finished.finally(() => {
      this.running.delete(request);
      this.endIfDone();
    });
  }

  cancel(id: RequestId): boolean {
    const matching = [...this.running].filter((request) => request.id === id);
    for (const { controller } of matching) controller.abort(cancelledError());
    return matching.length > 0;
  }

  private work(): void {
    if (this.paused) return;
    const deadline = this.waiting.length > 1 ? performance.now() + TURN_MS : 0;
    for (let line = this.waiting.shift(); line; line = this.waiting.shift()) {
      this.onLine(line);
      const isFull = this.socket.writableLength > MAX_UNREAD_BYTES;
      if (isFull || (this.waiting.length > 0 && performance.now() > deadline)) {
        this.pause(isFull);
        return;
      }
    }
    this.endIfDone();
  }

  private pause(untilDrained: boolean): void {
    this.paused = true;
    // They lie in the read buffer, which others will use meanwhile.
    if (!this.waitingIsCopied) this.waiting = this.waiting.map((line) => Buffer.from(line));
    this.waitingIsCopied = true;
    this.socket.pause();
    const resume = (): void => {
      this.socket.off('drain', resume).off('close', resume);
      this.paused = false;
      this.socket.resume();
      this.work();
    };
    if (untilDrained) this.socket.on('drain', resume).on('close', resume);
    else setImmediate(resume);
  }

  private endIfDone(): void {
    if (!this.inputEnded || this.waiting.length > 0 || this.socket.destroyed) return;
    if (this.running.size === 0) this.socket.end();
    else this.probeTimer ??= setInterval(() => this.socket.write(''), PROBE_INTERVAL_MS);
  }

  private handleClose(): void {
    clearInterval(this.probeTimer);
    for (const { id } of this.running) this.cancel(id);
    this.onGone();
    for (const listener of this.closeListeners) listener();
  }
}
