import { homedir, userInfo } from 'node:os';
import { basename, resolve } from 'node:path';
import { findExecutable, isUsable } from '../../../base/files/executables.ts';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Settings } from '../../../protocol/settings.ts';
import type { Launch } from '../../model/state.ts';
import { panePath } from './environment.ts';

/** A launch that has been checked against the disk: node-pty itself would fail only after it forks. */
export interface Program {
  file: string;
  args: string[];
  /** Its name, for the tab. */
  command: string;
  directory: string;
  /** It is the user's shell, with no command given. */
  isInteractiveShell: boolean;
  /** What was missing, and what was used in its place. */
  warning?: string;
}

function accountShell(): string | null {
  try {
    return userInfo().shell;
  } catch {
    // A user with no entry in the password file, as in some containers.
    return null;
  }
}

/** `inherited` is the directory of the terminal that the new one comes from. */
export function resolveProgram(
  launch: Launch & { typedCommand?: string },
  inherited: string | undefined,
  settings: Settings,
): Program {
  const warnings: string[] = [];
  const wanted = resolve(inherited ?? homedir(), expandHome(launch.cwd ?? '.'));
  const directory = [wanted, inherited, homedir()].find((path) => path && isUsable(path, 'isDirectory')) ?? '/';
  if (directory !== wanted) {
    // A shell can start anywhere. A command in the wrong directory could do harm.
    if (launch.argv || launch.command || launch.typedCommand)
      throw new ProgramaError('not_found', `no such directory: ${wanted}`, { cwd: wanted });
    warnings.push(`no such directory: ${wanted}; started in ${directory}`);
  }

  const searchPath = launch.env?.PATH ?? panePath(settings);
  const finish = (file: string, args: string[], command: string): Program => {
    const isInteractiveShell = !launch.argv && !launch.command;
    return {
      file,
      args,
      command: basename(command),
      directory,
      isInteractiveShell,
      warning: warnings.join('. ') || undefined,
    };
  };

  if (launch.argv) {
    const [name = '', ...args] = launch.argv;
    const file = findExecutable(name, searchPath, directory);
    if (!file) throw new ProgramaError('unavailable', `no such program: ${name}`, { program: name });
    return finish(file, args, name);
  }

  const shells = [settings['terminal.shell'], process.env.SHELL, accountShell(), '/bin/sh'].filter(
    (name) => !!name,
  ) as string[];
  const files = shells.map((name) => findExecutable(name, searchPath, directory));
  const shell = files.find(Boolean);
  if (!shell) throw new ProgramaError('unavailable', `no such shell: ${shells.join(', ')}`);
  if (!files[0]) warnings.push(`no such shell: ${shells[0]}; started ${shell}`);
  if (launch.command) return finish(shell, ['-c', launch.command], shell);
  // Terminals on macOS start login shells, and people's files there count on it.
  return finish(shell, process.platform === 'darwin' ? ['-l'] : [], shell);
}
