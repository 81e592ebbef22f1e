import { COMMAND_NAMES } from '../protocol/tmux/command-names.ts';

/** For someone who types tmux's words out of habit. Undefined if tmux has no such command. */
export function tmuxHint(command: string): string | undefined {
  const isTmux = COMMAND_NAMES.some(({ name, aliases }) => name === command || aliases.includes(command));
  return isTmux ? `For tmux's command, use 'programa tmux ${command}'.` : undefined;
}
