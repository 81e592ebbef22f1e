import { UsageError } from '../errors.ts';

/* The words of tmux's commands, for the dialect and for our own commands that take tmux's flags. */

type Named = { name: string; aliases?: string[] };

/** tmux's errors call a number by a noun, like `width too small`. */
export function wholeNumber(noun: string, word: string, least: number, most = 2 ** 31 - 1): number {
  if (!/^[-+]?\d+$/.test(word)) throw new UsageError(`${noun} invalid`);
  if (Number(word) < least) throw new UsageError(`${noun} too small`);
  if (Number(word) > most) throw new UsageError(`${noun} too large`);
  return Number(word);
}

/** Cuts at each word that is, or ends in, `;`. A `\;` at the end of a word is a plain semicolon. */
export function splitChain(words: string[]): string[][] {
  let current: string[] = [];
  const chain = [current];
  for (const word of words) {
    if (!word.endsWith(';')) {
      current.push(word);
    } else if (word.endsWith('\\;')) {
      current.push(`${word.slice(0, -2)};`);
    } else {
      if (word !== ';') current.push(word.slice(0, -1));
      current = [];
      chain.push(current);
    }
  }
  return chain.filter((link) => link.length);
}

/** The commands that a word can mean: the one with that name or alias, else all whose names start with it. */
export function commandsMatching<Item extends Named>(commands: readonly Item[], word: string): Item[] {
  const exact = commands.find(({ name, aliases }) => name === word || aliases?.includes(word));
  return exact ? [exact] : commands.filter(({ name }) => word && name.startsWith(word));
}

export function findTmuxCommand<Item extends Named>(commands: readonly Item[], word: string): Item {
  const matches = commandsMatching(commands, word);
  if (!matches[0]) throw new UsageError(`unknown command: ${word}`);
  if (!matches[1]) return matches[0];
  const names = matches.map(({ name }) => name).sort();
  throw new UsageError(`ambiguous command: ${word}, could be: ${names.join(', ')}`);
}

/** As in tmux, a row that is no number means the default. */
export const rowOrDefault = (word: string): string | undefined => (/^-$|^-?\d+$/.test(word) ? word : undefined);
