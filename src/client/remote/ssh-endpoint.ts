import { writeSync } from 'node:fs';
import { ProgramaError } from '../../protocol/errors.ts';
import { SocketClient } from '../client.ts';
import type { ConnectOptions, Endpoint } from '../endpoint.ts';
import { SshSession } from './ssh-session.ts';
import type { RemoteMachine, SocketFlags } from './wire.ts';

/** A connection to a server, on a session whose far side has said `connected`. */
export function clientOn(session: SshSession, machine: RemoteMachine): SocketClient {
  const { host } = session;
  return new SocketClient(`${host}:${machine.socketPath}`, session, { ...machine, host });
}

/** A server on another machine. Each connection is one run of ssh. */
export class SshEndpoint implements Endpoint {
  private hasGoneSilent = false;

  constructor(
    readonly host: string,
    private readonly flags: SocketFlags,
  ) {}

  readonly onSilence = (): void => {
    this.hasGoneSilent = true;
  };

  async connect({ start = false, mayPrompt, signal }: ConnectOptions = {}): Promise<SocketClient> {
    const { host, flags, onSilence } = this;
    const onStderr = mayPrompt ? (bytes: Buffer): unknown => writeSync(2, bytes) : undefined;
    const options = { mayPrompt, signal, onStderr, onSilence, alone: this.hasGoneSilent };
    const session = new SshSession(host, { type: 'connect', flags, start }, options);
    try {
      const message = await session.next();
      if (message.type === 'connected') return clientOn(session, message.machine);
      throw new ProgramaError('unavailable', `programa on ${host} ended before it had connected`);
    } catch (error) {
      session.close();
      throw error;
    }
  }
}
