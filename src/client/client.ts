import { isProgramaError, ProgramaError } from '../protocol/errors.ts';
import { type EventFrame, LineSplitter, type Reply, TYPED_BYTE, TYPED_MARK } from '../protocol/frames.ts';
import type { MethodName, ParamsOf, ResultOf } from '../protocol/methods/index.ts';
import { checkRequestLimits } from '../protocol/request-limits.ts';
import { type Channel, socketChannel } from './channel.ts';
import type { RemoteMachine } from './remote/wire.ts';

export interface CallOptions {
  /** Aborting it cancels the request in the server. */
  signal?: AbortSignal;
}

interface PendingCall {
  method: string;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

/** One connection to a server, typed by the method declarations. */
export class SocketClient {
  /** Receives the frames that answer no request. */
  onEvent: (frame: EventFrame) => void = () => {};
  /** For an attached client: the program has echoed the character last given to `type`. */
  onEcho: ((character: string) => void) | undefined;
  /** Called once, when the connection ends for any reason. */
  onClose: () => void = () => {};

  /** Resolves when the connection has ended. */
  readonly ended: Promise<void>;

  private readonly pending = new Map<unknown, PendingCall>();
  private lastId = 0;

  constructor(
    /** For another machine's, with the host in front. */
    readonly socketPath: string,
    private readonly channel: Channel,
    readonly remote?: RemoteMachine & { host: string },
  ) {
    const lines = new LineSplitter((line) => this.receive(line));
    channel.onData = (bytes) => lines.push(bytes);
    this.ended = new Promise((resolve) => {
      channel.onEnd = () => {
        resolve();
        this.handleClose();
      };
    });
  }

  /** Fails with `transport_error`; `isServerAbsent` tells whether starting a server would help. */
  static async connect(socketPath: string): Promise<SocketClient> {
    return new SocketClient(socketPath, await socketChannel(socketPath));
  }

  get closed(): boolean {
    return this.channel.closed;
  }

  call<Name extends MethodName>(method: Name, params?: ParamsOf<Name>, options?: CallOptions): Promise<ResultOf<Name>> {
    return this.request(method, params, options) as Promise<ResultOf<Name>>;
  }

  /** Like `call`, for a method whose name is known only at run time. */
  request(method: string, params?: unknown, { signal }: CallOptions = {}): Promise<unknown> {
    const id = ++this.lastId;
    const cancel = (): void => this.tell('system.cancel', { id });
    const reply = new Promise((resolve, reject) => {
      if (signal?.aborted) throw new ProgramaError('cancelled', `${method} was cancelled`);
      if (this.closed) throw this.lostError();
      const frame = JSON.stringify({ id, method, params });
      // The server could not tell which request it refuses.
      checkRequestLimits(Buffer.from(frame));
      this.pending.set(id, { method, resolve, reject });
      this.channel.write(`${frame}\n`);
    });
    if (!signal) return reply;
    signal.addEventListener('abort', cancel);
    return reply.finally(() => signal.removeEventListener('abort', cancel));
  }

  /** Sends a request whose reply does not matter. */
  tell<Name extends MethodName>(method: Name, params: ParamsOf<Name>): void {
    if (!this.closed) this.channel.write(`${JSON.stringify({ method, params })}\n`);
  }

  /** For an attached client: one more character, where its last input went. */
  type(character: string): void {
    this.channel.write(`${TYPED_MARK}${character}\n`);
  }

  close(): void {
    this.channel.close();
  }

  private receive(line: Buffer): void {
    if (line[0] === TYPED_BYTE && this.onEcho) {
      this.onEcho(line.toString('utf8', 1));
      return;
    }
    const frame = parseFrame(line);
    if (!frame) {
      this.close();
    } else if ('event' in frame) {
      this.onEvent(frame);
    } else {
      const call = this.pending.get(frame.id);
      this.pending.delete(frame.id);
      if (frame.ok) call?.resolve(frame.result);
      else call?.reject(new ProgramaError(frame.error.code, frame.error.message, frame.error.data));
    }
  }

  private handleClose(): void {
    for (const call of this.pending.values()) call.reject(this.lostError(call.method));
    this.pending.clear();
    this.onClose();
  }

  private lostError(unanswered?: string): ProgramaError {
    const lost = `lost the connection to the server on ${this.socketPath}`;
    if (!unanswered) return new ProgramaError('transport_error', lost);
    return new ProgramaError('transport_error', `${lost}; ${unanswered} may or may not have been carried out`, {
      unanswered,
    });
  }
}

/** Undefined when something other than a server of ours is on the socket. */
function parseFrame(line: Buffer): Reply | EventFrame | undefined {
  try {
    const frame = JSON.parse(line.toString());
    return frame.event || frame.ok || frame.error ? frame : undefined;
  } catch {
    return undefined;
  }
}

export function isServerAbsent(error: unknown): boolean {
  return isProgramaError(error) && (error.data?.errno === 'ENOENT' || error.data?.errno === 'ECONNREFUSED');
}
