import { COMMAND_NAMES } from '../../protocol/tmux/command-names.ts';
import { wholeNumber } from '../../protocol/tmux/words.ts';
import { UsageError } from '../errors.ts';
import { flagLabel, flagsOf, operandsOf, type Param, type Params, type ParsedWords, valued } from '../params.ts';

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

/** A flag that takes a number from 1 up. */
export const tmuxCount = (noun: string, help: string): Param<number | undefined> =>
  valued('n', help, (word) => wholeNumber(noun, word, 1));

/** For someone who types tmux's words out of habit. Undefined if tmux has no such command. */
export function tmuxHint(command: string): string | undefined {
  const isTmux = COMMAND_NAMES.some(({ name, aliases }) => name === command || aliases.includes(command));
  return isTmux ? `For tmux's command, use 'programa tmux ${command}'.` : undefined;
}
