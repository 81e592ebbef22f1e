import { agentOf, type KnownAgent } from '../../../../agents/index.ts';
import { keptFlags } from '../../../../agents/kit/kept-flags.ts';
import { quote } from '../../../../base/quote.ts';

const inOctal = (text: string): string =>
  [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** A control character cannot be typed, so `printf` makes it. The shell drops a final newline, unless `end` follows it. */
function typeable(word: string, end = ''): string {
  const [, option, value] = /^(--[\w-]+=)(.+)$/s.exec(word) ?? [];
  if (option && value) return option + typeable(value);
  return /\p{C}/u.test(word) ? `"$(printf '${word.replace(/^-|[^\w./ -]+/g, inOctal)}${end}')"` : quote(word);
}

/** Of an agent's arguments, those that a resume repeats. */
export function flagsOf(
  provider: string | undefined,
  args: string[] | undefined,
  isExact = true,
): string[] | undefined {
  const { keeps = {}, wrapper } = agentOf(provider) ?? {};
  const given = args?.filter((word) => !wrapper?.adds?.includes(word));
  return given && keptFlags(keeps, given, isExact);
}

/** One line, with no control character. The id is one that `sessionId` accepts, and the directory is absolute. */
export function resumeCommand(agent: KnownAgent, id: string | null, flags: string[] = [], directory?: string): string {
  const command = [...agent.resume(id ?? ''), ...(flagsOf(agent.id, flags) ?? [])]
    .map((word) => typeable(word))
    .join(' ');
  return directory ? `cd ${typeable(directory, '/')} && ${command}` : command;
}
