import type { ReactElement } from 'react';
import { clamp, type Point, type Rect, type Size } from '../../../base/geometry.ts';
/** One region of the interface, as it should be now. */
export interface RegionPlan {
  key: string;
  /** It is drawn again only when its props differ in value, so they should be plain data or stable functions. */
  content: ReactElement;
  width: number;
  /** Given the size that it was drawn at. */
  place(size: Size): Rect;
  dimsBelow?: boolean;
  /** What must show at once. While it stays the same, other changes of the props wait for a quiet moment. */
  urgentKey?: string;
  /** The mouse passes through it. */
  clickThrough?: boolean;
}

export const fixedAt = (rect: Rect): Pick<RegionPlan, 'width' | 'place'> => ({ width: rect.width, place: () => rect });

export function placeWithin(screen: Size, size: Size, at?: Point): Rect {
  const spare = { x: screen.width - size.width, y: screen.height - size.height };
  const { x, y } = at ?? { x: Math.floor(spare.x / 2), y: Math.floor(spare.y / 3) };
  const height = Math.min(size.height, screen.height);
  return { width: size.width, height, x: clamp(x, 0, spare.x), y: clamp(y, 0, spare.y) };
}
