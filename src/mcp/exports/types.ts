// The types that the package exports. They name neither Node's types nor the MCP SDK's, so users need neither.
import type { ServerEvent } from '../../protocol/events.ts';
import type { MethodName as AnyMethodName, ParamsOf, ResultOf } from '../../protocol/methods/index.ts';

export type MethodName = Exclude<AnyMethodName, `${'client' | 'hook'}.${string}`>;

/** Calls a server's socket methods. A failure is a `ProgramaError`. */
export interface Client {
  call<Name extends MethodName>(
    method: Name,
    params?: ParamsOf<Name>,
    options?: { signal?: AbortSignal },
  ): Promise<ResultOf<Name>>;
}

/** A connection of the caller's own. */
export interface ConnectedClient extends Client {
  /** Replaces the connection's subscription and its listener. The method `unsubscribe` ends it. */
  subscribe(params: ParamsOf<'subscribe'>, onEvent: (event: ServerEvent) => void): Promise<ResultOf<'subscribe'>>;
  /** Resolves when the connection has ended, from either side. */
  readonly closed: Promise<void>;
  close(): void;
}

export interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Validation<Value> = { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** The part of the Standard Schema interface that checks a value. */
export interface StandardValidator<Value> {
  readonly '~standard': { readonly validate: (value: unknown) => Validation<Value> | Promise<Validation<Value>> };
}

type ToJsonSchema = (options: { readonly target: 'draft-2020-12' }) => Record<string, unknown>;

/** A schema of any library that follows Standard Schema and Standard JSON Schema, as zod does from 4.2. */
export interface StandardSchema<Value> {
  readonly '~standard': StandardValidator<Value>['~standard'] & {
    readonly jsonSchema: { readonly input: ToJsonSchema; readonly output: ToJsonSchema };
  };
}

export interface JsonSchema {
  readonly type: 'object';
  readonly [keyword: string]: unknown;
}

export interface ToolDefinition<Args = Record<string, unknown>> {
  /** Up to 64 letters, digits, `_` and `-`. Only a tool whose name starts with `focus_` may move focus. */
  name: string;
  description: string;
  inputSchema: StandardSchema<Args> | JsonSchema;
  outputSchema?: StandardSchema<unknown> | JsonSchema;
  /** `static` puts it in `tools/list`. Default: `discoverable`, found through `tool_search`. */
  exposure?: 'static' | 'discoverable';
  /** Sets the annotations. A `read` tool may call only methods that read. Default: `destructive`. */
  effect?: 'read' | 'write' | 'destructive';
  /** Registers it when its module is in `~/.config/programa/tools`. */
  autoRegister?: boolean;
  /** Returns the result: an object, or another value that then becomes `{result}`. */
  execute(args: Args, client: Client, call: { signal: AbortSignal }): unknown;
}

export interface McpServerOptions {
  /** Default: the socket that `programa` would use. */
  socketPath?: string;
  /** `all` puts every tool in `tools/list`. */
  tools?: 'default' | 'all';
  /** Leaves out every tool that changes anything. */
  readOnly?: boolean;
}

export interface McpServer {
  /** Throws if the definition is malformed, or its name is taken. */
  registerTool(tool: ToolDefinition<unknown>): void;
  registerTools(tools: readonly ToolDefinition<unknown>[]): void;
  /** Removes a tool, built in or not. False if there was none. */
  unregisterTool(name: string): boolean;
  /** Starts to serve on stdin and stdout, and does so until the input ends. */
  start(): Promise<void>;
}
