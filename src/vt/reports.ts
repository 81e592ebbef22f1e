import { capabilityReport } from './capabilities.ts';
import type { CellSize } from './input/mouse.ts';
import { sgrOf } from './style.ts';
import { ORIGIN } from './xterm/modes.ts';
import type { Screen } from './xterm/screen.ts';

/* The answers to a program's questions. None of them holds text that the program chose. */

/** A VT220 with sixel, colour and clipboard writing. */
const PRIMARY_ATTRIBUTES = '\x1b[?62;4;22;52c';
/** Vim takes 277 as the first version with SGR mouse reports. */
const SECONDARY_ATTRIBUTES = '\x1b[>1;277;0c';
const TERTIARY_ATTRIBUTES = '\x1bP!|00000000\x1b\\';

/** DEC's status reports about what we do not have: printer, user keys, locator, macros, sessions. */
const FIXED_STATUS: Record<number, string> = {
  15: '?13n',
  25: '?21n',
  26: '?27;1;0;0n',
  53: '?50n',
  55: '?50n',
  56: '?57;0n',
  62: '0*{',
  75: '?70n',
  85: '?83n',
};

const dcs = (body: string): string => `\x1bP${body}\x1b\\`;

export const themeReport = (isDark: boolean): string => `\x1b[?997;${isDark ? 1 : 2}n`;

/** Mode 2048's notice. */
export function sizeNotice({ rows, cols }: Screen, { width, height }: CellSize): string {
  return `\x1b[48;${rows};${cols};${rows * height};${cols * width}t`;
}

/** The answer to `CSI n t`, which is empty if that is no question. */
export function windowReport(operation: number, { rows, cols }: Screen, { width, height }: CellSize): string {
  const pixels = `${rows * height};${cols * width}`;
  const reports: Record<number, string> = {
    11: '\x1b[1t',
    13: '\x1b[3;0;0t',
    14: `\x1b[4;${pixels}t`,
    15: `\x1b[5;${pixels}t`,
    16: `\x1b[6;${height};${width}t`,
    18: `\x1b[8;${rows};${cols}t`,
    19: `\x1b[9;${rows};${cols}t`,
    // Titles are reported as empty, or printing a file could type its title at the prompt.
    20: '\x1b]L\x1b\\',
    21: '\x1b]l\x1b\\',
  };
  return reports[operation] ?? '';
}

/** XTSMGRAPHICS: the number of sixel colours, or the size for an image. Neither can be changed. */
export function graphicsReport(item: number, { rows, cols }: Screen, { width, height }: CellSize): string {
  const value = { 1: '0;256', 2: `0;${cols * width};${rows * height}` }[item];
  return `\x1b[?${item};${value ?? '1;0'}S`;
}

const originRow = (screen: Screen): number => (screen.modes.get(ORIGIN) ? screen.margins.top : 0);

function cursorPosition(screen: Screen): string {
  const { x, y } = screen.cursor;
  return `${Math.max(0, y - originRow(screen)) + 1};${x + 1}`;
}

/** DECRQSS. */
function settingReport(screen: Screen, request: string): string {
  const { top, bottom } = screen.margins;
  const value = new Map<string, string | number>([
    ['m', sgrOf(screen.pen).slice(2, -1) || 0],
    [' q', screen.cursor.shape],
    ['r', `${top + 1};${bottom + 1}`],
    ['s', `1;${screen.cols}`],
    ['"q', Number(screen.protectsCells)],
    ['"p', '62;1'],
    ['t', screen.rows],
    ['*|', screen.rows],
    ['$|', screen.cols],
  ]).get(request);
  return dcs(value === undefined ? '0$r' : `1$r${value}${request}`);
}

export function answerQueries(screen: Screen, version: string, isDark: () => boolean): void {
  const identify = (prefix: string, final: string, answer: string): void =>
    screen.onCsi({ prefix, final }, ([kind]) => screen.reply(kind ? '' : answer));
  identify('', 'c', PRIMARY_ATTRIBUTES);
  identify('>', 'c', SECONDARY_ATTRIBUTES);
  identify('=', 'c', TERTIARY_ATTRIBUTES);
  identify('>', 'q', dcs(`>|${version}`));

  screen.onCsi({ final: 'n' }, ([kind]) => {
    if (kind === 5) screen.reply('\x1b[0n');
    if (kind === 6) screen.reply(`\x1b[${cursorPosition(screen)}R`);
  });
  screen.onCsi({ prefix: '?', final: 'n' }, ([kind = 0, id = 0]) => {
    if (kind === 6) screen.reply(`\x1b[?${cursorPosition(screen)}R`);
    if (kind === 63) screen.reply(dcs(`${id}!~0000`));
    if (kind === 996) screen.reply(themeReport(isDark()));
    if (FIXED_STATUS[kind]) screen.reply(`\x1b[${FIXED_STATUS[kind]}`);
  });

  screen.onDcs({ intermediates: '$', final: 'q' }, (request) => screen.reply(settingReport(screen, request)));
  screen.onDcs({ intermediates: '+', final: 'q' }, (request) => screen.reply(capabilityReport(request)));
}

/** DECRQCRA, which conformance suites use to see the screen. So could any program, so it is off unless asked for. */
export function answerChecksums(screen: Screen): void {
  screen.onCsi({ intermediates: '*', final: 'y' }, ([id = 0, _page, top, left, bottom, right]) => {
    const firstRow = originRow(screen);
    const endRow = Math.min(screen.rows, bottom ? firstRow + bottom : screen.rows);
    const endColumn = Math.min(screen.cols, right || screen.cols);
    let sum = 0;
    for (let y = firstRow + (top || 1) - 1; y < endRow; y++) {
      const line = screen.xterm.buffer.active.getLine(y);
      for (let x = (left || 1) - 1; x < endColumn; x++) sum += Math.max(line?.getCell(x)?.getCode() ?? 0, 0x20);
    }
    screen.reply(dcs(`${id}!~${(sum & 0xffff).toString(16).toUpperCase().padStart(4, '0')}`));
  });
}
