import { safeText } from '../../../vt/safe-text.ts';

const MAX_LENGTH = 200;

/** A semicolon would start another field, and in OSC 9 could make the text a command. */
const field = (text: string): string => [...safeText(text).replaceAll(';', ',')].slice(0, MAX_LENGTH).join('');

/**
 * What asks a terminal to show a system notification: its own sequence if we know it, else the bell. Both work over SSH.
 * `name` is its answer to XTVERSION, which is believed before variables that may be left from an outer terminal.
 */
export function notificationSequence(name: string, env: NodeJS.ProcessEnv, title: string, body: string): string {
  const terminal = name || `${env.TERM} ${env.TERM_PROGRAM}`;
  const [head, text] = [field(title), field(body)];
  if (/kitty/i.test(terminal)) {
    return `\x1b]99;i=programa:d=0;${head}\x1b\\\x1b]99;i=programa:p=body;${text}\x1b\\`;
  }
  if (/ghostty|wezterm|foot|contour|rxvt|warp|programa/i.test(terminal)) return `\x1b]777;notify;${head};${text}\x1b\\`;
  return /iterm/i.test(terminal) ? `\x1b]9;${head}${text && `: ${text}`}\x1b\\` : '\x07';
}
