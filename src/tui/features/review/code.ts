import { clamp } from '../../../base/geometry.ts';
import { type Cells, emptyCells, sliceCells } from '../../../vt/cells.ts';
import { BOLD, INVERSE, ITALIC, type Style } from '../../../vt/style.ts';
import { addText, blanks, cellsOf, joined, lengthOf, padded, wrapWords } from '../../core/cells/lines.ts';
import { styleOf } from '../../core/cells/styles.ts';
import type { InkColor, Theme } from '../../core/theme.ts';
import { changedWords, type Line, MAX_LINE_LENGTH } from './lines.ts';
import type { Token } from './syntax.ts';

/* One line of code, as rows of cells. */

const TAB_WIDTH = 4;

export const tint = (theme: Theme, color: InkColor, share: number): InkColor =>
  theme.blends && color ? theme.fade(color, 1 - share) : undefined;

function colorOf({ sign, conflict }: Line, theme: Theme): InkColor {
  if (conflict) return { current: theme.accent, base: theme.muted, incoming: theme.warning }[conflict.side];
  if (sign === ' ') return undefined;
  return sign === '+' ? theme.success : theme.danger;
}

function addCode(cells: Cells, text: string, style: Style): void {
  for (const [index, part] of text.split('\t').entries()) {
    if (index > 0) addText(cells, ' '.repeat(TAB_WIDTH - (lengthOf(cells) % TAB_WIDTH)), style);
    addText(cells, part, style);
  }
}

/** With syntax in the text's colour, and changed words in its background. */
function codeOf(line: Line, tokens: Token[], plain: Style, strong: Style, theme: Theme): Cells {
  // A carriage return shows only where it is the change.
  const hidesReturn = line.counterpart?.text.endsWith('\r') ?? true;
  const text = (hidesReturn ? line.text.replace(/\r$/, '') : line.text).slice(0, MAX_LINE_LENGTH);
  const edges = changedWords(line).flat();
  const code = emptyCells();
  let [at, edge] = [0, 0];
  for (const [length, kind] of [...tokens, [text.length, undefined] as Token]) {
    const end = Math.min(text.length, at + length);
    while (at < end) {
      while ((edges[edge] ?? end) <= at) edge++;
      const stop = Math.min(end, edges[edge] ?? end);
      const style = edge % 2 ? strong : plain;
      addCode(code, text.slice(at, stop), kind ? { ...style, fg: styleOf(theme.syntax?.[kind]).fg } : style);
      at = stop;
    }
  }
  const note = { ...plain, fg: styleOf(theme.muted).fg, flags: ITALIC };
  const more = line.text.length - MAX_LINE_LENGTH;
  if (more > 0) addText(code, ` ${theme.glyphs.ellipsis} ${more} more`, note);
  if (line.conflict?.isMarker && text[0] !== '>') addText(code, `  ${line.conflict.side}`, note);
  return code;
}

/** `numbers` is the text before its sign. */
export function lineRows(line: Line, tokens: Token[], numbers: string, width: number, theme: Theme): Cells[] {
  const color = colorOf(line, theme);
  const isMarker = line.conflict?.isMarker;
  const [weak, strong] = [theme.isLight ? 0.1 : 0.12, theme.isLight ? 0.24 : 0.3].map((share) =>
    tint(theme, color, share),
  );
  const plain = styleOf(theme.blends ? undefined : color, isMarker ? strong : weak, isMarker ? BOLD : 0);
  const marked = theme.blends ? styleOf(undefined, strong) : { ...plain, flags: BOLD | INVERSE };
  const code = codeOf(line, isMarker ? [] : tokens, plain, marked, theme);
  const margin = { ...plain, fg: styleOf(color ?? theme.fade(theme.muted, 0.3)).fg, flags: 0 };
  const first = cellsOf(`${numbers}${line.conflict ? '!' : line.sign} `, margin);
  // The further rows of a long line keep its indentation.
  const room = Math.max(1, width - lengthOf(first) - 1);
  const indent = clamp(
    code.glyphs.findIndex((glyph) => glyph !== ' '),
    0,
    room >> 1,
  );
  return wrapWords(sliceCells(code, indent), room - indent).map((row, index) => {
    const start = index === 0 ? joined(first, sliceCells(code, 0, indent)) : blanks(lengthOf(first) + indent, plain);
    return padded(joined(start, row), width, plain);
  });
}
