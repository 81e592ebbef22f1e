import { COMMAND_NAMES } from '../../protocol/tmux/command-names.ts';
import { UsageError } from '../errors.ts';
import { flagLabel, flagsOf, operandsOf, type Param, type Params, type ParsedWords, valued } from '../params.ts';

type Named = { name: string; aliases?: string[] };
type FlagFault = 'unknown' | 'missing' | 'extra';

/** Reads flags as getopt does: they cluster, take attached values, and end at `--` or the first operand. */
export function scanFlags(
  params: Params,
  words: string[],
  failure: (fault: FlagFault, flag: string) => Error,
): Omit<ParsedWords, 'trailing'> {
  const known = flagsOf(params);
  const flags = new Map<string, string[]>();
  const rest = [...words];

  /** Returns whether the flag took a value. */
  const take = (spelling: string, attached: string | undefined): boolean => {
    const found = known.find(
      ([name, { alias }]) => flagLabel(name) === spelling || (alias && flagLabel(alias) === spelling),
    );
    if (!found) throw failure('unknown', spelling);
    const [name, { placeholder }] = found;
    const value = placeholder ? (attached ?? rest.shift()) : '';
    if (value === undefined) throw failure('missing', spelling);
    flags.set(name, [...(flags.get(name) ?? []), value]);
    return placeholder !== undefined;
  };

  while (rest[0]?.startsWith('-') && rest[0] !== '-') {
    const word = rest.shift() as string;
    if (word === '--') break;
    if (word.startsWith('--')) {
      const [spelling = word, value] = word.split(/=(.*)/s);
      if (!take(spelling, value) && value !== undefined) throw failure('extra', spelling);
    } else {
      for (let at = 1; at < word.length; at++) if (take(`-${word[at]}`, word.slice(at + 1) || undefined)) break;
    }
  }
  return { flags, operands: rest };
}

/** Sorts a command's words by tmux's rules, and fails in its words. */
export function parseTmuxWords(command: string, params: Params, words: string[]): ParsedWords {
  const failure = (reason: string): Error => new UsageError(`command ${command}: ${reason}`);
  const { flags, operands } = scanFlags(params, words, (fault, flag) => {
    const faults = {
      unknown: `unknown flag ${flag}`,
      missing: `${flag} expects an argument`,
      extra: `${flag} takes no argument`,
    };
    return failure(faults[fault]);
  });
  const expected = operandsOf(params);
  if (operands.length > expected.length && expected.every(([, { takes }]) => takes === 'word')) {
    throw failure(`too many arguments (need at most ${expected.length})`);
  }
  return { flags, operands: [], trailing: operands };
}

/** tmux's errors call a number by a noun, like `width too small`. */
export function wholeNumber(noun: string, word: string, least: number, most = 2 ** 31 - 1): number {
  if (!/^[-+]?\d+$/.test(word)) throw new UsageError(`${noun} invalid`);
  if (Number(word) < least) throw new UsageError(`${noun} too small`);
  if (Number(word) > most) throw new UsageError(`${noun} too large`);
  return Number(word);
}

/** A flag that takes a number from 1 up. */
export const tmuxCount = (noun: string, help: string): Param<number | undefined> =>
  valued('n', help, (word) => wholeNumber(noun, word, 1));

/** Cuts at each word that is, or ends in, `;`. A `\;` at the end of a word is a plain semicolon. */
export function splitChain(words: string[]): string[][] {
  let current: string[] = [];
  const chain = [current];
  for (const word of words) {
    if (!word.endsWith(';')) {
      current.push(word);
    } else if (word.endsWith('\\;')) {
      current.push(`${word.slice(0, -2)};`);
    } else {
      if (word !== ';') current.push(word.slice(0, -1));
      current = [];
      chain.push(current);
    }
  }
  return chain.filter((link) => link.length);
}

/** The commands that a word can mean: the one with that name or alias, else all whose names start with it. */
export function commandsMatching<Item extends Named>(commands: readonly Item[], word: string): Item[] {
  const exact = commands.find(({ name, aliases }) => name === word || aliases?.includes(word));
  return exact ? [exact] : commands.filter(({ name }) => word && name.startsWith(word));
}

export function findTmuxCommand<Item extends Named>(commands: readonly Item[], word: string): Item {
  const matches = commandsMatching(commands, word);
  if (!matches[0]) throw new UsageError(`unknown command: ${word}`);
  if (!matches[1]) return matches[0];
  const names = matches.map(({ name }) => name).sort();
  throw new UsageError(`ambiguous command: ${word}, could be: ${names.join(', ')}`);
}

/** For someone who types tmux's words out of habit. Undefined if tmux has no such command. */
export function tmuxHint(command: string): string | undefined {
  const isTmux = COMMAND_NAMES.some(({ name, aliases }) => name === command || aliases.includes(command));
  return isTmux ? `For tmux's command, use 'programa tmux ${command}'.` : undefined;
}
