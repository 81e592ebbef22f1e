import { axisOf, type Direction, isForward, type Rect } from '../base/geometry.ts';

/** A rectangle's extent along a direction, and across it. */
export function spans(
  { x, y, width, height }: Rect,
  direction: Direction,
): { start: number; end: number; from: number; to: number } {
  if (axisOf(direction) === 'horizontal') return { start: x, end: x + width, from: y, to: y + height };
  return { start: y, end: y + height, from: x, to: x + width };
}

/** As in tmux, the pane on that side that was used last, so that the way back is the way there. At the edge, it goes round. */
export function paneToward<Pane extends { id: string; frame: Rect }>(
  panes: Pane[],
  origin: Pane,
  direction: Direction,
  recentIds: string[],
): Pane {
  const own = spans(origin.frame, direction);
  const extent = Math.max(...panes.map(({ frame }) => spans(frame, direction).end)) + 1;
  const ranked = panes
    .filter((pane) => pane !== origin)
    .map((pane) => {
      const other = spans(pane.frame, direction);
      const gap = isForward(direction) ? other.start - own.end : own.start - other.end;
      return {
        pane,
        distance: (gap + extent) % extent,
        recency: recentIds.toReversed().indexOf(pane.id),
        shared: Math.min(own.to, other.to) - Math.max(own.from, other.from),
      };
    })
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => a.distance - b.distance || b.recency - a.recency || b.shared - a.shared);
  return ranked[0]?.pane ?? origin;
}
