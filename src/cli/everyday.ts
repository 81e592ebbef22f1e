import { sessions } from './commands/sessions.ts';
import { terminals } from './commands/terminals.ts';

/**
 * What scripts call most, with every tmux-style command. A line that starts with one of these names, or is empty, runs
 * in a bundle without the other commands and `--host`, which starts sooner.
 */
export const everyday = [...sessions.commands, ...terminals.commands];
