import { parseArgs } from 'node:util';
import { faultOfHost } from '../client/remote/ssh-command.ts';
import { SshEndpoint } from '../client/remote/ssh-endpoint.ts';
import { chooseSocket, type SocketChoice } from '../protocol/paths.ts';
import type { CatalogOptions } from './tools/catalog.ts';

export const HELP = `Usage: programa-mcp [options]

Serves programa's tools and resources to a coding agent, with MCP on stdin and stdout.

Options:
  --socket <path>  The server's socket. Default: $PROGRAMA_SOCKET_PATH, else the default one
  -L <name>        A separate server, by name
  --host <dest>    A server on another machine, through ssh. Logging in must need no prompt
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
  socket: SocketChoice | SshEndpoint;
  toolFiles: string[];
}

export interface ServerFlags {
  socket?: string;
  L?: string;
  host?: string;
}

/** `inherited` are `programa`'s own flags, which yield to these. */
export function parseCommandLine(args: string[], inherited: ServerFlags = {}): CommandLine {
  const { values } = parseArgs({
    args,
    options: {
      socket: { type: 'string' },
      L: { type: 'string', short: 'L' },
      host: { type: 'string' },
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
  const { host = inherited.host } = values;
  const fault = host === undefined ? undefined : faultOfHost(host);
  if (fault) throw new Error(fault);
  const chosen = values.socket || values.L !== undefined ? values : inherited;
  const flags = { socket: chosen.socket, name: chosen.L };
  const socket = host ? new SshEndpoint(host, flags) : chooseSocket(flags);
  return { help, version, socket, tools, readOnly: values['read-only'], toolFiles: values.tool };
}
