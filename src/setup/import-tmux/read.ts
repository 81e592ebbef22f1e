import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readTextFile } from '../../base/files/text-file.ts';
import { expandHome } from '../../base/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import { filesMatching } from '../../server/features/tmux/dialect/files.ts';
import { quoteWord, readScript } from '../../server/features/tmux/dialect/script.ts';
import { type Translation, translate } from './translate.ts';
import { marked, withReferences, withValues } from './variables.ts';

const MAX_FILE_BYTES = 1024 * 1024;

export interface LeftOut {
  file: string;
  line: number;
  command: string;
  reason: string;
}

export interface Reading extends Translation {
  files: string[];
  leftOut: LeftOut[];
}

function textOf(file: string): string {
  let text: string | undefined;
  try {
    text = readTextFile(file, MAX_FILE_BYTES)?.text;
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
  if (text === undefined) throw new Error(`no such file: ${file}`);
  if (text.includes('\0')) throw new Error(`${file}: it is not text`);
  // No-break spaces come along when lines are copied from a web page.
  return text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
}

/** The first and last line of each outermost `%if`. */
function conditionalSpans(lines: string[]): [number, number][] {
  const spans: [number, number][] = [];
  const open: number[] = [];
  for (const [index, text] of lines.entries()) {
    if (/^\s*%if\b/.test(text)) open.push(index + 1);
    const start = /^\s*%endif\b/.test(text) && open.pop();
    if (start && open.length === 0) spans.push([start, index + 1]);
  }
  return spans;
}

/** Reads a file and those that it sources, and runs none of it. Throws if that file cannot be read or parsed. */
export function readConfig(file: string, into: Reading): void {
  const text = textOf(file);
  if (into.files.some((known) => realpathSync(known) === realpathSync(file))) return;
  const script = readScript(text, { file, variable: marked });
  into.files.push(file);
  const lines = text.split('\n');
  const spans = conditionalSpans(lines);
  const entries = [
    ...spans.map(([line, last]) => ({ line, last, words: undefined })),
    ...script
      .filter(({ line }) => !spans.some(([first, last]) => line >= first && line <= last))
      .flatMap(({ line, chain }) => chain.map((words) => ({ line, last: line, words }))),
  ];
  for (const { line, last, words } of entries.sort((a, b) => a.line - b.line)) {
    try {
      if (!words) into.commands.push(lines.slice(line - 1, last).join('\n'));
      else if (/^source(-file)?$/.test(words[0] as string)) readSourced(words.slice(1).map(withValues), file, into);
      else translate(words, into);
    } catch (error) {
      const command = words?.map(quoteWord).join(' ') ?? (lines[line - 1] as string).trim();
      into.leftOut.push({ file, line, command: withReferences(command), reason: withReferences(messageOf(error)) });
    }
  }
}

function readSourced(words: string[], from: string, into: Reading): void {
  for (const path of words.filter((word) => !word.startsWith('-'))) {
    const file = resolve(dirname(from), expandHome(path));
    // Which files those are is known only when it runs.
    if (path.includes('#{'))
      translate(['source-file', '-Fq', path.replaceAll('#{d:current_file}', resolve(dirname(from)))], into);
    else for (const match of /[*?[]/.test(path) ? filesMatching(file) : [file]) readConfig(match, into);
  }
}
