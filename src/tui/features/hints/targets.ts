import { type Cells, WIDE_TAIL } from '../../../vt/cells.ts';
import type { Span } from '../../../vt/selection.ts';

/** Something in a line that is worth copying or opening. */
export interface Target {
  span: Span;
  /** What is copied. */
  text: string;
  file?: { path: string; line?: number };
  address?: string;
}

const NAME = String.raw`[\p{L}\p{M}\p{N}_.@+%~-]`;
/** Without a folder or a line, only these tell a file's name from `object.field`. */
const EXTENSIONS =
  'c|cc|cpp|cs|css|csv|go|h|hpp|html|ini|java|jpe?g|[cm]?[jt]sx?|jsonc?|kt|lock|log|lua|md|pdf|php|png|py|rb|rs|sh|sql|svg|swift|toml|txt|vue|xml|ya?ml|zig';
/** As compilers and grep write it, as Python does, and as tsc does. */
const LINE = String.raw`:(?<line>\d+)(?::\d+)?|(?=", line (?<pythonLine>\d+)|\((?<tscLine>\d+),\d+\))`;
const PATH = [
  String.raw`${NAME}*(?:/(?:${NAME}|\[${NAME}+\])+)+/?`,
  String.raw`${NAME}+\.(?:${EXTENSIONS})(?![\w-]|\.\w|\((?!\d+,\d+\)))`,
  String.raw`(?:${NAME}+\.\p{L}+|[A-Z][a-z]+file)(?=:\d)`,
].join('|');
const TARGET = new RegExp(
  [
    String.raw`(?<address>\b(?:https?|file|ssh|git|ftp|wss?)://[^\s<>"'\x60│┃、。，）]+)`,
    String.raw`(?<remote>\bgit@[\w.-]+:[\w./~-]*\w)`,
    // With `?`, a line that is only looked ahead at would be dropped as an empty match.
    `(?<!${NAME}|[/<])(?<path>${PATH})(?:${LINE}|)`,
    String.raw`\b(?<hash>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{7,128})\b`,
  ].join('|'),
  'gu',
);
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** Without the punctuation of the sentence around it. A bracket that the address itself opened stays. */
function withoutPunctuation(text: string): string {
  let end = text.length;
  for (; end > 0; end--) {
    const last = text.charAt(end - 1);
    const opener = OPENERS[last];
    const count = (sign: string): number => text.slice(0, end).split(sign).length;
    if (opener ? count(opener) >= count(last) : !'.,;:!?*'.includes(last)) break;
  }
  return text.slice(0, end);
}

function ofAddress(address: string): Omit<Target, 'span'> {
  if (!address.startsWith('file://')) return { text: address, address };
  try {
    const path = decodeURIComponent(new URL(address).pathname);
    if (/\p{Cc}/u.test(path)) return { text: address };
    const [, name = path, line] = /^(.*?):(\d+)(?::\d+)?$/.exec(path) ?? [];
    return { text: path, file: { path: name, line: Number(line) || undefined } };
  } catch {
    return { text: address };
  }
}

/** What a match stands for, and which of its characters. */
function targetOf({ 0: match, groups = {}, index, input }: RegExpExecArray): Target | undefined {
  const { address, path, hash, line, pythonLine, tscLine } = groups;
  const text = path && /(^|\/)\.\.?$/.test(match) ? match : withoutPunctuation(match);
  const span: Span = [index, index + text.length];
  if (address) return { span, ...ofAddress(text) };
  // A long number is no hash, nor is a word such as "defaced".
  if (hash && !(/\d/.test(hash) && /[a-f]/.test(hash))) return undefined;
  if (!path) return { span, text };
  // Nor is a date or a count a path.
  if (!/\p{L}/u.test(path)) return undefined;
  const isInDiff = /^[ab]\//.test(path) && /^(diff --git|---|\+\+\+) /.test(input);
  const skipped = isInDiff ? 2 : 0;
  const file = { path: (line ? path : text).slice(skipped), line: Number(line ?? pythonLine ?? tscLine) || undefined };
  return { span: [index + skipped, span[1]], text: text.slice(skipped), file };
}

/** The links that the program marked with OSC 8, whose text need not be their address. */
function markedLinks({ styles }: Cells): Target[] {
  const links: Target[] = [];
  styles.forEach(({ link }, cell) => {
    if (!link) return;
    if (link === styles[cell - 1]?.link) (links.at(-1) as Target).span[1]++;
    else links.push({ span: [cell, cell + 1], ...ofAddress(link.slice(link.indexOf(';') + 1)) });
  });
  return links;
}

/** The links, paths and hashes of a line, from left to right. */
export function targetsIn(cells: Cells): Target[] {
  const { glyphs } = cells;
  const cellOfUnit = glyphs.flatMap((glyph, cell) => new Array<number>(glyph.length).fill(cell));
  const written = [...glyphs.join('').matchAll(TARGET)].flatMap((match): Target[] => {
    const target = targetOf(match);
    if (!target) return [];
    const [from, last] = [cellOfUnit[target.span[0]] as number, cellOfUnit[target.span[1] - 1] as number];
    return [{ ...target, span: [from, last + (glyphs[last + 1] === WIDE_TAIL ? 2 : 1)] }];
  });
  const overlaps = ({ span: a }: Target, { span: b }: Target): boolean => a[0] < b[1] && b[0] < a[1];
  const links = markedLinks(cells).map((link) => {
    // The text of a link to a file often adds the line.
    const line = link.file?.line ?? written.find((target) => overlaps(target, link))?.file?.line;
    return link.file ? { ...link, file: { ...link.file, line } } : link;
  });
  const others = written.filter((target) => !links.some((link) => overlaps(target, link)));
  return [...links, ...others].sort((a, b) => a.span[0] - b.span[0]);
}
