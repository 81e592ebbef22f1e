import type { KeptOptions } from './agent.ts';
import { CLI_VARIABLE } from './hook-commands.ts';

const isOption = (word: string | undefined): boolean => !!word?.startsWith('-');
/** A wrapper adds these again by itself. */
const isFromWrapper = (word: string): boolean => word.includes('/dist/wrappers/') || word.includes(CLI_VARIABLE);

/**
 * The options of a command line that a resumed session should have too.
 * Unless `isExact`, a word with spaces has come apart, so nothing is believed from the first word that is left over.
 */
export function keptFlags(
  { switches = '', options = '', lists = '' }: KeptOptions,
  args: string[],
  isExact = true,
): string[] {
  const words = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const kept: string[] = [];
  while (words.length > 0) {
    const flag = words.splice(0, 1);
    const [name = '', value] = (flag[0] as string).split('=');
    const isIn = (names: string): boolean => isOption(name) && names.split(' ').includes(name);
    const lacksValue = value === undefined && (isIn(options) || isIn(lists));
    if (lacksValue && isIn(options)) flag.push(...words.splice(0, 1));
    while (lacksValue && isIn(lists) && words.length > 0 && !isOption(words[0])) flag.push(...words.splice(0, 1));
    const mayBeCut = !isIn(switches) && words.length > 0 && !isOption(words[0]);
    if (!isExact && (!isOption(name) || mayBeCut)) break;
    const isWhole = !lacksValue || flag.length > 1;
    if ([switches, options, lists].some(isIn) && isWhole && !flag.some(isFromWrapper)) kept.push(...flag);
  }
  return kept;
}
