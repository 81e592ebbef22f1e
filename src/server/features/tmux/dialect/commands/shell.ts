import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../../../protocol/errors.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import { filesMatching } from '../files.ts';
import { isTrue } from '../format/expand.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

/** The server holds what a caller has not read yet, so a command that prints more loses its stdout. */
const MAX_OUTPUT_LENGTH = 16 * 1024 * 1024;
const MAX_DELAY_MS = 2 ** 31 - 1;

async function runShell(args: Args, tmux: Tmux, place: Place | undefined): Promise<void> {
  const command = tmux.expand(args.operands[0] ?? '', place);
  const cwd = tmux.path(tmux.expand(args.get('c') ?? '.', place));
  if (args.has('d')) await tmux.wait(delay(Math.min(Number(args.get('d')) * 1000, MAX_DELAY_MS)));
  if (args.has('C')) return tmux.runScript(command);
  const child = tmux.spawn(command, place, ['ignore', 'pipe', args.has('E') ? 'pipe' : 'ignore'], cwd);
  let unfinished = '';
  let length = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      const end = text.lastIndexOf('\n') + 1;
      if (end > 0) tmux.print(unfinished + text.slice(0, end));
      unfinished = end > 0 ? text.slice(end) : unfinished + text;
      length += text.length;
      if (length > MAX_OUTPUT_LENGTH) stream.destroy();
    });
  }
  const [code, name] = (await tmux.wait(once(child, 'close'))) as [number, NodeJS.Signals | null];
  if (unfinished) tmux.printLine(unfinished);
  const signal = name && constants.signals[name];
  if (!code && !signal) return;
  const line = `'${command}' ${signal ? `terminated by signal ${signal}` : `returned ${code}`}`;
  if (tmux.caller.client) tmux.caller.printError(line);
  else tmux.printLine(line);
  tmux.exitCode = signal ? 128 + signal : code;
}

async function ifShell(args: Args, tmux: Tmux, place: Place | undefined): Promise<void> {
  const [format = '', then, otherwise] = args.operands;
  const condition = tmux.expand(format, place);
  const holds = args.has('F')
    ? isTrue(condition)
    : (await tmux.wait(once(tmux.spawn(condition, place, ['ignore', 'ignore', 'ignore']), 'exit')))[0] === 0;
  await tmux.runScript((holds ? then : otherwise) ?? '');
}

async function sourceFiles(args: Args, tmux: Tmux, pattern: string): Promise<void> {
  const path = pattern === '-' ? pattern : tmux.path(pattern);
  // Only the caller can tell whether `/dev/fd/63` exists.
  const files = /[*?[]/.test(pattern) ? filesMatching(path) : [path];
  let isMissing = files.length === 0;
  for (const file of files) {
    const text = await tmux.wait(tmux.caller.read(file, true)).catch((error: unknown) => {
      if (!messageOf(error).startsWith('No such file')) throw error;
      isMissing = true;
      return '';
    });
    if (args.has('n')) tmux.parseScript(text, file);
    else await tmux.runScript(text, file);
  }
  if (isMissing && !args.has('q')) tmux.fail(new Error(`No such file or directory: ${pattern}`));
}

export const shellCommands: TmuxCommand[] = [
  {
    name: 'run-shell',
    usage: '[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]',
    run(args, tmux) {
      if (!(Number(args.get('d') ?? 0) >= 0)) throw new Error(`invalid delay time: ${args.get('d')}`);
      const place = tmux.findIfAny(args.get('t'), 'pane');
      return tmux.unlessInBackground(args, (own) => runShell(args, own, place));
    },
  },
  {
    name: 'if-shell',
    usage: '[-bF] [-t target-pane] shell-command command [command]',
    run(args, tmux) {
      const place = tmux.findIfAny(args.get('t'), 'pane');
      return args.has('F')
        ? ifShell(args, tmux, place)
        : tmux.unlessInBackground(args, (own) => ifShell(args, own, place));
    },
  },
  {
    name: 'source-file',
    usage: '[-Fnq] [-t target-pane] path ...',
    async run(args, tmux) {
      for (const word of args.operands) {
        const pattern = args.has('F') ? tmux.expand(word, tmux.findIfAny(args.get('t'), 'pane')) : word;
        await sourceFiles(args, tmux, pattern);
      }
    },
  },
  {
    name: 'wait-for',
    usage: '[-LSU] channel',
    run(args, tmux) {
      const { channels } = tmux.server;
      const [name = ''] = args.operands;
      if (args.has('S')) return channels.signal(name);
      if (args.has('U')) return channels.unlock(name);
      const { signal = new AbortController().signal } = tmux.caller;
      return tmux.wait(args.has('L') ? channels.lock(name, signal) : channels.wait(name, signal));
    },
  },
];
