/** What the host terminal has told us. */
export type HostReply =
  | { kind: 'color'; name: string; rgb: number }
  | { kind: 'cellPixels'; width: number; height: number }
  | { kind: 'name'; name: string }
  | { kind: 'kittyKeyboard' }
  | { kind: 'kittyGraphics' }
  | { kind: 'sixelColors'; count: number }
  | { kind: 'themeChanged' }
  /** The answer to DA1, which every terminal gives, and gives after those to the queries before it. */
  | { kind: 'end'; hasSixel: boolean };

const COLOR_NAMES: Record<string, string> = { 10: 'foreground', 11: 'background', 12: 'cursor' };
const PALETTE_QUERIES = Array.from({ length: 16 }, (_, index) => `\x1b]4;${index};?\x1b\\`).join('');

export const END_QUERY = '\x1b[c';
export const COLOR_QUERIES = `\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b]12;?\x1b\\${PALETTE_QUERIES}`;
export const CELL_QUERY = '\x1b[16t';
export const FEATURE_QUERIES = `\x1b[?u\x1b[>q${CELL_QUERY}`;
/** Whether it would take one pixel by kitty's protocol, and how many colours a sixel image may have. */
export const IMAGE_QUERIES = '\x1b_Gi=1,a=q,t=d,f=24,s=1,v=1;AAAA\x1b\\\x1b[?1;1;0S';

/** One to four hex digits, scaled to a byte. */
const channel = (hex: string): number => Math.round((Number.parseInt(hex, 16) / (16 ** hex.length - 1)) * 255);

export function parseReply(sequence: string): HostReply | undefined {
  const color = /^\x1b\](?:4;(\d+)|(1[012]));rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(sequence);
  if (color) {
    const [, index, code = '', ...channels] = color;
    const rgb = channels.reduce((sum, hex) => (sum << 8) | channel(hex), 0);
    return { kind: 'color', name: index ?? (COLOR_NAMES[code] as string), rgb };
  }
  const cell = /^\x1b\[6;(\d+);(\d+)t$/.exec(sequence);
  if (cell) return { kind: 'cellPixels', height: Number(cell[1]), width: Number(cell[2]) };
  if (sequence.startsWith('\x1bP>|')) return { kind: 'name', name: sequence.slice(4, -2) };
  if (/^\x1b\[\?\d+u$/.test(sequence)) return { kind: 'kittyKeyboard' };
  if (/^\x1b\[\?997;\dn$/.test(sequence)) return { kind: 'themeChanged' };
  if (sequence.startsWith('\x1b_Gi=1;OK')) return { kind: 'kittyGraphics' };
  const sixelColors = /^\x1b\[\?1;0;(\d+)S$/.exec(sequence);
  if (sixelColors) return { kind: 'sixelColors', count: Number(sixelColors[1]) };
  return /^\x1b\[\?[\d;]*c$/.test(sequence) ? { kind: 'end', hasSixel: /;4[;c]/.test(sequence) } : undefined;
}
