import { Box, Text } from 'ink';
import { type ReactNode, useRef } from 'react';
import stringWidth from 'string-width';
import { useTheme } from '../app.ts';
import { Hit } from '../ink/hit.tsx';
import { useKeys } from '../ink/keys.ts';
import { Caret } from '../ink/marks.tsx';
import { graphemesOf } from '../ink/to-cells.ts';
import { Label } from './label.tsx';
import { editLine, type Line, withCursorAt } from './line-edit.ts';

interface TextFieldProps {
  line: Line;
  onChange(line: Line): void;
  /** In cells, with its two of prompt. */
  width: number;
  placeholder?: string;
}

/** The first of these that fit in so many cells. */
function fit(glyphs: string[], cells: number): string[] {
  let used = 0;
  const over = glyphs.findIndex((glyph) => {
    used += stringWidth(glyph);
    return used > cells;
  });
  return over < 0 ? glyphs : glyphs.slice(0, over);
}

/** One line to type in. It scrolls sideways to keep the cursor in view. */
export function TextField({ line, onChange, width, placeholder = '' }: TextFieldProps): ReactNode {
  const theme = useTheme();
  useKeys((key) => {
    const edited = editLine(line, key);
    if (edited) onChange(edited);
    return edited !== undefined;
  });

  const hasPrompt = width >= 8;
  const room = hasPrompt ? width - 2 : width;
  const before = graphemesOf(line.before);
  const scroll = useRef(0);
  const leastScroll = before.length - fit([...before].reverse(), room - 1).length;
  // Going left, a little of what comes before the cursor stays in view.
  scroll.current = Math.max(leastScroll, Math.min(scroll.current, before.length - Math.floor(room / 4)));
  const hiddenLength = before.slice(0, scroll.current).join('').length;
  const shown = fit([...before.slice(scroll.current), ...graphemesOf(line.after)], room);
  return (
    <Box height={1} flexShrink={0}>
      {hasPrompt && <Text color={theme.accent}>{theme.glyphs.terminal} </Text>}
      <Hit
        width={room}
        flexShrink={0}
        onClick={({ x, rect }) => onChange(withCursorAt(line, hiddenLength + fit(shown, x - rect.x).join('').length))}
      >
        {shown.length > 0 ? <Label>{shown.join('')}</Label> : <Label color={theme.muted}>{placeholder}</Label>}
        <Caret x={stringWidth(line.before.slice(hiddenLength))} />
      </Hit>
    </Box>
  );
}
