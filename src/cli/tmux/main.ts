import { readFileSync } from 'node:fs';
import { messageOf } from '../../protocol/errors.ts';
import { isHandle } from '../../protocol/handles.ts';
import { FROM_CLIENT } from '../../protocol/tmux/keys.ts';
import { socketInTmuxVariable } from '../../protocol/tmux/shim.ts';
import { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { type Globals, readGlobals } from '../globals.ts';
import { text, toggle } from '../params.ts';
import { printError, printLine } from '../stdio.ts';
import { commandNamed } from './commands/index.ts';
import { TMUX_VERSION } from './format/variables.ts';
import { scanFlags, splitChain } from './parse.ts';
import { handOverIfForeign } from './shim.ts';
import { Tmux } from './tmux.ts';

const USAGE = 'usage: tmux [-2luvNV] [-f file] [-L socket-name] [-S socket-path] [-T features] [command [flags]]';

/** Those that describe a terminal or ask for logs change nothing here. */
const FLAGS = Object.fromEntries([
  ...[...'2luvNVh'].map((letter) => [letter, toggle('')]),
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

async function runFromClient(globals: Globals): Promise<number> {
  const context = new Context(globals);
  const tmux = new Tmux(context, callerOf(context), commandNamed);
  tmux.isFromClient = true;
  await context.call('client.borrow_view');
  await tmux.runScript(readFileSync(0, 'utf8'));
  return tmux.exitCode;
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
  const tmux = new Tmux(context, callerOf(context), commandNamed);
  const steps = tmux.parse(operands.length ? splitChain(operands) : [['new-session']]);
  if (!flags.has('N') && steps.some(({ command }) => command.startsServer)) await context.connectOrStart();
  const files = flags.get('f');
  // As in tmux, -f counts only for a new server, and its faults stop nothing.
  if (files && context.isConnected && !(await tmux.snapshot()).sessions.length) {
    await tmux.run(tmux.parse([['source-file', '-q', '--', ...files]])).catch((error: unknown) => tmux.fail(error));
    Object.assign(tmux, { exitCode: 0, current: undefined });
  }
  await tmux.run(steps);
  await context.finale?.();
  return tmux.exitCode;
}

/** `programa tmux …`. */
export async function runTmux(argv: string[], globals = readGlobals([]).globals): Promise<never> {
  try {
    process.exit(await (argv[0] === FROM_CLIENT ? runFromClient(globals) : run(argv, globals)));
  } catch (error) {
    printError(messageOf(error));
    process.exit(1);
  }
}

/** The `tmux` that terminals get with `app.tmuxShim`. */
export function runShim(argv: string[]): Promise<never> {
  return runTmux([...handOverIfForeign(argv), ...argv]);
}
