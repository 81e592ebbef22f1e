import { COMMAND_NAMES } from '../../../protocol/tmux/command-names.ts';
import { UsageError } from '../../errors.ts';
import type { TmuxCommand } from '../command.ts';
import { findTmuxCommand } from '../parse.ts';
import { copyModeCommand } from './copy-mode.ts';
import { interactiveCommands } from './interactive.ts';
import { keyCommands } from './keys.ts';
import { optionCommands } from './options.ts';
import { popupCommand } from './popup.ts';
import { scriptingCommands } from './scripting.ts';

export const tmuxCommands: TmuxCommand[] = [
  ...keyCommands,
  ...interactiveCommands,
  copyModeCommand,
  popupCommand,
  ...optionCommands,
  ...scriptingCommands,
];

/** The command that a name, an alias or the start of a name stands for. */
export function commandNamed(word: string): TmuxCommand {
  const { name } = findTmuxCommand(COMMAND_NAMES, word);
  const command = tmuxCommands.find((each) => each.name === name);
  if (!command) throw new UsageError(`unsupported command: ${name}`);
  return command;
}
