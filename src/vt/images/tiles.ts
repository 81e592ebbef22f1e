import { COLOR_RGB, INVISIBLE, PLAIN, type Style } from '../style.ts';

/*
 * An image on a screen is ordinary cells, called tiles, so it scrolls, is erased, covered and sent like text. A tile's
 * code point says which row and column of the image it shows, and its two colours hold the key of the placement.
 */

/** Unicode has assigned nothing in planes 4 to 11, which have room for this many tiles. */
const FIRST_TILE = 0x40000;
export const MAX_COLS = 1024;
export const MAX_ROWS = 512;
const END_OF_TILES = FIRST_TILE + MAX_COLS * MAX_ROWS;
const COLOR_VALUES = 0x1000000;

/** The character that a program prints to show part of a kitty image. It becomes a tile on its way to a client. */
export const PLACEHOLDER = '\u{10eeee}';

/** In a packed line: a tile or a placeholder, with any marks that have joined it. */
const PACKED_TILE = /[\u{40000}-\u{bffff}\u{10eeee}](?:\x1f.)*/gu;
const STYLE_OF_TILES = /\x1b\[[\d;:]*m(?=[\u{40000}-\u{bffff}\u{10eeee}])/gu;

export const isTileCode = (codePoint: number): boolean => codePoint >= FIRST_TILE && codePoint < END_OF_TILES;

/** True of a placeholder too. */
export const isTile = (glyph: string): boolean =>
  glyph.length > 1 && (isTileCode(glyph.codePointAt(0) as number) || glyph.startsWith(PLACEHOLDER));

export const tileCode = (column: number, row: number): number => FIRST_TILE + row * MAX_COLS + column;
export const columnOfTile = (codePoint: number): number => (codePoint - FIRST_TILE) % MAX_COLS;
export const rowOfTile = (codePoint: number): number => Math.floor((codePoint - FIRST_TILE) / MAX_COLS);

export const tileStyle = (key: number): Style => ({
  ...PLAIN,
  fg: COLOR_RGB | Math.floor(key / COLOR_VALUES),
  bg: COLOR_RGB | (key % COLOR_VALUES),
  flags: INVISIBLE,
});

export const keyOfColors = (fg: number, bg: number): number =>
  (fg & (COLOR_VALUES - 1)) * COLOR_VALUES + (bg & (COLOR_VALUES - 1));

/** Undefined if something, such as a selection, has given the tile another style. */
export const keyOfStyle = ({ fg, bg, flags }: Style): number | undefined =>
  flags & INVISIBLE ? keyOfColors(fg, bg) : undefined;

/** As text, an image is blank. */
export const withoutTiles = (packed: string): string => packed.replace(PACKED_TILE, ' ');
export const withoutTileColors = (packed: string): string => packed.replace(STYLE_OF_TILES, '\x1b[m');
