import { hostname } from 'node:os';
import type { Foreground } from '../../host/process-table.ts';

const SHELL = /^(bash|zsh|fish|dash|ash|sh|[mo]?ksh)([-\d][\d.]*)?$/;
const OPTION_WITH_VALUE = /^([-+][oO]|--init-file|--features)$/;
/** The value of these may hold spaces, which `ps` does not tell from the gaps between arguments. */
const INTERACTIVE_OPTION = /^(--rcfile|--init-command|-C)$/;
/** `exec` with a program, which takes the shell's place. */
const EXEC = /(^|[\n;&|])\s*exec\s+[^\s\d<>&{]/;
/** The prompts with which shells ask for the rest of a command. fish only indents. */
const CONTINUATION =
  /^(((d?quote|bquote|heredoc|for|while|if|then|else|case|pipe|cmd\w+|function|cursh|subsh) ?)*> | +)$/;

export const isContinuationPrompt = (text: string): boolean => CONTINUATION.test(text);

export const isShellName = (name: string): boolean => SHELL.test(name);

/** These turn bracketed paste on while they read a line, and off while they run it. bash does so from 5.1. */
export const hasLineEditor = (name: string): boolean => /^(bash|zsh|fish)/.test(name);

export const mayReplaceShell = (command: string): boolean => EXEC.test(command);

/** A shell that reads its commands from the terminal, and not from a script or `-c`. */
export function isInteractiveShell({ command, args }: Pick<Foreground, 'command' | 'args'>): boolean {
  if (!isShellName(command)) return false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (INTERACTIVE_OPTION.test(arg)) return true;
    if (OPTION_WITH_VALUE.test(arg)) index++;
    else if (/^[^-+]|^-[a-z]*c|^--command/i.test(arg)) return false;
  }
  return true;
}

/** The status in a field of a mark. */
export const exitCodeIn = (field = ''): number | null => (/^\d{1,3}$/.test(field) ? Number(field) : null);

const MAX_PATH_LENGTH = 4096;

/** Unlike `decodeURIComponent`, this leaves a stray percent sign alone. */
export function percentDecode(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** macOS adds `.local` to its name as networks come and go. */
const plainHost = (host: string): string => host.toLowerCase().replace(/\.local(domain)?$/, '');

/** The path in an OSC 7 URL, if it is one on this machine. */
export function localDirectory(url: string): string | undefined {
  const [, scheme, host = '', rawPath] = /^(file|kitty-shell-cwd):\/\/([^/]*)(\/.*)$/s.exec(url) ?? [];
  if (!rawPath || !['', 'localhost', plainHost(hostname())].includes(plainHost(host))) return undefined;
  const path = scheme === 'file' ? percentDecode(rawPath) : rawPath;
  return path.length > MAX_PATH_LENGTH || /\p{Cc}/u.test(path) ? undefined : path;
}
