import { setTimeout as delay } from 'node:timers/promises';
import type { CallOptions, SocketClient } from '../../../client/client.ts';
import type { ClientEvent } from '../../../protocol/client-events.ts';
import { hasCode, ProgramaError } from '../../../protocol/errors.ts';
import type { EventFrame } from '../../../protocol/frames.ts';
import type { KeyEvent } from '../../../vt/input/events.ts';
import { type Input, InputLog } from './input-log.ts';

/** Even if JSON escapes every character, a piece stays well under the largest request. */
const PASTE_PART_LENGTH = 256 * 1024;
const RESTART_RETRY_MS = 100;

export interface Resumption {
  /** The server has not met this client before: it has been restarted. */
  isNewServer: boolean;
  /** Some input never arrived, and is no longer here. */
  lostInput: boolean;
}

/**
 * The client's one way to the server, over one connection after another. Between two, calls wait. A call that was
 * under way fails, since its fate is unknown. Input reaches a program once at most.
 */
export class ServerLink {
  onEvent: (frame: EventFrame) => void = () => {};
  /** The program has echoed the character last given to `type`. */
  onEcho: (character: string) => void = () => {};

  private client: SocketClient | undefined;
  /** The connection, once it is ready for calls and input. */
  private live: SocketClient | undefined;
  private handedOver: SocketClient | undefined;
  private readonly waiting: ((client: SocketClient) => void)[] = [];
  private readonly log = new InputLog();
  private readonly clientId = `${process.pid}-${Date.now()}-${Math.random()}`;

  /** Undefined for a server on this machine. */
  get remote(): SocketClient['remote'] {
    return this.client?.remote;
  }

  /** Takes a connection that is about to attach. */
  use(client: SocketClient): void {
    this.client = client;
    client.onEvent = (frame) => {
      const event = frame as ClientEvent;
      if (event.event !== 'client.handover') return this.onEvent(frame);
      this.live = undefined;
      this.handedOver = client;
      this.log.sent = event.inputsReceived;
    };
    client.onEcho = (character) => this.onEcho(character);
    client.onClose = () => {
      if (this.live === client) this.live = undefined;
    };
  }

  /** Once that connection is attached: sends the input that the server lacks, and then the calls that have waited. */
  async resume(client: SocketClient): Promise<Resumption> {
    const { sent } = this.log;
    const { inputs_received, is_new } = await client.call('client.resume', {
      client_id: this.clientId,
      inputs_sent: sent,
    });
    // Both came in one read, and what we sent now would be ignored.
    if (this.handedOver === client) throw new ProgramaError('transport_error', 'the server is restarting');
    const missing = this.log.rewind(inputs_received);
    this.live = client;
    for (const input of missing ?? []) this.send(input);
    for (const proceed of this.waiting.splice(0)) proceed(client);
    return { isNewServer: is_new, lostInput: !missing };
  }

  readonly call: SocketClient['call'] = (method, params, options) => this.request(method, params, options) as never;

  request(method: string, params?: unknown, options?: CallOptions): Promise<unknown> {
    const send = (client: SocketClient): Promise<unknown> =>
      client.request(method, params, options).catch(async (error: unknown) => {
        if (!hasCode(error, 'unavailable') || !error.data?.restarting) throw error;
        // It was refused, so repeating it is safe.
        await delay(RESTART_RETRY_MS);
        return this.request(method, params, options);
      });
    return this.live ? send(this.live) : new Promise((resolve) => this.waiting.push((client) => resolve(send(client))));
  }

  /** Dropped while there is no connection. */
  readonly tell: SocketClient['tell'] = (method, params) => this.client?.tell(method, params);

  send(input: Input): void {
    const { surfaceId: surface_id, events } = input;
    const client = this.record(input);
    if (!client) return;
    const [first] = events;
    if (first?.type !== 'paste') {
      client.tell('client.input', { surface_id, events });
      return;
    }
    let start = 0;
    do {
      const text = first.text.slice(start, start + PASTE_PART_LENGTH);
      start += PASTE_PART_LENGTH;
      client.tell('client.paste_part', { surface_id, text, last: start >= first.text.length });
    } while (start < first.text.length);
  }

  /** The short way, for a plain character that follows other input to the same surface. */
  type(surfaceId: string, event: KeyEvent): void {
    this.live?.type(event.key);
    this.record({ surfaceId, events: [event] });
  }

  /** Returns the connection to write it to, if there is one. */
  private record(input: Input): SocketClient | undefined {
    this.log.add(input);
    if (this.live) this.log.sent++;
    return this.live;
  }
}
