import { parseArgs } from 'node:util';
import { chooseSocket, type SocketChoice } from '../protocol/paths.ts';
import type { CatalogOptions } from './tools/catalog.ts';

export const HELP = `Usage: programa-mcp [options]

Serves programa's tools and resources to a coding agent, with MCP on stdin and stdout.

Options:
  --socket <path>  The server's socket. Default: $PROGRAMA_SOCKET_PATH, else the default one
  -L <name>        A separate server, by name
  --tools <which>  What tools/list shows: default or all. Default: $PROGRAMA_MCP_TOOLS
  --read-only      Leave out every tool that changes anything
  --tool <file>    Add the tools of a JavaScript module. Can be repeated
  -v, --version    Print the version
  -h, --help       Print this help

To add it to an agent:
  claude mcp add --scope user programa -- programa-mcp
  codex mcp add programa -- programa-mcp`;

export interface CommandLine extends CatalogOptions {
  help?: boolean;
  version?: boolean;
  socket: SocketChoice;
  toolFiles: string[];
}

/** `socketPath` comes from `programa`'s own flags, and yields to these. */
export function parseCommandLine(args: string[], socketPath?: string): CommandLine {
  const { values } = parseArgs({
    args,
    options: {
      socket: { type: 'string' },
      L: { type: 'string', short: 'L' },
      tools: { type: 'string', default: process.env.PROGRAMA_MCP_TOOLS || 'default' },
      'read-only': { type: 'boolean' },
      tool: { type: 'string', multiple: true, default: [] },
      version: { type: 'boolean', short: 'v' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const { tools, help, version } = values;
  if (tools !== 'default' && tools !== 'all') {
    throw new Error(`--tools and PROGRAMA_MCP_TOOLS take "default" or "all", not "${tools}"`);
  }
  if (values.socket === '') throw new Error('--socket needs a path');
  const socket = chooseSocket({ socket: values.socket ?? (values.L ? undefined : socketPath), name: values.L });
  return { help, version, socket, tools, readOnly: values['read-only'], toolFiles: values.tool };
}
