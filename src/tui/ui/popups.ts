import type { ReactElement } from 'react';
import { clamp, type Point, type Rect, type Size } from '../../protocol/geometry.ts';
import type { RegionPlan } from './regions.tsx';

export interface PopupOptions {
  /** Less if the screen is narrower. */
  width: number;
  /** Its top left corner, as nearly as fits. Default: centred, a little above the middle. */
  at?: Point;
  /** Called before each layout, so it may read the current state. */
  content(close: () => void, screen: Size): ReactElement;
}

interface Popup extends PopupOptions {
  key: string;
  close(): void;
}

/** What floats over the panes and has the keys, the newest on top. Escape, or a click outside, closes the top one. */
export class Popups {
  private stack: Popup[] = [];
  private opened = 0;

  constructor(private readonly onChange: () => void) {}

  get top(): Popup | undefined {
    return this.stack.at(-1);
  }

  open(options: PopupOptions): void {
    const close = (): void => {
      this.stack = this.stack.filter((other) => other !== popup);
      this.onChange();
    };
    const popup = { ...options, key: `popup-${++this.opened}`, close };
    this.stack.push(popup);
    this.onChange();
  }

  plans(screen: Size): RegionPlan[] {
    return this.stack.map(({ key, width, at, content, close }) => ({
      key,
      content: content(close, screen),
      width: Math.min(width, screen.width),
      place: (size) => placeWithin(screen, size, at),
    }));
  }
}

export function placeWithin(screen: Size, size: Size, at?: Point): Rect {
  const spare = { x: screen.width - size.width, y: screen.height - size.height };
  const { x, y } = at ?? { x: Math.floor(spare.x / 2), y: Math.floor(spare.y / 3) };
  return { ...size, x: clamp(x, 0, spare.x), y: clamp(y, 0, spare.y) };
}
