import { UsageError } from '../errors.ts';
import { type Params, text, toggle, wordList } from '../params.ts';
import { parseTmuxWords } from './parse.ts';

/** A command's flags and operands. */
export class Args {
  constructor(
    private readonly flags: Map<string, string[]>,
    readonly operands: string[],
  ) {}

  has(flag: string): boolean {
    return this.flags.has(flag);
  }

  /** Given twice, the last one counts. */
  get(flag: string): string | undefined {
    return this.flags.get(flag)?.at(-1);
  }

  all(flag: string): string[] {
    return this.flags.get(flag) ?? [];
  }
}

export interface Syntax {
  name: string;
  /** As `list-commands` prints it: `[-ab] [-t target-pane] name [argument ...]`. The parser follows from it. */
  usage: string;
}

const FLAG_GROUP = /\[-(\w+)( [^\]]+)?\]/g;

export function parseArgs({ name, usage }: Syntax, words: string[]): Args {
  const params: Params = { operands: wordList('') };
  for (const [, letters = '', takesValue] of usage.matchAll(FLAG_GROUP)) {
    for (const letter of letters) params[letter] = takesValue ? text('value', '') : toggle('');
  }
  const { flags, trailing } = parseTmuxWords(name, params, words);
  const operands = usage.replace(FLAG_GROUP, '');
  const count = (part: string): number => part.match(/[\w-]+/g)?.length ?? 0;
  const least = count(operands.split('[')[0] as string);
  const most = operands.includes('...') ? Number.POSITIVE_INFINITY : count(operands);
  if (trailing.length < least) throw new UsageError(`command ${name}: too few arguments (need at least ${least})`);
  if (trailing.length > most) throw new UsageError(`command ${name}: too many arguments (need at most ${most})`);
  return new Args(flags, trailing);
}
