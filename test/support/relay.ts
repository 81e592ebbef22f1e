import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import type { Sandbox } from './sandbox.ts';

type Address = { path: string } | { host: string; port: number };

interface Pair {
  near: Socket;
  far: Socket;
  /** What is thrown away: nothing, the server's bytes, or all. */
  loses: 'nothing' | 'replies' | 'all';
}

/** Stands between clients and a server, as a network that a test can break. */
export class Relay {
  /** All that clients have sent, whether or not it was passed on. */
  heard = '';
  /** These see bytes as Latin-1, one read at a time. */
  editRequest = (text: string): string => text;
  editReply = (text: string): string => text;
  private readonly pairs = new Set<Pair>();
  private held: Socket[] | undefined;
  private readonly server: Server = createServer((near) => {
    near.on('error', () => {});
    if (this.held) this.held.push(near);
    else this.join(near);
  });

  private constructor(private readonly to: Address) {}

  static async start(box: Sandbox, from: Address, to: Address): Promise<Relay> {
    const relay = new Relay(to);
    await once(relay.server.listen(from), 'listening');
    box.onCleanup(() => relay.close());
    return relay;
  }

  get port(): number {
    return (this.server.address() as { port: number }).port;
  }

  /** The present connections stay open, and lose bytes. Neither end hears when the other closes. */
  lose(what: 'replies' | 'all'): void {
    for (const pair of this.pairs) pair.loses = what;
  }

  /** Ends the present connections. The server hears of it unless they were losing bytes. */
  cut(): void {
    for (const { near } of this.pairs) near.destroy();
  }

  /** New connections are accepted, and not answered until `release`. */
  hold(): void {
    this.held = [];
  }

  release(): void {
    for (const near of this.held ?? []) if (!near.destroyed) this.join(near);
    this.held = undefined;
  }

  close(): void {
    this.server.close();
    for (const socket of [...(this.held ?? []), ...[...this.pairs].flatMap(({ near, far }) => [near, far])]) {
      socket.destroy();
    }
  }

  private join(near: Socket): void {
    const far = connect(this.to).on('error', () => {});
    const pair: Pair = { near, far, loses: 'nothing' };
    this.pairs.add(pair);
    near.on('data', (bytes) => {
      this.heard += bytes.toString('latin1');
      if (pair.loses !== 'all') far.write(this.editRequest(bytes.toString('latin1')), 'latin1');
    });
    far.on(
      'data',
      (bytes) => pair.loses === 'nothing' && near.write(this.editReply(bytes.toString('latin1')), 'latin1'),
    );
    near.on('close', () => pair.loses === 'nothing' && far.end());
    far.on('close', () => pair.loses === 'nothing' && near.end());
  }
}

/** A second socket for the sandbox's server. */
export async function relayed(box: Sandbox): Promise<{ relay: Relay; path: string }> {
  const path = `${box.home}/relay`;
  return { relay: await Relay.start(box, { path }, { path: box.socketPath }), path };
}
