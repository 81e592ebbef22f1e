import { basename } from 'node:path';
import { commandName } from '../../../host/process-table.ts';
import type { Manifest } from './manifests.ts';

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*|ruby|perl|(ba|da|z|k)?sh)$/i;
const INLINE_CODE = /^(-[a-z]*[ce]|-p|--eval|--print)$/;
const OPTION_WITH_VALUE = /^(-r|--require|--import|--loader|-X|-W)$/;

/**
 * The index of the script or module that an interpreter runs, and else 0. Any other word, like the `claude` of
 * `man claude`, names no program.
 */
function programIndex(argv: string[]): number {
  const name = basename(argv[0] ?? '');
  for (let index = 1; INTERPRETER.test(name) && index < argv.length; index++) {
    const arg = argv[index] as string;
    if (INLINE_CODE.test(arg) && (!name.endsWith('sh') || arg.endsWith('c'))) return 0;
    if (OPTION_WITH_VALUE.test(arg)) index++;
    else if (!arg.startsWith('-') && arg !== 'run') return index;
  }
  return 0;
}

/** What the program itself was given, without the words of its interpreter. */
export const argumentsOf = (argv: string[]): string[] => argv.slice(programIndex(argv) + 1);

/** The manifest of the agent that a command line runs. */
export function recognize(manifests: Manifest[], argv: string[]): Manifest | undefined {
  const [program = ''] = argv;
  const paths = [program, argv[programIndex(argv)] ?? ''];
  const names = [commandName(program), ...paths.map((path) => basename(path))];
  return manifests.find(
    ({ recognize: { process_names, process_paths } }) =>
      process_names.some((wanted) => names.includes(wanted)) ||
      process_paths.some((part) => paths.some((path) => path.includes(part))),
  );
}
