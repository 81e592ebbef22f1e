import { DIM } from '../../../../vt/style.ts';
import type { Located } from '../../../host/matching/pattern.ts';
import type { Sample } from './sample.ts';

/** Where an agent takes a prompt, as the screen shows it. */
export interface InputBox {
  /** What it holds, with single spaces. Empty if it shows only a hint. */
  text: string;
  /** Of the sample's lines. */
  firstLine: number;
  lastLine: number;
}

/** Borders, and the space of no width that some agents end their text with. */
const NOT_TEXT = /[│┃\u200b]/;
/** The line of a program that has no manifest, such as `my-agent> `. */
const PLAIN_PROMPT = /^[^?[>❯›»$#]{0,30}[>❯›»$#]+(?= |$)/;

/** What a box is looked for in. A draft may end in blank lines, with the cursor on the last. */
export const textToCursor = ({ lines, cursor }: Sample): string =>
  lines.join('\n') + '\n'.repeat(Math.max(0, cursor.line + 1 - lines.length));

/** As an index of the sample's lines, and a column. */
function placeOf(sample: Sample, offset: number): { line: number; column: number } {
  const before = textToCursor(sample).slice(0, offset).split('\n');
  const line = before.length - 1;
  return { line, column: columnAfter(sample, line, before[line] as string) };
}

function columnAfter(sample: Sample, line: number, start: string): number {
  const { glyphs } = sample.cellsOf(line);
  let column = 0;
  for (let length = 0; length < start.length && column < glyphs.length; ) length += (glyphs[column++] as string).length;
  return column;
}

/** The text between two columns of some lines. Agents draw their hints and suggestions dim, from the cursor on. */
function read(sample: Sample, firstLine: number, lastLine: number, start: number, end = Infinity): InputBox {
  const marks: { line: number; column: number; isDim: boolean }[] = [];
  let text = '';
  for (let line = firstLine; line <= lastLine; line++) {
    const { glyphs, styles } = sample.cellsOf(line);
    for (let column = line === firstLine ? start : 0; column < Math.min(end, glyphs.length); column++) {
      const glyph = (glyphs[column] as string).replace(NOT_TEXT, ' ');
      if (glyph.trim()) marks.push({ line, column, isDim: !!((styles[column]?.flags ?? 0) & DIM) });
      text += glyph;
    }
    text += ' ';
  }
  // The cell under a drawn cursor loses its dimness.
  const [first, ...rest] = marks;
  const isAtCursor = first?.line === sample.cursor.line && first.column >= sample.cursor.column;
  const isHint = isAtCursor && rest.length > 0 && rest.every(({ isDim }) => isDim);
  return { text: isHint ? '' : text.replace(/\s+/g, ' ').trim(), firstLine, lastLine };
}

/** From a match of a manifest's pattern. Undefined unless the cursor is where the manifest wants it. */
export function boxAt(sample: Sample, found: Located, cursor: 'shown' | 'inside' | null): InputBox | undefined {
  const [start, end] = found.groups.text ?? found.whole;
  const from = placeOf(sample, start);
  const to = placeOf(sample, end);
  const isInside = sample.cursor.line >= from.line && sample.cursor.line <= to.line;
  if ((cursor && !isInside) || (cursor === 'shown' && !sample.cursor.visible)) return undefined;
  const edge = found.groups.edge && placeOf(sample, found.groups.edge[1]).column;
  return read(sample, from.line, to.line, from.column, edge);
}

/** For a program with no manifest: the cursor's line, if that starts with a prompt or is blank for a line to be read. */
export function plainBox(sample: Sample): InputBox | undefined {
  const { line, visible } = sample.cursor;
  const text = sample.lines[line] ?? '';
  const prompt = text || !visible || sample.isAlternate ? PLAIN_PROMPT.exec(text)?.[0] : '';
  return prompt === undefined ? undefined : read(sample, line, line, columnAfter(sample, line, prompt));
}
