import { Console } from 'node:console';
import { messageOf } from '../protocol/errors.ts';
import { RELEASE } from '../protocol/release.ts';
import { type CommandLine, HELP, parseCommandLine, type ServerFlags } from './command-line.ts';
import { log } from './failures.ts';
import { ToolServer } from './server.ts';
import { loadToolModules } from './tool-modules.ts';

/** Runs `programa-mcp` until its input ends. */
export async function runMcp(argv: string[], inherited?: ServerFlags): Promise<void> {
  let commandLine: CommandLine;
  try {
    commandLine = parseCommandLine(argv, inherited);
  } catch (error) {
    process.stderr.write(`Error: ${messageOf(error)}\nSee programa-mcp --help.\n`);
    process.exitCode = 1;
    return;
  }
  if (commandLine.help) console.log(HELP);
  else if (commandLine.version) console.log(`programa-mcp ${RELEASE}`);
  else await serve(commandLine);
}

async function serve({ socket, toolFiles, tools, readOnly }: CommandLine): Promise<void> {
  // Neither a custom tool's console.log nor a promise that it forgot may end the session.
  globalThis.console = new Console(process.stderr);
  process.on('unhandledRejection', (reason) => log(`unhandled rejection: ${messageOf(reason)}`));
  process.stderr.on('error', () => {});

  const server = new ToolServer(socket, { tools, readOnly });
  const closed = new Promise<void>((resolve) => {
    server.onClose = resolve;
  });
  await loadToolModules(toolFiles, (tool) => server.register(tool));
  await server.start();
  await closed;
  // Fires only if a custom tool's timers or sockets hold the process open.
  setTimeout(() => process.exit(), 100).unref();
}
