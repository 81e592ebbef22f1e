import { COMMAND_NAMES } from '../../../../../protocol/tmux/command-names.ts';
import { findTmuxCommand } from '../../../../../protocol/tmux/words.ts';
import type { TmuxCommand } from '../tmux.ts';
import { bufferCommands } from './buffers.ts';
import { clientCommands } from './clients.ts';
import { copyModeCommand } from './copy-mode.ts';
import { environmentCommands } from './environment.ts';
import { interactiveCommands } from './interactive.ts';
import { keyCommands } from './keys.ts';
import { layoutCommands } from './layouts.ts';
import { menuCommand } from './menu.ts';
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
  run(args, tmux) {
    const [word] = args.operands;
    const commands =
      word === undefined ? tmuxCommands.toSorted((a, b) => (a.name < b.name ? -1 : 1)) : [commandNamed(word)];
    if (commands[0]?.isUnsupported) throw new Error(`unsupported command: ${commands[0].name}`);
    for (const { name, usage } of commands) {
      const [alias = ''] = findTmuxCommand(COMMAND_NAMES, name).aliases;
      const listed = { command_list_name: name, command_list_alias: alias, command_list_usage: usage };
      const format = args.get('F');
      tmux.printLine(
        format === undefined ? `${name}${alias && ` (${alias})`} ${usage}` : tmux.expand(format, { listed }),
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
  menuCommand,
  ...clientCommands,
  ...optionCommands,
  listCommands,
];

/** It fails only when it is run, so that the rest of its file or its `if-shell` still works. */
const unsupported = (name: string): TmuxCommand => ({
  name,
  usage: '',
  isUnsupported: true,
  run() {
    throw new Error(`unsupported command: ${name}`);
  },
});

const byName = new Map(
  COMMAND_NAMES.flatMap(({ name, aliases }) => {
    const command = tmuxCommands.find((each) => each.name === name) ?? unsupported(name);
    return [name, ...aliases].map((word) => [word, command]);
  }),
);

/** The command that a name, an alias or the start of a name stands for. */
export function commandNamed(word: string): TmuxCommand {
  return byName.get(word) ?? (byName.get(findTmuxCommand(COMMAND_NAMES, word).name) as TmuxCommand);
}
