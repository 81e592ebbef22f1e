import { existsSync, realpathSync } from 'node:fs';
import type { SocketClient } from '../client/client.ts';
import { type Endpoint, localEndpoint } from '../client/endpoint.ts';
import { withUpgradeAdvice } from '../client/older-server.ts';
import { hasCode } from '../protocol/errors.ts';
import type { MethodName, ParamsOf, ResultOf } from '../protocol/methods/index.ts';
import { chooseSocket, type SocketChoice } from '../protocol/paths.ts';
import type { Globals } from './globals.ts';
import { Output } from './output.ts';

export interface TargetFlags {
  window?: string;
  workspace?: string;
  pane?: string;
  surface?: string;
  /** Other names for a surface. */
  panel?: string;
  tab?: string;
}

/** The params that route a request. */
export interface Target {
  window_id?: string;
  workspace_id?: string;
  pane_id?: string;
  surface_id?: string;
}

type ObjectNamedBy<Key> = Key extends `${infer Kind}_ref` ? Kind : never;

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** What a running command has to work with: the server, the caller's place in it, and the output. */
export class Context {
  readonly socket: SocketChoice;
  endpoint: Endpoint;
  readonly out: Output;
  exitCode = 0;
  /** Other commands of a `;` chain come after this one. */
  isFollowed = false;
  /** What an earlier command of the chain made or chose. Later ones act on it by default. */
  chainTarget?: Target;
  /** Runs after the last command of the chain. */
  finale?: () => Promise<void>;
  /** Runs another command line over this connection, and returns its exit code. */
  runLine: (argv: string[]) => Promise<number> = () => Promise.reject(new Error('no command line is running'));
  private connection?: Promise<SocketClient>;

  /** It shares the connection of a `parent`. */
  constructor(
    readonly globals: Globals,
    parent?: Context,
  ) {
    this.connection = parent?.connection;
    this.socket = chooseSocket({ socket: globals.socket, name: globals.L });
    this.endpoint = localEndpoint(this.socket.path);
    this.out = new Output(globals.json ?? false, globals['id-format']);
  }

  connect(): Promise<SocketClient> {
    this.connection ??= this.endpoint.connect({ mayPrompt: true });
    return this.connection;
  }

  connectOrStart(): Promise<SocketClient> {
    this.connection ??= this.endpoint.connect({ start: true, mayPrompt: true });
    return this.connection;
  }

  readonly call: SocketClient['call'] = async (method, params, options) => {
    const client = await this.connect();
    return client.call(method, params, options).catch((error: unknown) => {
      if (hasCode(error, 'method_not_found')) return withUpgradeAdvice(client, error);
      throw error;
    });
  };

  /** Calls a method, and prints `OK` with the handles of these objects, or what a dry run would end. */
  async perform<Name extends MethodName>(
    method: Name,
    params: ParamsOf<Name>,
    ...objects: ObjectNamedBy<keyof ResultOf<Name>>[]
  ): Promise<void> {
    const result: object = await this.call(method, params);
    if (!this.out.preview(result)) this.out.ok<string>(result, ...objects);
  }

  /** Returns once the server has gone. */
  async shutDown(): Promise<object> {
    const client = await this.connect();
    const result = await client.call('system.shutdown');
    await client.ended;
    return result;
  }

  get isConnected(): boolean {
    return this.connection !== undefined;
  }

  /** The pane that the command runs in, if that is one of this server's. */
  caller(): Pick<Target, 'surface_id' | 'workspace_id'> | undefined {
    const { PROGRAMA_SURFACE_ID: surface, PROGRAMA_WORKSPACE_ID: workspace } = process.env;
    if (this.endpoint.host || (!surface && !workspace)) return undefined;
    if (this.socket.source === 'flag' && realPath(this.socket.path) !== realPath(chooseSocket().path)) return undefined;
    // A tab can move to another workspace, but its program's environment stays as it was.
    return surface ? { surface_id: surface } : { workspace_id: workspace };
  }

  /** What the flags name, else the caller's own pane. When it is empty, the server takes what has focus. */
  target(flags: TargetFlags = {}): Target {
    const { window = this.globals.window, workspace, pane, surface = flags.panel ?? flags.tab } = flags;
    if (!(window || workspace || pane || surface)) return this.chainTarget ?? this.caller() ?? {};
    return { window_id: window, workspace_id: workspace, pane_id: pane, surface_id: surface };
  }
}
