import { Box, Text } from 'ink';
import { type ReactNode, useRef } from 'react';
import stringWidth from 'string-width';
import { clamp } from '../../../base/geometry.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { useTheme } from '../app.ts';
import { Hit } from '../ink/hit.tsx';
import { type KeyPress, useKeys } from '../ink/keys.ts';
import { Caret } from '../ink/marks.tsx';
import { graphemesOf } from '../ink/to-cells.ts';
import { Label } from './label.tsx';
import { editLine, type Line, textOf, withCursorAt } from './line-edit.ts';

const NEW_LINE_KEYS = ['C-j', 'S-Enter', 'M-Enter'];
/** Only this much on each side of the cursor is measured, so that a long paste does not slow typing. */
const NEAR = 4000;

/** Text of several lines, with nothing in it that steers a terminal. Tabs stay. */
export const plainLines = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/[^\t\n]+/g, safeText);

function edit(line: Line, key: KeyPress): Line | undefined {
  const { before, after } = line;
  const { name } = key;
  const added = NEW_LINE_KEYS.includes(name) ? '\n' : name === 'C-y' ? line.killed : key.text;
  if (added && name !== 'Enter' && name !== 'Tab') return { ...line, before: before + plainLines(added) };
  // Readline's keys act on the cursor's line. From its edge, those that step reach the next one.
  const steps = !['Home', 'C-a', 'End', 'C-e'].includes(name);
  const from = steps && before.endsWith('\n') ? before.length - 1 : before.lastIndexOf('\n') + 1;
  const to = steps && after.startsWith('\n') ? 1 : `${after}\n`.indexOf('\n');
  const edited = editLine({ ...line, before: before.slice(from), after: after.slice(0, to) }, { name });
  return edited && { ...edited, before: before.slice(0, from) + edited.before, after: edited.after + after.slice(to) };
}

interface Row {
  /** Its offset in the whole text. */
  start: number;
  glyphs: string[];
}

const cellsOf = (glyphs: string[]): number => stringWidth(safeText(glyphs.join('')));

/** The rows around the cursor, broken after a space where there is one. */
function rowsOf(line: Line, width: number): Row[] {
  const first = Math.max(0, Math.floor(line.before.length / NEAR) - 1) * NEAR;
  let row: Row = { start: first, glyphs: [] };
  const rows = [row];
  let [offset, used] = [first, 0];
  for (const glyph of graphemesOf(line.before.slice(first) + line.after.slice(0, NEAR))) {
    const cells = glyph < '\x7f' && glyph.length === 1 ? 1 : stringWidth(glyph);
    if (glyph === '\n' || used + cells > width) {
      const carried = glyph === '\n' ? [] : row.glyphs.splice(row.glyphs.lastIndexOf(' ') + 1 || row.glyphs.length);
      row = { start: glyph === '\n' ? offset + 1 : offset - carried.join('').length, glyphs: carried };
      rows.push(row);
      used = cellsOf(carried);
    }
    offset += glyph.length;
    if (glyph === '\n') continue;
    row.glyphs.push(glyph);
    used += cells;
  }
  return rows;
}

function offsetAt({ start, glyphs }: Row, x: number): number {
  const count = glyphs.findIndex((_, index) => cellsOf(glyphs.slice(0, index + 1)) > x);
  return start + (count < 0 ? glyphs : glyphs.slice(0, count)).join('').length;
}

interface TextAreaProps {
  line: Line;
  onChange(line: Line): void;
  hasKeys: boolean;
  /** In cells, with its two of prompt. */
  width: number;
  /** It grows from the least to the most, and then scrolls. */
  heights: [least: number, most: number];
  placeholder: string;
}

/** Several lines to type in. Enter is left to the form, as are Up on the first row and Down on the last. */
export function TextArea({ line, onChange, hasKeys, width, heights, placeholder }: TextAreaProps): ReactNode {
  const theme = useTheme();
  // One cell stays free for the cursor.
  const rows = rowsOf(line, Math.max(2, width - 3));
  const y = rows.findLastIndex(({ start }) => start <= line.before.length);
  const x = cellsOf([line.before.slice(rows[y]?.start)]);
  useKeys((key) => {
    if (!hasKeys) return false;
    const next = key.name === 'Up' ? rows[y - 1] : key.name === 'Down' ? rows[y + 1] : undefined;
    const edited = next ? withCursorAt(line, offsetAt(next, x)) : edit(line, key);
    if (edited) onChange(edited);
    return edited !== undefined;
  });

  const height = clamp(rows.length, ...heights);
  const scroll = useRef(0);
  scroll.current = clamp(clamp(scroll.current, y - height + 1, y), 0, Math.max(0, rows.length - height));
  const shown = rows.slice(scroll.current, scroll.current + height);
  const { terminal, moreAbove, moreBelow } = theme.glyphs;
  const markOf = (row: Row): string => {
    if (row === shown[0]) return row.start > 0 ? moreAbove : terminal;
    return row === shown.at(-1) && row !== rows.at(-1) ? moreBelow : ' ';
  };
  const rowAt = (index: number): Row => shown[Math.min(index, shown.length - 1)] as Row;
  return (
    <Hit
      flexDirection="column"
      height={height}
      flexShrink={0}
      onClick={({ x, y, rect }) => onChange(withCursorAt(line, offsetAt(rowAt(y - rect.y), x - rect.x - 2)))}
    >
      {shown.map((row) => (
        <Box key={row.start} height={1}>
          <Box width={2} flexShrink={0}>
            <Text color={hasKeys ? theme.accent : theme.muted}>{markOf(row)}</Text>
          </Box>
          {textOf(line) ? <Label>{row.glyphs.join('')}</Label> : <Label color={theme.muted}>{placeholder}</Label>}
          {hasKeys && row === rows[y] && <Caret x={x + 2} />}
        </Box>
      ))}
    </Hit>
  );
}
