import type { TmuxBinding } from '../../../../protocol/settings.ts';
import { splitChain } from '../../../../protocol/tmux/words.ts';
import type { Args } from './args.ts';
import { type Parse, storedText } from './parse.ts';
import { readScript, type ScriptOptions } from './script.ts';

/* The arguments of `bind-key` and `unbind-key`, whether they are run or imported. */

/** Like `prefix g`. */
export function bindingName(args: Args): string {
  return `${args.get('T') ?? (args.has('n') ? 'root' : 'prefix')} ${args.operands[0] ?? ''}`;
}

/** The commands as one text, each under its whole name. Throws unless we have them all. */
export function boundCommand(args: Args, parse: Parse, variable: ScriptOptions['variable']): NonNullable<TmuxBinding> {
  const [, first = '', ...rest] = args.operands;
  const chain = rest.length
    ? splitChain([first, ...rest])
    : readScript(first, { variable }).flatMap((line) => line.chain);
  const command = storedText(parse(chain));
  if (!command) throw new Error('no command');
  return args.has('r') ? { command, repeat: true } : command;
}
