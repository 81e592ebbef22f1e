import { packagePath } from '../../base/paths.ts';
import { defineCommand } from '../command.ts';
import { wordList } from '../params.ts';
import type * as TmuxBundle from '../tmux/main.ts';

export const tmux = defineCommand({
  name: 'tmux',
  summary: "Run tmux commands, with tmux's flags, formats and errors",
  details: "'programa tmux list-commands' lists them.",
  example: "tmux list-panes -a -F '#{pane_id} #{pane_current_command}'",
  forwardsFlags: true,
  params: { args: wordList("What would follow 'tmux'") },
  run: ({ args }, { globals }) =>
    (require(packagePath('dist', 'tmux.cjs')) as typeof TmuxBundle).runTmux(args, globals),
});
