/** A command's flags and operands. */
export class Args {
  constructor(
    readonly flags: Map<string, string[]>,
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
  /** tmux has it, and we do not. */
  isUnsupported?: boolean;
}

interface Grammar {
  /** By letter. */
  takesValue: Map<string, boolean>;
  least: number;
  most: number;
}

const FLAG_GROUP = /\[-(\w+)( [^\]]+)?\]/g;
const grammars = new Map<string, Grammar>();

export function grammarOf({ usage }: Syntax): Grammar {
  let grammar = grammars.get(usage);
  if (grammar) return grammar;
  const flags = [...usage.matchAll(FLAG_GROUP)].flatMap(([, letters = '', value]) =>
    [...letters].map((letter) => [letter, !!value] as const),
  );
  const operands = usage.replace(FLAG_GROUP, '');
  const count = (part: string): number => part.match(/[\w-]+/g)?.length ?? 0;
  const most = operands.includes('...') ? Number.POSITIVE_INFINITY : count(operands);
  grammar = { takesValue: new Map(flags), least: count(operands.split('[')[0] as string), most };
  grammars.set(usage, grammar);
  return grammar;
}

/** As getopt: flags cluster, take attached values, and end at `--` or the first operand. */
export function parseArgs(syntax: Syntax, words: string[]): Args {
  const { takesValue, least, most } = grammarOf(syntax);
  const failure = (reason: string): Error => new Error(`command ${syntax.name}: ${reason}`);
  const flags = new Map<string, string[]>();
  let next = 0;
  for (let word = words[0]; word?.startsWith('-') && word !== '-'; word = words[next]) {
    next++;
    if (word === '--') break;
    for (let at = 1; at < word.length; at++) {
      const letter = word[at] as string;
      const isValued = takesValue.get(letter);
      if (isValued === undefined) throw failure(`${/\w/.test(letter) ? 'unknown' : 'invalid'} flag -${letter}`);
      const value = isValued ? word.slice(at + 1) || words[next++] : '';
      if (value === undefined) throw failure(`-${letter} expects an argument`);
      flags.set(letter, flags.get(letter)?.concat(value) ?? [value]);
      if (isValued) break;
    }
  }
  const operands = words.slice(next);
  if (operands.length < least) throw failure(`too few arguments (need at least ${least})`);
  if (operands.length > most) throw failure(`too many arguments (need at most ${most})`);
  return new Args(flags, operands);
}
