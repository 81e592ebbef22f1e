import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { exactText } from '../../base/files/exact-text.ts';
import { expandHome, workingDirectory } from '../../base/paths.ts';
import { isServerAbsent, type SocketClient } from '../../client/client.ts';
import { sendAhead } from '../../client/long-text.ts';
import { messageOf } from '../../protocol/errors.ts';
import { isHandle } from '../../protocol/handles.ts';
import { COMMAND_NAMES } from '../../protocol/tmux/command-names.ts';
import { type CallerEvent, fileError } from '../../protocol/tmux/files.ts';
import { socketInTmuxVariable, TMUX_VERSION } from '../../protocol/tmux/shim.ts';
import { commandsMatching, splitChain } from '../../protocol/tmux/words.ts';
import { attach } from '../attach.ts';
import { readInput } from '../caller.ts';
import { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { type Globals, readGlobals } from '../globals.ts';
import { text, toggle } from '../params.ts';
import { hasTerminal, print, printError, printLine } from '../stdio.ts';
import { relayControlMode } from './control.ts';
import { scanFlags } from './parse.ts';
import { handOverIfForeign } from './shim.ts';

/* The dialect runs in the server. This hands it the words, and does what only the caller's process can. */

const USAGE = 'usage: tmux [-2CluvNV] [-f file] [-L socket-name] [-S socket-path] [-T features] [command [flags]]';
const STARTS_SERVER = ['new-session', 'start-server', 'list-commands'];

/** Those that describe a terminal or ask for logs change nothing here. */
const FLAGS = Object.fromEntries([
  ...[...'2CluvNVh'].map((letter) => [letter, toggle('')]),
  ...[...'fLST'].map((letter) => [letter, text('value', '')]),
]);

/** tmux's own flags, which come before the first command. */
function readTmuxFlags(argv: string[]): ReturnType<typeof scanFlags> {
  return scanFlags(FLAGS, argv[0] === '--help' ? ['-h'] : argv, (fault, flag) => {
    const reason = fault === 'missing' ? `${flag} expects an argument` : `unknown flag ${flag}`;
    return new UsageError(`tmux: ${reason}\n${USAGE}`);
  });
}

function callerOf(context: Context): string | undefined {
  const { TMUX_PANE = '' } = process.env;
  // Inside real tmux, TMUX_PANE is one of its panes.
  if (socketInTmuxVariable() === context.socket.path && /^%\d+$/.test(TMUX_PANE))
    return `surface:${TMUX_PANE.slice(1)}`;
  const own = context.caller()?.surface_id;
  return own && isHandle('surface', own) ? own : undefined;
}

async function serve(server: SocketClient, request: Exclude<CallerEvent, { event: 'tmux.print' }>): Promise<string> {
  const { path } = request;
  if (request.event === 'tmux.write') {
    (request.append ? appendFileSync : writeFileSync)(path, request.text);
    return '';
  }
  const bytes = path === '-' ? await readInput() : readFileSync(path);
  const decoder = request.isScript && (await import('../../base/files/text-file.ts'));
  return sendAhead(server, decoder ? decoder.decodeFile(bytes).text : exactText(bytes));
}

function handleEvent(server: SocketClient, event: CallerEvent): void {
  if (event.event === 'tmux.print') {
    (event.isError ? printError : print)(event.text);
    return;
  }
  serve(server, event).then(
    (text) => server.tell('tmux.answer', { text }),
    (error: unknown) => server.tell('tmux.answer', { error: messageOf(fileError(error, event.path)) }),
  );
}

async function run(argv: string[], globals: Globals): Promise<number> {
  const { flags, operands } = readTmuxFlags(argv);
  if (flags.has('V') || flags.has('h')) {
    printLine(flags.has('V') ? `tmux ${TMUX_VERSION}` : `${USAGE}\n'tmux list-commands' lists the commands.`);
    return 0;
  }
  const named = flags.has('S') || flags.has('L');
  const context = new Context(
    named ? { ...globals, socket: flags.get('S')?.at(-1), L: flags.get('L')?.at(-1) } : globals,
  );
  const words = operands.length ? operands : ['new-session'];
  const names = splitChain(words).flatMap(([word = '']) =>
    commandsMatching(COMMAND_NAMES, word).map(({ name }) => name),
  );
  const starts = !flags.has('N') && names.some((name) => STARTS_SERVER.includes(name));
  const server = await (starts ? context.connectOrStart() : context.connect()).catch((error: unknown) => {
    throw isServerAbsent(error) && names[0] === 'attach-session' ? new Error('no sessions') : error;
  });
  const invocation = {
    argv: words,
    cwd: expandHome(workingDirectory()),
    path: process.env.PATH,
    caller: callerOf(context),
    window_id: globals.window,
    files: flags.get('f'),
  };
  if (flags.has('C')) return relayControlMode(server, invocation, flags.get('C')?.length !== 1);
  server.onEvent = (event) => handleEvent(server, event as CallerEvent);
  // Setting up `process.stdout` takes milliseconds, and only a new session asks for the size.
  const { columns: cols = 0, rows = 0 } = starts ? process.stdout : {};
  const terminal = hasTerminal() ? { cols, rows } : undefined;
  const result = await context.call('tmux.run', { ...invocation, terminal, is_nested: !!process.env.TMUX });
  if (result.has_stopped) await server.ended;
  if (result.attach) await attach(context, result.attach);
  return result.exit_code;
}

/** `programa tmux …`. */
export async function runTmux(argv: string[], globals = readGlobals([]).globals): Promise<never> {
  try {
    process.exit(await run(argv, globals));
  } catch (error) {
    printError(messageOf(error));
    process.exit(1);
  }
}

/** The `tmux` that terminals get with `app.tmuxShim`. */
export function runShim(argv: string[]): Promise<never> {
  return runTmux([...handOverIfForeign(argv), ...argv]);
}
