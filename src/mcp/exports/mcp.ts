// `programa/mcp`
import { chooseSocket } from '../../protocol/paths.ts';
import { ToolServer } from '../server.ts';
import type { McpServer, McpServerOptions, ToolDefinition } from './types.ts';

export type { Client, McpServer, McpServerOptions, ToolDefinition } from './types.ts';

/** Gives `execute` the argument types of the input schema. */
export function defineTool<Args = Record<string, unknown>>(tool: ToolDefinition<Args>): ToolDefinition<Args> {
  return tool;
}

/** An MCP server with the built-in tools and resources. */
export function createMcpServer({ socketPath, ...options }: McpServerOptions = {}): McpServer {
  const server = new ToolServer(chooseSocket({ socket: socketPath }), options);
  return {
    registerTool: (tool) => server.register(tool),
    registerTools(tools): void {
      for (const tool of tools) server.register(tool);
    },
    unregisterTool: (name) => server.unregister(name),
    start: () => server.start(),
  };
}
