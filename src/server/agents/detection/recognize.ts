import { basename } from 'node:path';
import { commandName } from '../../machine/command-name.ts';
import type { Manifest } from './manifests.ts';

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*|ruby|perl|(ba|da|z|k)?sh)$/i;
const INLINE_CODE = /^(-[a-z]*[ce]|-p|--eval|--print)$/;
const OPTION_WITH_VALUE = /^(-r|--require|--import|--loader|-X|-W)$/;

/** The script or module that an interpreter runs. Any other word, like the `claude` of `man claude`, names no program. */
function scriptOf(args: string[], isShell: boolean): string | undefined {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (INLINE_CODE.test(arg) && (!isShell || arg.endsWith('c'))) return undefined;
    if (OPTION_WITH_VALUE.test(arg)) index++;
    else if (!arg.startsWith('-') && arg !== 'run') return arg;
  }
  return undefined;
}

/** The manifest of the agent that a command line runs. */
export function recognize(manifests: Manifest[], [program = '', ...args]: string[]): Manifest | undefined {
  const name = basename(program);
  const script = INTERPRETER.test(name) ? scriptOf(args, name.endsWith('sh')) : undefined;
  const paths = script ? [program, script] : [program];
  const names = [commandName(program), ...paths.map((path) => basename(path))];
  return manifests.find(
    ({ recognize: { process_names, process_paths } }) =>
      process_names.some((wanted) => names.includes(wanted)) ||
      process_paths.some((part) => paths.some((path) => path.includes(part))),
  );
}
