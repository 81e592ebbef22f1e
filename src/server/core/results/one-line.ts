import { safeText } from '../../../vt/safe-text.ts';

/** More than the widest sidebar shows. */
export const ROW_LENGTH = 200;

/** The start of a text, without half of a surrogate pair at its end. */
export function cut(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}

/** The same, as a copy: a mere slice would keep all of a text alive, and that may be megabytes long. */
export const keep = (text: string, length: number): string => Buffer.from(cut(text, length)).toString();

/** Scripts pass on what their tools printed, colours and all. */
const STYLES = /\x1b\[[\d;:]*[mK]/g;

/** The start of a text, fit to show on one line. Its cost does not grow with the text. */
export function oneLine(text: string, length = ROW_LENGTH): string {
  return safeText(cut(text, length).replace(STYLES, '')).trim();
}

export const maybeLine = (text: string | null, length?: number): string | null =>
  (text && oneLine(text, length)) || null;
