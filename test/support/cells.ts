import type xterm from '@xterm/headless';
import { BLINK, BOLD, DIM, INVERSE, INVISIBLE, ITALIC, OVERLINE, STRIKE, type Style } from '../../src/vt/style.ts';

/** What xterm.js keeps of a cell but does not publish. */
interface ExtendedCell extends xterm.IBufferCell {
  hasExtendedAttrs(): number;
  extended: { _ext: number; urlId: number };
}

interface Core {
  writeSync(data: string): void;
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
}

const coreOf = (emulator: xterm.Terminal) => (emulator as unknown as { _core: Core })._core;

export interface SeenCell {
  /** A space if blank, and empty for the right half of a wide character. */
  glyph: string;
  style: Style;
}

/** Parses at once. The public way waits for a timer, which would take most of a property test's time. */
export const feed = (emulator: xterm.Terminal, data: string): void => coreOf(emulator).writeSync(data);

/** One cell of an emulator's screen, in the product's terms. */
export function cellOf(emulator: xterm.Terminal, x: number, y: number): SeenCell {
  const buffer = emulator.buffer.active;
  const cell = buffer.getLine(buffer.baseY + y)?.getCell(x) as ExtendedCell;
  const { _ext: underlineBits, urlId } = cell.hasExtendedAttrs() ? cell.extended : { _ext: 0, urlId: 0 };
  const link = coreOf(emulator)._oscLinkService.getLinkData(urlId);
  const flags = [
    cell.isBold() && BOLD,
    cell.isDim() && DIM,
    cell.isItalic() && ITALIC,
    cell.isBlink() && BLINK,
    cell.isInverse() && INVERSE,
    cell.isInvisible() && INVISIBLE,
    cell.isStrikethrough() && STRIKE,
    cell.isOverline() && OVERLINE,
  ];
  return {
    glyph: cell.getChars() || (cell.getWidth() ? ' ' : ''),
    style: {
      fg: cell.isFgDefault() ? 0 : cell.getFgColorMode() | cell.getFgColor(),
      bg: cell.isBgDefault() ? 0 : cell.getBgColorMode() | cell.getBgColor(),
      flags: flags.reduce((sum, flag) => sum | flag),
      underline: (underlineBits >> 26) & 7,
      underlineColor: underlineBits & 0x3ffffff,
      link: link ? `${link.id ? `id=${link.id}` : ''};${link.uri}` : '',
    },
  };
}

/** Equal for two cells exactly when the eye could not tell them apart. */
export function appearance({ glyph, style }: SeenCell): string {
  if (glyph === '') return '';
  const { fg, bg, flags, underline, underlineColor, link } = style;
  const isBare = glyph === ' ' && !(flags & (INVERSE | STRIKE | OVERLINE)) && !underline && !link;
  const look = isBare ? [bg] : [fg, bg, flags, underline, underline && underlineColor];
  return `${glyph} ${look.map((value) => value.toString(16)).join()} ${link}`;
}
