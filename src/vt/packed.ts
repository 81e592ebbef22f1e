import { type Cells, emptyCells, pushCell, WIDE_TAIL } from './cells.ts';
import { withoutTileColors, withoutTiles } from './images/tiles.ts';
import { applySgr, PLAIN, type Style, sameStyle, stepwiseSgr, styleChange } from './style.ts';

/*
 * A packed line is cells as text: the form of history, and of the rows that clients are sent. Styles are SGR and OSC 8
 * sequences, and a final `CSI K` fills the rest of the row. Control characters carry the rest, so that a reader
 * needs no width tables. A line starts and ends plain and narrow, so two rows join by concatenation.
 */

/** The cells from here on are wide. */
export const WIDE_ON = 0x0e;
export const WIDE_OFF = 0x0f;
/** The next code point belongs to the cell before. */
export const JOIN = 0x1f;
/** Ends a line that history cut for its length: the next line carries on from it. */
export const CONTINUED = '\x1e';
export const FILL = '\x1b[K';
/**
 * The next cell, a space, is the last that a tab passed over; `TAB_BODY` marks those before it. Marking the end means
 * that what is left of a partly overwritten tab still leads to the same column.
 */
export const TAB_END = '\t';
export const TAB_BODY = '\x1d';

const ESC = 0x1b;
const CSI_OPENER = 0x5b;
const LINKS = /\x1b\][^\x07]*\x07/g;
const STYLES = /\x1b\[[\d;:]*[mK]|\x1b\][^\x07]*\x07/g;
const MARKUP = /\x1b\[[\d;:]*[mK]|\x1b\][^\x07]*\x07|[\x0e\x0f\x1e\x1f]/g;
const CELL_MARKS_AND_SGR = /[\x0e\x0f\x1e\x1f]|\x1b\[K|\x1b\[([\d;:]*)m/g;
const TAB_CELLS = /(?:\x1d )+(?:\t )?|\t /g;

export const withoutLinks = (packed: string): string => packed.replace(LINKS, '');
export const withoutStyles = (packed: string): string => packed.replace(STYLES, '');

/** Turns the cells of each tab into the tab. Those that have lost their end are spaces. */
function withTabs(packed: string): string {
  if (!packed.includes(TAB_END) && !packed.includes(TAB_BODY)) return packed;
  return packed.replace(TAB_CELLS, (cells) => (cells.at(-2) === TAB_END ? '\t' : ' '.repeat(cells.length / 2)));
}

/** The text of one or more packed lines. */
export const plainText = (packed: string): string => withTabs(withoutTiles(packed).replace(MARKUP, ''));

/** The same as it looks, with spaces for tabs. */
export const visibleText = (packed: string): string =>
  withoutTiles(packed)
    .replace(MARKUP, '')
    .replace(/[\t\x1d]/g, '');

/** The text with its colours, ready for a terminal. */
export function styledText(packed: string): string {
  let look = PLAIN;
  return withTabs(withoutTiles(withoutTileColors(packed))).replace(
    CELL_MARKS_AND_SGR,
    (_, params: string | undefined) => {
      if (params === undefined) return '';
      const before = look;
      look = lookOf(params);
      return stepwiseSgr(before, look);
    },
  );
}

export function packCells({ glyphs, styles, fill }: Cells): string {
  let packed = '';
  let style = PLAIN;
  let inWide = false;
  for (let x = 0; x < glyphs.length; x++) {
    const glyph = glyphs[x] as string;
    if (glyph === WIDE_TAIL) continue;
    packed += styleChange(style, styles[x] as Style);
    style = styles[x] as Style;
    if (inWide !== (glyphs[x + 1] === WIDE_TAIL)) {
      inWide = !inWide;
      packed += String.fromCharCode(inWide ? WIDE_ON : WIDE_OFF);
    }
    packed += glyph.length === 1 ? glyph : [...glyph].join(String.fromCharCode(JOIN));
    if (glyph === TAB_END || glyph === TAB_BODY) packed += ' ';
  }
  if (inWide) packed += String.fromCharCode(WIDE_OFF);
  if (sameStyle(fill, PLAIN)) return packed + styleChange(style, PLAIN);
  return packed + styleChange(style, fill) + FILL + styleChange(fill, PLAIN);
}

export const unpackCells = (packed: string): Cells => unpack(packed, false);

/** A tab's cells have its marks as their glyphs. That is for packing them again, and never for drawing. */
export const unpackWithTabs = (packed: string): Cells => unpack(packed, true);

function unpack(packed: string, keepsTabs: boolean): Cells {
  const cells = emptyCells();
  let style = PLAIN;
  let inWide = false;
  let joins = false;
  for (let at = 0; at < packed.length; at++) {
    const code = packed.charCodeAt(at);
    if (code >= 0x20) {
      const glyph = code >= 0xd800 && code < 0xdc00 ? packed.slice(at, ++at + 1) : (packed[at] as string);
      if (joins) cells.glyphs[cells.glyphs.length - (inWide ? 2 : 1)] += glyph;
      else pushCell(cells, glyph, style, inWide);
      joins = false;
    } else if (keepsTabs && (packed[at] === TAB_END || packed[at] === TAB_BODY)) {
      pushCell(cells, packed[at++] as string, style, false);
    } else if (code !== ESC) {
      if (code === WIDE_ON || code === WIDE_OFF) inWide = code === WIDE_ON;
      joins = code === JOIN;
    } else if (packed.startsWith(FILL, at)) {
      cells.fill = style;
      at += FILL.length - 1;
    } else {
      const isSgr = packed.charCodeAt(at + 1) === CSI_OPENER;
      const end = packed.indexOf(isSgr ? 'm' : '\x07', at);
      if (end < 0) break;
      style = isSgr
        ? withLink(lookOf(packed.slice(at + 2, end)), style.link)
        : withLink(style, packed.slice(at + 4, end));
      at = end;
    }
  }
  return cells;
}

function withLink(style: Style, body: string): Style {
  const link = body === ';' ? '' : body;
  return link === style.link ? style : { ...style, link };
}

const MAX_CACHED_LOOKS = 4096;
const looks = new Map<string, Style>();

function lookOf(params: string): Style {
  if (params === '') return PLAIN;
  let look = looks.get(params);
  if (!look) {
    if (looks.size >= MAX_CACHED_LOOKS) looks.clear();
    look = applySgr(PLAIN, params);
    looks.set(params, look);
  }
  return look;
}
