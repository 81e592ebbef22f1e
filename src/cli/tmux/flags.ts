import { UsageError } from '../errors.ts';
import { text, toggle } from '../params.ts';
import { scanFlags } from './parse.ts';

export const USAGE =
  'usage: tmux [-2luvNV] [-f file] [-L socket-name] [-S socket-path] [-T features] [command [flags]]';

/** Those that describe a terminal or ask for logs change nothing here. */
const FLAGS = Object.fromEntries([
  ...[...'2luvNVh'].map((letter) => [letter, toggle('')]),
  ...[...'fLST'].map((letter) => [letter, text('value', '')]),
]);

/** tmux's own flags, which come before the first command. */
export function readTmuxFlags(argv: string[]): ReturnType<typeof scanFlags> {
  return scanFlags(FLAGS, argv[0] === '--help' ? ['-h'] : argv, (fault, flag) => {
    const reason = fault === 'missing' ? `${flag} expects an argument` : `unknown flag ${flag}`;
    return new UsageError(`tmux: ${reason}\n${USAGE}`);
  });
}
