import stringWidth from 'string-width';
import { safeText } from '../../../vt/safe-text.ts';
import type { HitHandlers } from '../ink/hit.tsx';
import { graphemesOf } from '../ink/to-cells.ts';
import { contrast, type InkColor, type Theme } from '../theme.ts';

/* Lines that we fit to the cell ourselves, since Ink can neither fade text nor scroll it sideways. */

/** Spans that follow each other with the same `id` are one target for the mouse. */
export interface SpanHit extends HitHandlers {
  id: string;
}

/** A run of text in one style. The text may be anyone's: it is made harmless when it is measured and drawn. */
export interface Span {
  text: string;
  color?: InkColor;
  background?: InkColor;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  dimColor?: boolean;
  inverse?: boolean;
  /** The person has chosen its colours, which are not adjusted. */
  isExact?: boolean;
  /** A web address, which a click opens. */
  link?: string;
  hit?: SpanHit;
  /** It is meant to be hard to see. */
  isFaded?: boolean;
}

const TITLE_FADE_CELLS = 4;
/** No line is as long, so the rest of a text need not be measured. */
const MAX_TEXT_LENGTH = 4000;
const MIN_CONTRAST = 2.6;
/** ASCII and our own glyphs: one cell each. */
const NARROW = /^[\x20-\x7e×·•…‹›❯✓✗⊟↗↙↑↓⇄−≠✻\u2500-\u25ef]*$/;

export const shownText = (text: string): string => safeText(text.slice(0, MAX_TEXT_LENGTH));
const cellsOf = (text: string): number => (NARROW.test(text) ? text.length : stringWidth(text));

export const widthOf = (spans: Span[]): number => spans.reduce((sum, { text }) => sum + cellsOf(shownText(text)), 0);
export const gap = (cells = 1): Span => ({ text: ' '.repeat(Math.max(0, cells)) });

/** Gives spans whatever they do not set themselves. */
export const styled = (spans: Span[], style: Omit<Span, 'text'>): Span[] =>
  spans.map((span) => ({ ...style, ...span }));

/** A wide character that an end cuts in two becomes a space. */
function sliceText(text: string, from: number, to: number): string {
  if (NARROW.test(text)) return text.slice(Math.max(0, from), Math.max(0, to));
  let sliced = '';
  let x = 0;
  for (const glyph of graphemesOf(text)) {
    if (x >= to) break;
    const end = x + cellsOf(glyph);
    sliced += x >= from && end <= to ? glyph : gap(Math.min(end, to) - Math.max(x, from)).text;
    x = end;
  }
  return sliced;
}

/** The cells from one column up to another. */
export function sliceSpans(spans: Span[], from: number, to: number): Span[] {
  let x = 0;
  return spans.flatMap((span) => {
    const start = x;
    if (start >= to) return [];
    const whole = shownText(span.text);
    x += cellsOf(whole);
    const text = start >= from && x <= to ? whole : sliceText(whole, from - start, to - start);
    return text ? [{ ...span, text }] : [];
  });
}

export const replaceCell = (spans: Span[], x: number, cell: Span): Span[] => [
  ...sliceSpans(spans, 0, x),
  { ...sliceSpans(spans, x, x + 1)[0], ...cell },
  ...sliceSpans(spans, x + 1, Number.POSITIVE_INFINITY),
];

/** Blends the cells at one end into the background. */
export function faded(spans: Span[], end: 'left' | 'right', cells: number, theme: Theme, into: InkColor): Span[] {
  const width = widthOf(spans);
  const [from, to] = end === 'left' ? [0, cells] : [width - cells, width];
  let x = 0;
  return spans.flatMap((span) => {
    const spanWidth = widthOf([span]);
    if (x + spanWidth <= from || x >= to) {
      x += spanWidth;
      return [span];
    }
    const pieces: Span[] = [];
    for (const text of graphemesOf(shownText(span.text))) {
      const depth = end === 'left' ? to - x : x + cellsOf(text) - from;
      const share = Math.min(depth, cells) / (cells + 1);
      const last = pieces.at(-1);
      x += cellsOf(text);
      if (depth > 0) {
        const background = span.background && theme.fade(span.background, share, into);
        pieces.push({ ...span, text, background, color: theme.fade(span.color, share, into), isFaded: true });
      } else if (last && last.color === span.color) last.text += text;
      else pieces.push({ ...span, text });
    }
    return pieces;
  });
}

/** At most this wide. What is too long fades out, or ends in an ellipsis where colours are too few. */
export function fitted(spans: Span[], width: number, theme: Theme, background: InkColor): Span[] {
  if (widthOf(spans) <= width) return spans;
  if (theme.blends)
    return faded(sliceSpans(spans, 0, width), 'right', Math.min(TITLE_FADE_CELLS, width >> 1), theme, background);
  const kept = sliceSpans(spans, 0, width - 1);
  return width < 1 ? [] : [...kept, { ...kept.at(-1), text: theme.glyphs.ellipsis }];
}

/** Exactly this wide: `left`, fitted to what `right` leaves, and `right` at the end. */
export function spread(left: Span[], right: Span[], width: number, theme: Theme, background: InkColor): Span[] {
  const room = Math.max(0, width - widthOf(right));
  const start = fitted(left, room, theme, background);
  return [...start, gap(room - widthOf(start)), ...right];
}

const rgbOf = (color: string): number => Number.parseInt(color.slice(1), 16);

export function legibleSpan(span: Span, background: InkColor, theme: Theme): Span {
  return span.isFaded || span.isExact
    ? span
    : { ...span, color: legible(span.color, span.background ?? background, theme) };
}

/** Colours that people and scripts choose can vanish on a background. This brings one toward black or white until it shows. */
export function legible(color: InkColor, background: InkColor, theme: Theme): InkColor {
  if (!theme.blends || !background) return color;
  const against = (candidate: InkColor): number =>
    contrast(rgbOf(theme.fade(candidate, 0) as string), rgbOf(background));
  if (against(color) >= MIN_CONTRAST) return color;
  const extreme = against('#000000') > against('#ffffff') ? '#000000' : '#ffffff';
  const steps = [0.25, 0.5, 0.75].map((share) => theme.fade(color, share, extreme));
  return steps.find((step) => against(step) >= MIN_CONTRAST + 1) ?? extreme;
}
