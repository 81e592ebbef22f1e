import { COMMAND_NAMES } from '../../../protocol/tmux/command-names.ts';
import { UsageError } from '../../errors.ts';
import { findTmuxCommand } from '../parse.ts';
import type { TmuxCommand } from '../tmux.ts';
import { bufferCommands } from './buffers.ts';
import { copyModeCommand } from './copy-mode.ts';
import { environmentCommands } from './environment.ts';
import { interactiveCommands } from './interactive.ts';
import { keyCommands } from './keys.ts';
import { layoutCommands } from './layouts.ts';
import { optionCommands } from './options.ts';
import { paneCommands } from './panes.ts';
import { popupCommand } from './popup.ts';
import { sessionCommands } from './sessions.ts';
import { shellCommands } from './shell.ts';
import { terminalCommands } from './terminals.ts';
import { windowCommands } from './windows.ts';

const listCommands: TmuxCommand = {
  name: 'list-commands',
  usage: '[-F format] [command]',
  async run(args, tmux) {
    const [word] = args.operands;
    const commands =
      word === undefined ? tmuxCommands.toSorted((a, b) => (a.name < b.name ? -1 : 1)) : [commandNamed(word)];
    for (const { name, usage } of commands) {
      const [alias = ''] = findTmuxCommand(COMMAND_NAMES, name).aliases;
      const extra = { command_list_name: name, command_list_alias: alias, command_list_usage: usage };
      const format = args.get('F');
      // Without a format it needs no server.
      tmux.printLine(
        format === undefined ? `${name}${alias && ` (${alias})`} ${usage}` : await tmux.expand(format, { extra }),
      );
    }
  },
};

const tmuxCommands: TmuxCommand[] = [
  ...sessionCommands,
  ...windowCommands,
  ...paneCommands,
  ...layoutCommands,
  ...terminalCommands,
  ...bufferCommands,
  ...environmentCommands,
  ...shellCommands,
  ...keyCommands,
  ...interactiveCommands,
  copyModeCommand,
  popupCommand,
  ...optionCommands,
  listCommands,
];

/** The command that a name, an alias or the start of a name stands for. */
export function commandNamed(word: string): TmuxCommand {
  const { name } = findTmuxCommand(COMMAND_NAMES, /^split(p|-pane)$/.test(word) ? 'split-window' : word);
  const command = tmuxCommands.find((each) => each.name === name);
  if (!command) throw new UsageError(`unsupported command: ${name}`);
  return command;
}
