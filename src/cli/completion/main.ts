// A bundle of its own. The scripts in `shell/completion/` reach it as `programa __complete <shell> <words…>`.
import { expandHome } from '../../base/paths.ts';
import { chooseSocket } from '../../protocol/paths.ts';
import type { Command } from '../command.ts';
import { printable } from '../output.ts';
import { absolutePath } from '../params.ts';
import { type Candidate, expectationOf } from './expect.ts';
import { liveCandidates } from './live.ts';

/** Tells the script to complete a path by itself. */
const PATHS = ':paths';

const QUOTED = /\\(.)|'([^']*)'?|"((?:\\.|[^"\\])*)"?/gs;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s\\\\'"])+`, 'gs');

function unquoted(word: string): string {
  return word.replace(
    QUOTED,
    (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\([$`"\\])/g, '$1'),
  );
}

/** The words after `programa`, the last being the one at the cursor. bash's own list breaks at `:` and `=`. */
function wordsOfLine(line: string): string[] {
  // The letter keeps an empty last word.
  const words = (`${line}x`.match(WORD) ?? []).map(unquoted).slice(1);
  return [...words.slice(0, -1), words.at(-1)?.slice(0, -1) ?? ''];
}

/** bash replaces only the part of the word that is `tail`, and inserts our text as it is. */
function forBash(candidate: string, word: string, line: string, tail: string): string {
  const quote = line.at(-tail.length - 1);
  // bash closes an open quote for us, unless our text ends in that character.
  const closed = (text: string): string => (quote && text.endsWith(quote) ? text + quote : text);
  if (quote === "'") return closed(candidate.slice(word.length - tail.length).replaceAll("'", "'\\''"));
  const rest = candidate.slice(word.length - unquoted(quote === '"' ? `"${tail}` : tail).length);
  if (quote === '"') return closed(rest.replace(/[$`"\\]/g, '\\$&').replaceAll('!', '"\\!"'));
  return rest.replace(/[^\p{L}\p{N}_.,:=/+%@-]/gu, '\\$&');
}

async function candidatesFor(
  commands: readonly Command[],
  typed: string[],
  word: string,
): Promise<Candidate[] | typeof PATHS> {
  const { candidates = [], offer = [], lead = '', globals, repo = '.' } = expectationOf(commands, typed, word);
  // This machine's files and ids mean nothing on another, and a key press is no reason to log in there.
  if (globals.has('host') && typeof offer === 'string') return [];
  if (offer === 'path') return PATHS;
  const socket = chooseSocket({ socket: expandHome(globals.get('socket') ?? ''), name: globals.get('L') });
  const offered =
    typeof offer === 'string'
      ? await liveCandidates(socket.path, offer, absolutePath(repo))
      : offer.map((one) => ({ word: one }));
  const all = [...candidates, ...offered].map((candidate) => ({ ...candidate, word: lead + candidate.word }));
  const fitting = all.filter((candidate) => candidate.word.startsWith(word) && !/\p{Cc}/u.test(candidate.word));
  return [...new Map(fitting.map((candidate) => [candidate.word, candidate])).values()];
}

/** The lines for a shell's script. bash sends its line and the text to replace; the others send words. */
export async function complete(commands: readonly Command[], [shell, ...given]: string[]): Promise<string[]> {
  const [line = '', tail = ''] = given;
  const words = shell === 'bash' ? wordsOfLine(line) : given;
  const current = words.at(-1) ?? '';
  const found = await candidatesFor(commands, words.slice(0, -1), current);
  if (found === PATHS) return [PATHS];
  return found.map(({ word, note = '' }) => {
    if (shell === 'bash') return forBash(word, current, line, tail);
    const [name, separator] = shell === 'zsh' ? [word.replace(/[\\:]/g, '\\$&'), ':'] : [word, '\t'];
    return note ? name + separator + printable(note) : name;
  });
}
