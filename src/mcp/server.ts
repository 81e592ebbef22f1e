import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  type ProgressNotification,
  type ProgressToken,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { type Endpoint, localEndpoint } from '../client/endpoint.ts';
import { publicMethods } from '../protocol/methods/index.ts';
import type { SocketChoice } from '../protocol/paths.ts';
import { RELEASE } from '../protocol/release.ts';
import { Connection } from './connection.ts';
import { log, toRpcError } from './failures.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { readResource, SURFACE_TEXT, TREE } from './resources.ts';
import { StdioTransport } from './stdio-transport.ts';
import { Subscriptions } from './subscriptions.ts';
import { Catalog, type CatalogOptions } from './tools/catalog.ts';
import { catalogTools } from './tools/catalog-tools.ts';
import { customTool } from './tools/custom-tool.ts';
import { methodTools } from './tools/method-tools.ts';
import { callTool, listingOf } from './tools/tool.ts';

const PROGRESS_INTERVAL_MS = 1000;

const SOCKET_SOURCES: Record<SocketChoice['source'], string> = {
  flag: 'explicit override',
  PROGRAMA_SOCKET_PATH: 'PROGRAMA_SOCKET_PATH override',
  PROGRAMA_SOCKET: 'PROGRAMA_SOCKET override',
  default: 'discovery',
};

/** The MCP server. It uses the SDK's low-level class, because the other one calls only the tools that it lists. */
export class ToolServer {
  /** Called when the input has ended, and all of it is answered. */
  onClose: () => void = () => {};

  private readonly connection: Connection;
  private readonly subscriptions: Subscriptions;
  private readonly catalog: Catalog;
  private readonly mcp = new Server(
    { name: 'programa', version: RELEASE },
    { capabilities: { tools: { listChanged: true }, resources: { subscribe: true } }, instructions: INSTRUCTIONS },
  );

  constructor(
    private readonly socket: SocketChoice | Endpoint,
    options: CatalogOptions,
  ) {
    const endpoint = 'path' in socket ? localEndpoint(socket.path) : socket;
    this.connection = new Connection(endpoint);
    const notify = (uri: string): void => void this.mcp.sendResourceUpdated({ uri });
    this.subscriptions = new Subscriptions(endpoint, () => this.connection.open(), notify);
    this.catalog = new Catalog(options);
    for (const tool of [...methodTools(publicMethods, this.connection), ...catalogTools(this.catalog)]) {
      this.catalog.add(tool);
    }
    this.serveTools();
    this.serveResources();
    this.mcp.onerror = (error) => log(error.message);
    this.mcp.onclose = () => {
      this.subscriptions.clear();
      void this.connection.close().then(() => this.onClose());
    };
  }

  register(definition: unknown): void {
    this.catalog.add(customTool(definition, this.connection));
    this.announceTools();
  }

  unregister(name: string): boolean {
    const removed = this.catalog.remove(name);
    if (removed) this.announceTools();
    return removed;
  }

  async start(): Promise<void> {
    const { socket } = this;
    log(
      'path' in socket
        ? `control socket ${socket.path} (via ${SOCKET_SOURCES[socket.source]})`
        : `control socket on ${socket.host} (via ssh)`,
    );
    await this.mcp.connect(new StdioTransport());
  }

  private announceTools(): void {
    if (this.mcp.transport && this.mcp.getClientVersion()) void this.mcp.sendToolListChanged();
  }

  private serveTools(): void {
    this.mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: this.catalog.listed.map(listingOf) }));
    this.mcp.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) =>
      withRpcErrors(async () => {
        const tool = this.catalog.get(params.name);
        const timer = reportProgress(params._meta?.progressToken, sendNotification);
        return callTool(tool, params.arguments ?? {}, signal).finally(() => clearInterval(timer));
      }),
    );
  }

  private serveResources(): void {
    this.mcp.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [TREE] }));
    this.mcp.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [SURFACE_TEXT] }));
    this.mcp.setRequestHandler(ReadResourceRequestSchema, ({ params }) =>
      withRpcErrors(async () => ({ contents: [await readResource(params.uri, this.connection)] })),
    );
    this.mcp.setRequestHandler(SubscribeRequestSchema, ({ params }) =>
      withRpcErrors(() => this.subscriptions.add(params.uri).then(() => ({}))),
    );
    this.mcp.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => {
      this.subscriptions.remove(params.uri);
      return {};
    });
  }
}

function withRpcErrors<Result>(handle: () => Promise<Result>): Promise<Result> {
  return handle().catch((error) => Promise.reject(toRpcError(error)));
}

/** Counts the seconds of a long call, which keeps the client from giving up on it. */
function reportProgress(
  progressToken: ProgressToken | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): NodeJS.Timeout | undefined {
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const report = (): void => {
    progress += PROGRESS_INTERVAL_MS / 1000;
    void send({
      method: 'notifications/progress',
      params: { progressToken, progress, message: `Waited ${progress} s` },
    });
  };
  return setInterval(report, PROGRESS_INTERVAL_MS).unref();
}
