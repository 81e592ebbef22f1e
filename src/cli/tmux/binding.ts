import type { TmuxBinding } from '../../protocol/settings.ts';
import { KEY_TABLES, splitBindingName } from '../../protocol/tmux/keys.ts';
import { type Args, parseArgs, type Syntax } from './args.ts';
import { splitChain } from './parse.ts';
import { quoteWord, readScript } from './script.ts';

/* The arguments of `bind-key` and `unbind-key`, whether they are run or imported. */

export const isBindable = (key: string): boolean =>
  !/^([CMS]-)*(Mouse\w+|Wheel\w+|(Second|Double|Triple)Click\w+|Any)$/i.test(key);

/** Like `prefix g`. */
export function bindingName(args: Args): string {
  return `${args.get('T') ?? (args.has('n') ? 'root' : 'prefix')} ${args.operands[0] ?? ''}`;
}

/** The commands as one text, each under its whole name. Throws unless the key can be bound and we have them all. */
export async function boundCommand(
  args: Args,
  commandNamed: (word: string) => Syntax,
): Promise<NonNullable<TmuxBinding>> {
  const [table, key] = splitBindingName(bindingName(args));
  if (!KEY_TABLES.includes(table)) throw new Error(`unsupported key table: ${table}`);
  if (!isBindable(key)) throw new Error(`unsupported key: ${key}`);
  const [, first = '', ...rest] = args.operands;
  const lines = rest.length ? [splitChain([first, ...rest])] : (await readScript(first)).map(({ chain }) => chain);
  const commands = lines.flat().map(([word = '', ...words]) => {
    const command = commandNamed(word);
    parseArgs(command, words);
    return [command.name, ...words.map(quoteWord)].join(' ');
  });
  if (commands.length === 0) throw new Error('no command');
  const command = commands.join(' ; ');
  return args.has('r') ? { command, repeat: true } : command;
}
