import type { ReactNode } from 'react';
import { useTheme } from '../ui/context.ts';
import type { InkColor } from '../ui/theme.ts';
import { SpanLine } from './span-line.tsx';
import type { Span } from './spans.ts';

interface SpanRowProps {
  selected: boolean;
  width: number;
  /** What is too long fades into the row's background. */
  spansOn(background: InkColor): Span[];
}

/** A row of a `List`, made of spans. */
export function SpanRow({ selected, width, spansOn }: SpanRowProps): ReactNode {
  const theme = useTheme();
  const background = selected ? theme.selection : undefined;
  return <SpanLine spans={spansOn(background)} width={width} background={background} />;
}
