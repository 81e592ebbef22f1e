import { wholeNumber } from '../../../../protocol/tmux/words.ts';
import type { Place } from '../tree.ts';
import type { Args } from './args.ts';
import type { Tmux } from './tmux.ts';

/* Flags that several commands read in the same way. */

/** A number of cells, or a share of the whole like `30%`. */
export function cellCount(noun: string, word: string, whole: number): number {
  if (!word.endsWith('%')) return wholeNumber(noun, word, 0);
  return Math.floor((whole * wholeNumber(noun, word.slice(0, -1), 0, 100)) / 100);
}

export interface Program {
  cwd?: string;
  env: Record<string, string>;
  argv?: string[];
  initial_command?: string;
  path?: string;
}

/** Each `-e NAME=value`. As in tmux, any other word is ignored. */
export function givenVariables(args: Args): Record<string, string> {
  return Object.fromEntries(args.all('e').flatMap((word) => (/^[^=]+=/.test(word) ? [word.split(/=(.*)/s, 2)] : [])));
}

/** `-c`, `-e` and the operands: one goes through the shell, and several are run directly. */
export function givenProgram(args: Args, tmux: Tmux, near: Place | undefined): Program {
  const { operands } = args;
  const directory = args.get('c');
  return {
    cwd: directory === undefined ? undefined : tmux.path(tmux.expand(directory, near)),
    env: givenVariables(args),
    path: tmux.caller.path,
    ...(operands.length > 1 ? { argv: operands } : { initial_command: operands[0] || undefined }),
  };
}

/** The same for a new pane, where options say what runs by default. `within` is the session, if it exists yet. */
export function newProgram(
  args: Args,
  tmux: Tmux,
  near: Place | undefined,
  within: Partial<Place> | undefined = near,
): Program {
  const given = givenProgram(args, tmux, near);
  const program = { ...given, cwd: given.cwd ?? tmux.path('.') };
  if (program.argv) return program;
  const command = program.initial_command ?? (tmux.option('default-command', within) || undefined);
  const shell = tmux.option('default-shell', within);
  if (shell === tmux.snapshot.options.settings['default-shell']) return { ...program, initial_command: command };
  return { ...program, initial_command: undefined, argv: command ? [shell, '-c', command] : [shell] };
}

/** For `-P`. */
export function printMade(args: Args, tmux: Tmux, surfaceId: string, defaultFormat = '#S:#I.#P'): void {
  if (args.has('P')) tmux.printLine(tmux.expand(args.get('F') ?? defaultFormat, tmux.find(surfaceId, 'pane')));
}

/** The title of `-n`. */
export function givenName(args: Args, tmux: Tmux, near: Place | undefined): string | undefined {
  return tmux.expand(args.get('n') ?? '', near).trim() || undefined;
}
