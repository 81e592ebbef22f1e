import { hostname } from 'node:os';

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
