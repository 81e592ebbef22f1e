import type { Provider } from '../../protocol/agents.ts';
import { quote } from '../shell/quote.ts';

const inOctal = (text: string): string =>
  [...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** A control character cannot be typed, so `printf` makes it. The last slash keeps a final newline. */
function quoteDirectory(path: string): string {
  return /\p{C}/u.test(path) ? `"$(printf '${path.replace(/[^\w./ -]+/g, inOctal)}/')"` : quote(path);
}

const COMMANDS: Record<Provider, (id: string) => string> = {
  claude: (id) => `claude --resume ${id}`,
  codex: (id) => `codex resume ${id}`,
  opencode: (id) => `opencode --session ${id}`,
  gemini: (id) => `gemini --resume ${id}`,
  copilot: (id) => `copilot --resume=${id}`,
  cursor: (id) => `agent --resume ${id}`,
  aider: () => 'aider --restore-chat-history',
};

/** One line, with no control character. The id is one that `sessionId` accepts, and the directory is absolute. */
export function resumeCommand(provider: Provider, id: string | null, directory?: string): string {
  const command = COMMANDS[provider](quote(id ?? ''));
  return directory ? `cd ${quoteDirectory(directory)} && ${command}` : command;
}
