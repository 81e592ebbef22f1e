import { resolve } from 'node:path';
import { expandHome } from '../base/paths.ts';
import { isHandle, kindOfRef, type ObjectKind } from '../protocol/handles.ts';
import { UsageError } from './errors.ts';

/** What shell completion offers for a value: these words, paths, or the names that a running server has. */
export type Offer = readonly string[] | 'path' | ObjectKind | 'layout' | 'buffer' | 'method' | 'task' | 'dropped task';

/** A flag or an operand of a command: what help says of it, and how its words become a value. */
export interface Param<Value = unknown> {
  help: string;
  /** Names the value in help. A flag without one is a switch. */
  placeholder?: string;
  alias?: string;
  required?: boolean;
  offer?: Offer;
  /** Set on operands: one word, all remaining words, or a program to run (the words after `--`). */
  takes?: 'word' | 'rest' | 'program';
  /** `words` has an entry for each time that it was given; `label` is its name in errors. */
  read(words: string[], label: string): Value;
}

export type Params = Record<string, Param>;
export type ValuesOf<Table extends Params> = { [Name in keyof Table]: ReturnType<Table[Name]['read']> };

export const flagLabel = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`);

export function flagsOf(params: Params): [string, Param][] {
  return Object.entries(params).filter(([, param]) => !param.takes);
}

export function operandsOf(params: Params): [string, Param][] {
  return Object.entries(params).filter(([, param]) => param.takes);
}

export function offering<Value>(offer: Offer, param: Param<Value>): Param<Value> {
  return { ...param, offer };
}

export function toggle(help: string): Param<true | undefined> {
  return { help, read: (words) => words.length > 0 || undefined };
}

/** A flag with one value. Given twice, the last one counts. */
export function valued<Value>(
  placeholder: string,
  help: string,
  convert: (word: string, label: string) => Value,
): Param<Value | undefined> {
  const read = (words: string[], label: string): Value | undefined => {
    const word = words.at(-1);
    return word === undefined ? undefined : convert(word, label);
  };
  return { placeholder, help, read };
}

export function text(placeholder: string, help: string): Param<string | undefined> {
  return valued(placeholder, help, (word) => word);
}

export function integer(placeholder: string, help: string, least: 0 | 1): Param<number | undefined> {
  return valued(placeholder, help, (word, label) => {
    if (!/^-?\d+$/.test(word)) throw new UsageError(`${label} must be a whole number, not '${word}'`);
    if (Number(word) < least) throw new UsageError(`${label} must ${least ? 'be greater than 0' : 'not be negative'}`);
    return Number(word);
  });
}

/** Its value is in milliseconds. */
export function seconds(help: string): Param<number | undefined> {
  return valued('seconds', help, (word, label) => {
    if (!/^\d*\.?\d+$/.test(word) || !Number(word))
      throw new UsageError(`${label} must be a number of seconds above 0, not '${word}'`);
    return Math.min(Math.ceil(Number(word) * 1000), Number.MAX_SAFE_INTEGER);
  });
}

export function choice<const Choice extends string>(
  choices: readonly Choice[],
  help: string,
): Param<Choice | undefined> {
  const param = valued(choices.join('|'), help, (word, label) => {
    const chosen = choices.find((candidate) => candidate === word.toLowerCase());
    if (!chosen) throw new UsageError(`${label} must be one of ${choices.join(', ')}, not '${word}'`);
    return chosen;
  });
  return offering(choices, param);
}

export function boolean(help: string): Param<boolean | undefined> {
  const param = valued('bool', help, (word, label) => {
    if (/^(true|yes|on|1)$/i.test(word)) return true;
    if (/^(false|no|off|0)$/i.test(word)) return false;
    throw new UsageError(`${label} must be true or false, not '${word}'`);
  });
  return offering(['true', 'false'], param);
}

export function handle(kind: ObjectKind, help: string): Param<string | undefined> {
  const param = valued('id', help, (word, label) => {
    // Any other word for a workspace is its number or title, which is looked up before the command runs.
    if (isHandle(kind, word) || (kind === 'workspace' && word && !kindOfRef(word))) return word;
    throw new UsageError(`${label} must be a UUID or a ref such as ${kind}:1, not '${word}'`);
  });
  return offering(kind, param);
}

/** The server has another working directory, so paths are made absolute here. */
export const absolutePath = (word: string): string => resolve(expandHome(word));

export function path(placeholder: string, help: string): Param<string | undefined> {
  return offering('path', valued(placeholder, help, absolutePath));
}

/** A flag that can be repeated. */
export function repeated(
  placeholder: string,
  help: string,
  convert = (word: string): string => word,
): Param<string[] | undefined> {
  return {
    placeholder,
    help: `${help}. Can be repeated`,
    read: (words) => (words.length ? words.map(convert) : undefined),
  };
}

export function variables(help: string): Param<Record<string, string> | undefined> {
  const read = (words: string[], label: string): Record<string, string> | undefined => {
    const entries = words.map((word) => {
      const equals = word.indexOf('=');
      if (equals < 1) throw new UsageError(`${label} must be NAME=value, not '${word}'`);
      return [word.slice(0, equals), word.slice(equals + 1)];
    });
    return entries.length ? Object.fromEntries(entries) : undefined;
  };
  return { placeholder: 'NAME=value', help, read };
}

export function required<Value>(param: Param<Value | undefined>): Param<Value> {
  return { ...param, required: true } as Param<Value>;
}

export function operand<Value>(param: Param<Value>): Param<Value> {
  return { ...param, takes: 'word' };
}

/** The remaining operands, as they were given. */
export function wordList(help: string): Param<string[]> {
  return { help, takes: 'rest', read: (words) => words };
}

/** The remaining operands, joined by spaces, so that a title needs no quotes. */
export function phrase(help: string): Param<string | undefined> {
  return { help, takes: 'rest', read: (words) => (words.length ? words.join(' ') : undefined) };
}

export function program(help: string): Param<string[] | undefined> {
  return { help, takes: 'program', read: (words) => (words.length ? words : undefined) };
}

/** A command's words, sorted by a parser but not yet checked. */
export interface ParsedWords {
  /** By the flag's name, never its alias. */
  flags: Map<string, string[]>;
  operands: string[];
  /** The words after `--`. */
  trailing: string[];
}

/** Checks parsed words against a command's params, and converts them. */
export function readArgs<Table extends Params>(name: string, params: Table, parsed: ParsedWords): ValuesOf<Table> {
  const runsProgram = operandsOf(params).some(([, param]) => param.takes === 'program');
  const operands = [...parsed.operands, ...(runsProgram ? [] : parsed.trailing)];
  const args: Record<string, unknown> = {};
  for (const [key, param] of Object.entries(params)) {
    let words = parsed.flags.get(key) ?? [];
    if (param.takes === 'program') words = parsed.trailing;
    else if (param.takes) words = operands.splice(0, param.takes === 'word' ? 1 : operands.length);
    const label = param.takes ? key : flagLabel(key);
    if (param.required && !words.length)
      throw new UsageError(`${name} requires ${param.takes ? withArticle(key) : label}`);
    args[key] = param.read(words, label);
  }
  if (operands.length) {
    const hint = runsProgram ? '; a program to run goes after --' : '';
    throw new UsageError(`${name}: unexpected argument '${operands[0]}'${hint}`);
  }
  return args as ValuesOf<Table>;
}

function withArticle(noun: string): string {
  return noun === 'text' ? noun : `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
}
