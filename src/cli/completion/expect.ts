import type { Command } from '../command.ts';
import { commonFlags, globalFlags } from '../globals.ts';
import { flagLabel, flagsOf, type Offer, operandsOf, type Param, type Params } from '../params.ts';

export interface Candidate {
  word: string;
  note?: string;
}

/** What the word under the cursor can be. */
export interface Expectation {
  candidates?: Candidate[];
  offer?: Offer;
  /** The start of the word that is not the value, as in `--surface=`. */
  lead?: string;
  /** What `--repo` says, whose tasks are the ones to offer. */
  repo?: string;
}

interface Scan {
  operands: string[];
  /** The values of flags, by name. */
  values: Map<string, string>;
  /** The flag whose value comes next. */
  awaited?: Param;
  flagsEnded: boolean;
}

function flagSpelt(params: Params, spelling: string): [string, Param] | undefined {
  return flagsOf(params).find(([name, { alias }]) => [name, alias ?? name].map(flagLabel).includes(spelling));
}

/** Unlike the parsers, it takes a line that is unfinished or wrong. */
function scan(params: Params, words: string[], endsAtOperand: boolean): Scan {
  const result: Scan = { operands: [], values: new Map(), flagsEnded: false };
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (result.flagsEnded || !/^-./.test(word)) {
      result.operands.push(word);
      result.flagsEnded ||= endsAtOperand;
    } else if (word === '--') {
      result.flagsEnded = true;
    } else {
      const [flag, attached] = valuedFlagIn(params, word);
      const value = flag && (attached ?? words[++at]);
      if (flag && value === undefined) result.awaited = flag[1];
      else if (flag) result.values.set(flag[0], value as string);
    }
  }
  return result;
}

/** The flag that takes a value in `--name`, `--name=value` or a cluster like `-dtwork`, and any attached value. */
function valuedFlagIn(params: Params, word: string): [flag?: [string, Param], attached?: string] {
  const [name = '', value] = word.split(/=(.*)/s);
  const readings: [string, string | undefined][] = word.startsWith('--')
    ? [[name, value]]
    : [...word.slice(1)].map((letter, at) => [`-${letter}`, word.slice(at + 2) || undefined]);
  for (const [spelling, attached] of readings) {
    const flag = flagSpelt(params, spelling);
    if (flag?.[1].placeholder) return [flag, attached];
  }
  return [];
}

/** Undefined if the word is neither a flag nor a flag's value. */
function expectFlag(params: Params, { awaited, flagsEnded }: Scan, word: string): Expectation | undefined {
  if (awaited) return { offer: awaited.offer };
  if (flagsEnded || !word.startsWith('-')) return undefined;
  const [flag, attached] = valuedFlagIn(params, word);
  if (flag && attached !== undefined)
    return { offer: flag[1].offer, lead: word.slice(0, word.length - attached.length) };
  return { candidates: flagsOf(params).map(([name, { help }]) => ({ word: flagLabel(name), note: help })) };
}

const namesOf = ({ name, aliases = [] }: Command): string[][] => [name, ...aliases].map((whole) => whole.split(' '));
const startsWith = (words: string[], start: string[]): boolean => start.every((word, at) => words[at] === word);

/** The words that can follow these in a command's name. */
function nextNames(commands: readonly Command[], typed: string[]): Candidate[] {
  return commands.flatMap((command) =>
    namesOf(command)
      .filter((name) => name.length > typed.length && startsWith(name, typed) && !name[0]?.startsWith('<'))
      .map((name) => ({
        word: name[typed.length] as string,
        note: name.length === typed.length + 1 ? command.summary : undefined,
      })),
  );
}

function expectInCommand(commands: readonly Command[], typed: string[], word: string): Expectation {
  if (typed[0] === 'help') return { candidates: nextNames(commands, typed.slice(1)) };
  if (!typed.length && /^[.~]|\//.test(word)) return { offer: 'path' };
  const subcommands = nextNames(commands, typed);
  const [longest] = commands
    .flatMap((command) => namesOf(command).map((name) => ({ command, name })))
    .filter(({ name }) => startsWith(typed, name))
    .sort((a, b) => b.name.length - a.name.length);
  if (!longest) return { candidates: subcommands };

  const { command, name } = longest;
  const isTmux = command.dialect === 'tmux';
  const chainAt = isTmux ? typed.findLastIndex((earlier) => /(?<!\\);$/.test(earlier)) : -1;
  if (chainAt >= 0) return expectInCommand(commands, typed.slice(chainAt + 1), word);
  if (command.forwardsFlags) return { offer: 'path' };
  const params = { ...command.params, ...commonFlags };
  const scanned = scan(params, typed.slice(name.length), isTmux);
  const operands = operandsOf(params).map(([, param]) => param);
  const isProgram = scanned.flagsEnded && operands.some(({ takes }) => takes === 'program');
  const next = operands[scanned.operands.length] ?? operands.find(({ takes }) => takes === 'rest');
  const offer = isProgram ? 'path' : next?.offer;
  return expectFlag(params, scanned, word) ?? { candidates: subcommands, offer, repo: scanned.values.get('repo') };
}

/** `typed` is the words between `programa` and `word`. Also returns the values of the global flags among them. */
export function expectationOf(
  commands: readonly Command[],
  typed: string[],
  word: string,
): Expectation & { globals: Map<string, string> } {
  const scanned = scan(globalFlags, typed, true);
  const expectation = expectFlag(globalFlags, scanned, word) ?? expectInCommand(commands, scanned.operands, word);
  return { ...expectation, globals: scanned.values };
}
