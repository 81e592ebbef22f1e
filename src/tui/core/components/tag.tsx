import type { ReactNode } from 'react';
import type { Rect, Size } from '../../../base/geometry.ts';
import { useTheme } from '../app.ts';
import { placeWithin, type RegionPlan } from '../regions/plan.ts';
import { SpanLine } from './span-line.tsx';
import { fitted, gap, type Span, widthOf } from './spans.ts';

const MAX_WIDTH = 100;
/** This near the left edge it starts there, or it would leave a stump of the line that it covers. */
const SNAP_CELLS = 3;

function Tag({ spans, width }: { spans: Span[]; width: number }): ReactNode {
  const theme = useTheme();
  const background = theme.raised ?? theme.selection;
  return (
    <SpanLine spans={[gap(), ...fitted(spans, width - 2, theme, background)]} width={width} background={background} />
  );
}

/** One floating line just below something, or above it at the foot of the screen. The mouse passes through it. */
export function tagPlan(key: string, spans: Span[], below: Rect, screen: Size): RegionPlan {
  const width = Math.min(widthOf(spans) + 2, MAX_WIDTH, screen.width);
  const y = below.y + below.height < screen.height ? below.y + below.height : below.y - 1;
  const x = below.x <= SNAP_CELLS ? 0 : below.x;
  const place = (size: Size): Rect => placeWithin(screen, size, { x, y });
  return { key, content: <Tag spans={spans} width={width} />, width, place, clickThrough: true };
}
