import { readTextFile, replaceFile } from '../../base/files/text-file.ts';
import { tmuxConfigPath } from '../../protocol/paths.ts';

/* The part of programa's own tmux.conf that an import writes. The rest of that file is the person's. */

const MAX_BYTES = 4 * 1024 * 1024;
const START = '# From programa import-tmux, which replaces these lines.';
const END = '# End of programa import-tmux.';

const currentText = (): string => readTextFile(tmuxConfigPath(), MAX_BYTES)?.text ?? '';

function textWith(commands: string[]): string {
  const text = currentText();
  const part = commands.length ? `${[START, ...commands, END].join('\n')}\n` : '';
  const [start, end] = [text.indexOf(START), text.indexOf(END)];
  if (start < 0 || end < start) return part + text;
  return text.slice(0, start) + part + text.slice(end + END.length).replace(/^\r?\n/, '');
}

export const hasCommands = (commands: string[]): boolean => textWith(commands) === currentText();

export const saveCommands = (commands: string[]): void =>
  replaceFile(tmuxConfigPath(), Buffer.from(textWith(commands)));
