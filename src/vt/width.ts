import { eastAsianWidth } from 'get-east-asian-width';

/*
 * How code points gather into cells, and how wide those are. A "state" describes the cell so far, in the bit layout
 * that xterm.js asks of a provider: 1 bit "joined the cell before", 2 bits of width, then the kind of the last code point.
 */
const JOINED = 1;
const WIDTH_SHIFT = 1;
const KIND_SHIFT = 3;
const KIND_MASK = 0xf;
/** In a state: the cell began with an emoji, or with something that a variation selector turns into one. */
const EMOJI_CELL = 1 << 7;
const LENGTH_SHIFT = 8;

/** Code points in one cell. The longest emoji has 10; marks past the limit are dropped. */
export const MAX_CLUSTER_LENGTH = 16;

const PLAIN = 1;
const KEYCAP_BASE = 2;
const EMOJI = 3;
/** Kinds from here on can join the cell before. */
const REGIONAL_INDICATOR = 4;
const SKIN_TONE = 5;
const ZERO_WIDTH = 6;
const JOINER = 7;
const EMOJI_SELECTOR = 8;

const ZERO_WIDTH_PATTERN = /[\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}\u1160-\u11ff\ud7b0-\ud7ff\u2028\u2029]/u;
/** The soft hyphen and the Hangul fillers are "ignorable", yet take room in every terminal. */
const SPACING_IGNORABLES = new Set([0xad, 0x115f, 0x3164, 0xffa0]);

function kindOf(codePoint: number): number {
  if (codePoint < 0x80) return /[#*\d]/.test(String.fromCharCode(codePoint)) ? KEYCAP_BASE : PLAIN;
  if (codePoint === 0x200d) return JOINER;
  if (codePoint === 0xfe0f) return EMOJI_SELECTOR;
  if (codePoint >= 0x1f1e6 && codePoint <= 0x1f1ff) return REGIONAL_INDICATOR;
  if (codePoint >= 0x1f3fb && codePoint <= 0x1f3ff) return SKIN_TONE;
  const character = String.fromCodePoint(codePoint);
  if (ZERO_WIDTH_PATTERN.test(character) && !SPACING_IGNORABLES.has(codePoint)) return ZERO_WIDTH;
  return /\p{Emoji}/u.test(character) ? EMOJI : PLAIN;
}

/** The state of each code point on its own. Filled on first sight; untouched pages cost no memory. */
const soloStates = new Uint8Array(0x110000);

function soloState(codePoint: number): number {
  const known = soloStates[codePoint];
  if (known) return known;
  const kind = kindOf(codePoint);
  const width = kind >= ZERO_WIDTH ? 0 : eastAsianWidth(codePoint);
  const state = (kind << KIND_SHIFT) | (width << WIDTH_SHIFT) | (kind === EMOJI ? EMOJI_CELL : 0);
  soloStates[codePoint] = state;
  return state;
}

export const widthOfState = (state: number): number => (state >> WIDTH_SHIFT) & 3;
export const hasJoined = (state: number): boolean => (state & JOINED) !== 0;

/** The state after `codePoint`, given the state of the cell before it, or 0 if there is none. */
export function nextState(codePoint: number, before: number): number {
  const solo = soloState(codePoint);
  const kind = (solo >> KIND_SHIFT) & KIND_MASK;
  if (kind <= KEYCAP_BASE || before === 0) return solo;
  const width = joinedWidth(kind, before);
  if (width === 0) return solo;
  const length = Math.min((before >> LENGTH_SHIFT) + 1, MAX_CLUSTER_LENGTH);
  return JOINED | (width << WIDTH_SHIFT) | (kind << KIND_SHIFT) | (before & EMOJI_CELL) | (length << LENGTH_SHIFT);
}

/** Whether the code point that led to this state is one too many for its cell. */
export const overflowsCell = (state: number): boolean => state >> LENGTH_SHIFT >= MAX_CLUSTER_LENGTH;

/** The cell's width once a code point of this kind has joined it, or 0 if it does not join. */
function joinedWidth(kind: number, before: number): number {
  const beforeKind = (before >> KIND_SHIFT) & KIND_MASK;
  const inEmoji = (before & EMOJI_CELL) !== 0;
  switch (kind) {
    case EMOJI:
      return inEmoji && beforeKind === JOINER ? 2 : 0;
    case REGIONAL_INDICATOR:
      return beforeKind === REGIONAL_INDICATOR && !hasJoined(before) ? 2 : 0;
    case SKIN_TONE:
      return beforeKind === EMOJI ? 2 : 0;
    case EMOJI_SELECTOR:
      return inEmoji || beforeKind === KEYCAP_BASE ? 2 : widthOfState(before);
    default:
      return widthOfState(before);
  }
}

/** Box drawing and blocks, braille, kana, the common Han characters, and Hangul syllables. */
const AGREED_RANGES = [
  [0x2500, 0x259f],
  [0x2800, 0x28ff],
  [0x3041, 0x30ff],
  [0x4e00, 0x9fff],
  [0xac00, 0xd7a3],
] as const;

/** Latin, Greek and Cyrillic: one cell wide everywhere, never joined to another, and two bytes at most. */
export const isSimpleLetter = (codePoint: number): boolean =>
  (codePoint >= 0x20 && codePoint < 0x300) || (codePoint >= 0x370 && codePoint < 0x483);

/** Whether every terminal gives this code point the width that we do. Emoji and rare scripts are in dispute. */
export function hasAgreedWidth(codePoint: number): boolean {
  return codePoint < 0x530 || AGREED_RANGES.some(([first, last]) => codePoint >= first && codePoint <= last);
}

export const unicodeProvider = {
  version: 'programa',
  wcwidth: (codePoint: number): 0 | 1 | 2 => widthOfState(soloState(codePoint)) as 0 | 1 | 2,
  charProperties: nextState,
};

/** In cells. */
export function textWidth(text: string): number {
  let width = 0;
  let before = 0;
  for (const character of text) {
    const state = nextState(character.codePointAt(0) as number, before);
    width += widthOfState(state) - (hasJoined(state) ? widthOfState(before) : 0);
    before = state;
  }
  return width;
}
