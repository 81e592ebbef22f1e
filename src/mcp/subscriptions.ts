import { setTimeout as delay } from 'node:timers/promises';
import type { SocketClient } from '../client/client.ts';
import type { Endpoint } from '../client/endpoint.ts';
import { stayConnected } from '../client/reconnect.ts';
import { hasCode, messageOf } from '../protocol/errors.ts';
import { log } from './failures.ts';
import { type Address, parseUri, readTree } from './resources.ts';

/** The least time between two notifications about one resource. */
const COALESCE_MS = 250;
/** Enough of a terminal to show a change that printed nothing, such as a cleared history. */
const COMPARED_LINES = 200;

/** Follows one resource, on a connection of its own, from one server to the next. */
class ResourceWatch {
  private readonly controller = new AbortController();
  private client: SocketClient | undefined;
  /** The resource as it last looked. Undefined while it does not exist. */
  private seen: string | undefined;
  private followsOutput = false;
  private hasChanged = false;
  private isStale = false;
  private isRefreshing = false;

  constructor(
    private readonly address: Address,
    private readonly notify: () => void,
  ) {}

  /** Fails if the server has no such resource. With no server, it waits for one. */
  async start(endpoint: Endpoint, open: () => Promise<SocketClient>): Promise<void> {
    try {
      this.seen = await this.look(await open());
    } catch (error) {
      if (!hasCode(error, 'transport_error')) throw error;
    }
    stayConnected(endpoint, (client) => this.setUp(client), this.controller.signal).catch(report);
  }

  stop(): void {
    this.controller.abort();
  }

  private async setUp(client: SocketClient): Promise<void> {
    client.onEvent = ({ event }) => {
      this.hasChanged ||= event === 'output';
      void this.refresh();
    };
    await client.call('subscribe', { classes: ['tree'] });
    // Another server's resource is a new one, even if it reads the same.
    this.hasChanged ||= this.client !== undefined;
    this.client = client;
    this.followsOutput = false;
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    while (this.isStale && this.client) {
      this.isStale = false;
      await this.compare(this.client).catch(report);
      await delay(COALESCE_MS, undefined, { ref: false });
    }
    this.isRefreshing = false;
  }

  private async compare(client: SocketClient): Promise<void> {
    const { address, hasChanged } = this;
    this.hasChanged = false;
    let now: string | undefined;
    try {
      // After a restart, the surface may appear later than the server.
      if (address.kind === 'text' && !this.followsOutput) {
        await client.call('subscribe', { classes: ['tree', 'output'], surface_ids: [address.surface_id] });
        this.followsOutput = true;
      }
      now = await this.look(client);
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error;
    }
    if ((hasChanged || now !== this.seen) && !this.controller.signal.aborted) this.notify();
    this.seen = now;
  }

  private async look(client: SocketClient): Promise<string> {
    const { address } = this;
    if (address.kind === 'tree') return readTree(client, address.workspace_id);
    const lines = Math.min(address.lines, COMPARED_LINES);
    return (await client.call('surface.read_text', { surface_id: address.surface_id, lines })).text;
  }
}

function report(error: unknown): void {
  if (!hasCode(error, 'transport_error')) log(`a subscription failed: ${messageOf(error)}`);
}

/** The resources that the MCP client has subscribed to, by URI. */
export class Subscriptions {
  private readonly watches = new Map<string, ResourceWatch>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly open: () => Promise<SocketClient>,
    private readonly notify: (uri: string) => void,
  ) {}

  async add(uri: string): Promise<void> {
    if (this.watches.has(uri)) return;
    const watch = new ResourceWatch(parseUri(uri), () => this.notify(uri));
    this.watches.set(uri, watch);
    try {
      await watch.start(this.endpoint, this.open);
    } catch (error) {
      this.remove(uri);
      throw error;
    }
  }

  remove(uri: string): void {
    this.watches.get(uri)?.stop();
    this.watches.delete(uri);
  }

  clear(): void {
    for (const uri of this.watches.keys()) this.remove(uri);
  }
}
