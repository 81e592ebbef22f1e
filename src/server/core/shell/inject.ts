import { basename } from 'node:path';
import { packagePath } from '../../../base/paths.ts';
import type { Program } from '../terminals/program.ts';

export interface ShellStart {
  args: string[];
  env: Record<string, string>;
}

/** How to start a shell so that it loads our script as well as the user's files. Undefined if we have none for it. */
export function withIntegration(program: Program, env: Record<string, string>): ShellStart | undefined {
  const { file, args, isInteractiveShell } = program;
  if (!isInteractiveShell) return undefined;
  switch (/^(bash|zsh|fish)([-\d][\d.]*)?$/.exec(basename(file))?.[1]) {
    case 'bash':
      return {
        args: ['--rcfile', packagePath('shell', 'integration.bash')],
        env: args.includes('-l') ? { ...env, PROGRAMA_BASH_LOGIN: '1' } : env,
      };
    case 'zsh': {
      const own: ShellStart['env'] = env.ZDOTDIR === undefined ? {} : { PROGRAMA_ZDOTDIR: env.ZDOTDIR };
      return { args, env: { ...env, ...own, ZDOTDIR: packagePath('shell', 'zsh') } };
    }
    case 'fish':
      return {
        args: [...args, '--init-command', 'source $PROGRAMA_FISH_SCRIPT; set -e PROGRAMA_FISH_SCRIPT'],
        env: { ...env, PROGRAMA_FISH_SCRIPT: packagePath('shell', 'integration.fish') },
      };
    default:
      return undefined;
  }
}
