import { UsageError } from '../../errors.ts';
import type { TmuxCommand } from '../command.ts';
import { findTmuxCommand } from '../parse.ts';
import { optionCommands } from './options.ts';
import { scriptingCommands } from './scripting.ts';

export const tmuxCommands: TmuxCommand[] = [...optionCommands, ...scriptingCommands];

/** Commands of tmux that may have no row above, as `name:alias`. They fail by name, and keep prefixes ambiguous. */
const OTHERS = `bind-key:bind choose-buffer choose-client choose-tree clear-prompt-history:clearphist clock-mode
  command-prompt confirm-before:confirm copy-mode customize-mode display-menu:menu display-panes:displayp
  display-popup:popup find-window:findw link-window:linkw list-keys:lsk lock-client:lockc lock-server:lock
  lock-session:locks server-access set-hook show-hooks show-messages:showmsgs show-prompt-history:showphist
  suspend-client:suspendc unbind-key:unbind unlink-window:unlinkw`;

/** The command that a name, an alias or the start of a name stands for. */
export function commandNamed(word: string): TmuxCommand {
  const supported = new Map(tmuxCommands.map((command) => [command.name, command]));
  const others = OTHERS.split(/\s+/).map((entry) => entry.split(':') as [string, string?]);
  const aliases = new Map([...others.map(([name, alias]) => [name, alias] as const)]);
  for (const { name, alias } of tmuxCommands) aliases.set(name, alias);
  const { name } = findTmuxCommand(
    Array.from(aliases, ([name, alias]) => ({ name, aliases: alias ? [alias] : [] })),
    word,
  );
  const command = supported.get(name);
  if (!command) throw new UsageError(`unsupported command: ${name}`);
  return command;
}
