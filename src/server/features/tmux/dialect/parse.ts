import { type OptionValues, optionRow } from '../../../../protocol/tmux/options.ts';
import { type Args, grammarOf, parseArgs, type Syntax } from './args.ts';
import { itemsOf } from './hooks.ts';
import { quoteWord, readScript } from './script.ts';

export interface Step<Command extends Syntax = Syntax> {
  command: Command;
  args: Args;
}

/** Checks the names and flags of all the commands. */
export type Parse<Command extends Syntax = Syntax> = (chain: string[][]) => Step<Command>[];

const DEFAULT_ALIASES = optionRow('command-alias')?.default.split(',') ?? [];

/** An alias stands for one or more commands, of which the last gets the arguments. */
function withAlias(words: string[], aliases: string[]): string[][] {
  const [word = ''] = words;
  const alias = aliases.find((item) => item[word.length] === '=' && item.startsWith(word));
  if (alias === undefined) return [words];
  const chain = readScript(alias.slice(word.length + 1)).flatMap((line) => line.chain);
  chain.at(-1)?.push(...words.slice(1));
  return chain;
}

/** `options` are those of the server, which hold `command-alias`. */
export function parseChain<Command extends Syntax>(
  chain: string[][],
  commandNamed: (word: string) => Command,
  options: OptionValues,
): Step<Command>[] {
  const own = itemsOf('command-alias', options);
  const steps: Step<Command>[] = [];
  for (const written of chain) {
    for (const words of withAlias(written, own.length ? own : DEFAULT_ALIASES)) {
      const command = commandNamed(words[0] ?? '');
      steps.push({ command, args: parseArgs(command, command.isUnsupported ? [] : words.slice(1)) });
    }
  }
  return steps;
}

/** As tmux prints them: the switches together, then the flags with values, each sorted. */
export function argumentsText({ command, args }: Step): string {
  const { takesValue } = grammarOf(command);
  const letters = [...args.flags.keys()].sort();
  const switches = letters
    .map((letter) => (takesValue.get(letter) ? '' : letter.repeat(args.all(letter).length)))
    .join('');
  const valued = letters.flatMap((letter) =>
    takesValue.get(letter) ? args.all(letter).map((value) => `-${letter} ${quoteWord(value)}`) : [],
  );
  const end = /^-./.test(args.operands[0] ?? '') ? ['--'] : [];
  return [...(switches ? [`-${switches}`] : []), ...valued, ...end, ...args.operands.map(quoteWord)].join(' ');
}

/** Commands that are kept for later, as one text. Throws unless we have them all. */
export function storedText(steps: Step[]): string {
  const missing = steps.find(({ command }) => command.isUnsupported);
  if (missing) throw new Error(`unsupported command: ${missing.command.name}`);
  return steps.map((step) => `${step.command.name} ${argumentsText(step)}`.trimEnd()).join(' ; ');
}
