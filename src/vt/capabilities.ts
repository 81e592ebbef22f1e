/** Bounds the answer to one request. */
const MAX_NAMES = 64;

/** What XTGETTCAP tells: terminfo's names, for what goes beyond `xterm-256color`. `true` is a flag. */
const CAPABILITIES = new Map<string, string | true>([
  ['TN', 'xterm-256color'],
  ['name', 'xterm-256color'],
  ['Co', '256'],
  ['colors', '256'],
  ['RGB', '8/8/8'],
  ['Tc', true],
  ['Su', true],
  ['bce', true],
  ['fullkbd', true],
  ['setrgbf', '\x1b[38:2::%p1%d:%p2%d:%p3%dm'],
  ['setrgbb', '\x1b[48:2::%p1%d:%p2%d:%p3%dm'],
  ['Smulx', '\x1b[4:%p1%dm'],
  ['Setulc', '\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm'],
  ['Smol', '\x1b[53m'],
  ['sitm', '\x1b[3m'],
  ['ritm', '\x1b[23m'],
  ['smxx', '\x1b[9m'],
  ['rmxx', '\x1b[29m'],
  ['indn', '\x1b[%p1%dS'],
  ['Ss', '\x1b[%p1%d q'],
  ['Se', '\x1b[0 q'],
  ['Ms', '\x1b]52;%p1%s;%p2%s\x07'],
  ['Sync', '\x1b[?2026%?%p1%{1}%-%tl%eh%;'],
  ['Pst', '\x1b]7501;%p1%s\x1b\\'],
  ['BE', '\x1b[?2004h'],
  ['BD', '\x1b[?2004l'],
  ['PS', '\x1b[200~'],
  ['PE', '\x1b[201~'],
  ['fe', '\x1b[?1004h'],
  ['fd', '\x1b[?1004l'],
]);

function answer(hexName: string): string {
  // Only hex digits ever go back, so a file that is printed cannot type a command.
  if (!/^([\da-f]{2}){1,32}$/i.test(hexName)) return '0+r';
  const value = CAPABILITIES.get(Buffer.from(hexName, 'hex').toString());
  if (value === undefined) return `0+r${hexName}`;
  return value === true ? `1+r${hexName}` : `1+r${hexName}=${Buffer.from(value).toString('hex').toUpperCase()}`;
}

/** The answers to XTGETTCAP, one sequence for each name. */
export function capabilityReport(request: string): string {
  return request
    .split(';', MAX_NAMES)
    .map((hexName) => `\x1bP${answer(hexName)}\x1b\\`)
    .join('');
}
