import { commandsMatching } from '../protocol/tmux/words.ts';
import type { Command } from './command.ts';
import { families, topics } from './commands/index.ts';
import { looksLikePath, openPath } from './commands/workspaces.ts';

export { topics };

export const commands = families.flatMap((family) => family.commands);

/** The command that the words start with, and the words after its name. */
export function findCommand(words: string[]): { command: Command; rest: string[] } | undefined {
  const [first = ''] = words;
  if (looksLikePath(first)) return { command: openPath, rest: words };
  // The longest name wins, so that `markdown open` can stand beside `markdown`.
  for (let length = Math.min(words.length, 3); length > 0; length--) {
    const name = words.slice(0, length).join(' ');
    const command = commands.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
    if (command) return { command, rest: words.slice(length) };
  }
  const [only, another] = commandsMatching(commands, first.replace(/;$/, ''));
  return only?.dialect === 'tmux' && !another ? { command: only, rest: words.slice(1) } : undefined;
}
