import { resolve } from 'node:path';
import { expandHome, workingDirectory } from '../../base/paths.ts';
import type { Args } from './args.ts';
import { wholeNumber } from './parse.ts';
import type { Place } from './target.ts';
import type { Tmux } from './tmux.ts';

/* Flags that several commands read in the same way. */

/** A number of cells, or a share of the whole like `30%`. */
export function cellCount(noun: string, word: string, whole: number): number {
  if (!word.endsWith('%')) return wholeNumber(noun, word, 0);
  return Math.floor((whole * wholeNumber(noun, word.slice(0, -1), 0, 100)) / 100);
}

/** A relative path is the caller's. */
export const callerPath = (path: string): string => resolve(expandHome(workingDirectory()), expandHome(path));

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

/** Our interface has its own colours, so `#[fg=red]` is left out. */
export const withoutStyles = (text: string): string => text.replace(/#\[[^\]]*\]/g, '');

/** `-c`, `-e` and the operands: one goes through the shell, and several are run directly. */
export async function givenProgram(args: Args, tmux: Tmux, near: Place | undefined): Promise<Program> {
  const { operands } = args;
  const directory = args.get('c');
  return {
    cwd: directory === undefined ? undefined : callerPath(await tmux.expand(directory, near)),
    env: givenVariables(args),
    path: process.env.PATH,
    ...(operands.length > 1 ? { argv: operands } : { initial_command: operands[0] || undefined }),
  };
}

/** The same for a new pane, where options say what runs by default. `within` is the session, if it exists yet. */
export async function newProgram(
  args: Args,
  tmux: Tmux,
  near: Place | undefined,
  within: Partial<Place> | undefined = near,
): Promise<Program> {
  const given = await givenProgram(args, tmux, near);
  const program = { ...given, cwd: given.cwd ?? callerPath('.') };
  if (program.argv) return program;
  const command = program.initial_command ?? ((await tmux.option('default-command', within)) || undefined);
  const shell = await tmux.option('default-shell', within);
  if (shell === (await tmux.snapshot()).options.settings['default-shell'])
    return { ...program, initial_command: command };
  return { ...program, initial_command: undefined, argv: command ? [shell, '-c', command] : [shell] };
}

/** For `-P`. */
export async function printMade(args: Args, tmux: Tmux, surfaceId: string, defaultFormat = '#S:#I.#P'): Promise<void> {
  if (args.has('P'))
    tmux.printLine(await tmux.expand(args.get('F') ?? defaultFormat, await tmux.find(surfaceId, 'pane')));
}

/** The title of `-n`. */
export async function givenName(args: Args, tmux: Tmux, near: Place | undefined): Promise<string | undefined> {
  return (await tmux.expand(args.get('n') ?? '', near)).trim() || undefined;
}
