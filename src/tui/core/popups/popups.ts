import type { ReactElement } from 'react';
import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import type { Layer } from '../compositor/compositor.ts';
import { placeWithin, type RegionPlan } from '../regions/plan.ts';

export interface PopupOptions {
  /** Less if the screen is narrower. */
  width: number | ((screen: Size) => number);
  /** Its top left corner, as nearly as fits. Default: centred, a little above the middle. */
  at?: Point | ((size: Size, screen: Size) => Point);
  /** The popup that it belongs to, as a submenu does. That one still takes the mouse, and closes this with itself. */
  parent?: Popup;
  /** More of the screen that belongs to it: a click there does not close it. */
  covers?(point: Point): boolean;
  /** Called before each layout, so it may read the current state. */
  content(close: () => void, screen: Size): ReactElement;
  /** For a large one, whose text would be hard to tell from that around it. */
  dimsBelow?: boolean;
  /** For one that hides the whole screen: its ready-made cells, which lie over its content. */
  page?(): Layer[];
  /** However it was closed. */
  onClose?(): void;
}

export interface Popup extends PopupOptions {
  key: string;
  close(): void;
}

/** What floats over the panes and has the keys, the newest on top. Escape, or a click outside, closes the top one. */
export class Popups {
  private stack: Popup[] = [];
  private opened = 0;

  constructor(
    private readonly onChange: () => void,
    private readonly onOpen: () => void,
  ) {}

  get top(): Popup | undefined {
    return this.stack.at(-1);
  }

  /** The one that hides the whole screen, if one does. */
  get page(): Popup | undefined {
    return this.stack.findLast(({ page }) => page);
  }

  /** The top popup and those that it belongs to, outermost first. */
  get family(): Popup[] {
    const family: Popup[] = [];
    for (let popup = this.top; popup; popup = popup.parent) family.unshift(popup);
    return family;
  }

  open(options: PopupOptions): Popup {
    const close = (): void => {
      if (!this.stack.includes(popup)) return;
      this.closeChildren(popup);
      this.stack = this.stack.filter((other) => other !== popup);
      popup.onClose?.();
      this.onChange();
    };
    const popup: Popup = { ...options, key: `popup-${++this.opened}`, close };
    this.stack.push(popup);
    this.onOpen();
    this.onChange();
    return popup;
  }

  closeChildren(parent: Popup): void {
    for (const popup of this.stack) if (popup.parent === parent) popup.close();
  }

  plans(screen: Size): RegionPlan[] {
    return this.stack.map(({ key, width, at, content, close, dimsBelow }) => ({
      key,
      dimsBelow,
      content: content(close, screen),
      width: clamp(typeof width === 'number' ? width : width(screen), 1, screen.width),
      place: (size) => placeWithin(screen, size, typeof at === 'function' ? at(size, screen) : at),
    }));
  }
}
