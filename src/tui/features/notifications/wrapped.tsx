import type { ReactNode } from 'react';
import { useTheme } from '../../core/app.ts';
import { SpanLine } from '../../core/components/span-line.tsx';
import { fitted, gap, shownText, sliceSpans } from '../../core/components/spans.ts';

/** Breaks at spaces where it can. The last line has all that is left. */
function wrap(text: string, width: number, lines: number): string[] {
  const fitting = sliceSpans([{ text }], 0, width)[0]?.text ?? '';
  if (fitting === text || lines === 1) return [text];
  const space = text.lastIndexOf(' ', fitting.length);
  const end = space > 0 ? space : fitting.trimEnd().length;
  return [text.slice(0, end), ...wrap(text.slice(end).trimStart(), width, lines - 1)];
}

/** Someone's text on at most so many lines. */
export function Wrapped(props: { text: string; width: number; indent: number; lines: number }): ReactNode {
  const { text, width, indent, lines } = props;
  const theme = useTheme();
  const room = Math.max(1, width - indent);
  return wrap(shownText(text), room, lines).map((line, index) => (
    <SpanLine key={index} spans={[gap(indent), ...fitted([{ text: line }], room, theme, undefined)]} width={width} />
  ));
}
