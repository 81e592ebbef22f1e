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
  /** Runs another command line over this connection, and returns its context. */
  runLine: (argv: string[]) => Promise<Context> = () => Promise.reject(new Error('no command line is running'));
  /** In a batch, the answer that `callAhead` has not waited for. */
  answer?: Promise<unknown>;
  /** Of a batch. It is kept only while keys are on their way, since those leave it as it is. */
  knownTree?: ResultOf<'system.tree'>;
  private connection?: Promise<SocketClient>;

  /** It shares the connection of the `batch` that it is a line of. */
  constructor(
    readonly globals: Globals,
    private readonly batch?: Context,
  ) {
    this.connection = batch?.connection;
    this.socket = batch?.socket ?? chooseSocket({ socket: globals.socket, name: globals.L });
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
    if (this.batch) this.batch.knownTree = undefined;
    const client = await this.connect();
    return client.call(method, params, options).catch((error: unknown) => {
      if (hasCode(error, 'method_not_found')) return withUpgradeAdvice(client, error);
      throw error;
    });
  };

  /** For a method that the server carries out at once, and that prints only with `--json`. A batch goes on meanwhile. */
  async callAhead<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<void> {
    if (!this.batch || this.globals.json || this.isFollowed) return this.out.result(await this.call(method, params));
    this.answer = (await this.connect()).call(method, params);
    // The batch reports a failure, once it has printed the lines before.
    this.answer.catch(() => {});
  }

  async tree(): Promise<ResultOf<'system.tree'>> {
    const tree = this.batch?.knownTree ?? (await this.call('system.tree', { all_windows: true }));
    if (this.batch) this.batch.knownTree = tree;
    return tree;
  }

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
