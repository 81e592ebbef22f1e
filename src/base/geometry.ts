export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point, Size {}

export type Direction = 'left' | 'right' | 'up' | 'down';

/** `horizontal` is side by side. */
export type Axis = 'horizontal' | 'vertical';

export const axisOf = (direction: Direction): Axis =>
  direction === 'left' || direction === 'right' ? 'horizontal' : 'vertical';

/** Right and down lead to higher coordinates. */
export const isForward = (direction: Direction): boolean => direction === 'right' || direction === 'down';

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

export function translated(rect: Rect, by: Point): Rect {
  return { ...rect, x: rect.x + by.x, y: rect.y + by.y };
}

export function intersection(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

/** A number of cells, or a share of the room like `80%`, in cells. */
export function cellsOfExtent(extent: number | string, room: number): number {
  const amount = Number.parseInt(String(extent), 10);
  return String(extent).endsWith('%') ? Math.floor((room * amount) / 100) : amount;
}

/** `low` wins when the bounds cross. */
export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
