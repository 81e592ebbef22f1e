import { contains, type Point } from '../../protocol/geometry.ts';
import type { MouseEvent } from '../../vt/input/events.ts';
import type { Drag, HitBox, HitHandlers, Pointer } from '../ink/hit.tsx';
import { flushSync } from '../ink/internals.ts';
import { type FoundHit, Region } from '../ink/region.tsx';
import type { App } from '../ui/app.ts';
import { dividerDragAt } from './divider-drag.ts';
import { mouseInPane } from './pane-mouse.ts';

const MULTI_CLICK_MS = 400;
const WHEEL_STEPS: Partial<Record<MouseEvent['button'], number>> = {
  wheelUp: -1,
  wheelLeft: -1,
  wheelDown: 1,
  wheelRight: 1,
};

/** A button that is down over the interface: it becomes a click or a drag. */
interface Press extends Point {
  hits: FoundHit[];
  drag?: Drag;
}

/** Decides who gets a mouse report, and owns hover, clicks and the capture of drags. */
export class Mouse {
  private press: Press | undefined;
  /** Has every report until the button that went down in a pane is let go. */
  private captor: ((event: MouseEvent) => void) | undefined;
  private hovered: HitBox[] = [];
  private lastPress = { x: -1, y: -1, at: 0, count: 0 };

  constructor(private readonly app: App) {}

  /** True if there was one. */
  cancelDrag(): boolean {
    const drag = this.press?.drag;
    if (!drag) return false;
    this.press = undefined;
    drag.cancel();
    return true;
  }

  handle(event: MouseEvent): void {
    this.app.session.layOut();
    flushSync(() => this.route(event));
  }

  private route(event: MouseEvent): void {
    const { captor, press } = this;
    const isWheel = event.button in WHEEL_STEPS;
    // The release was lost, as when it happens outside the host's window.
    if ((event.action === 'press' && !isWheel) || (event.action === 'move' && event.button === 'none')) {
      this.cancelDrag();
      captor?.({ ...event, action: 'release' });
      this.captor = this.press = undefined;
    } else if (captor) {
      if (event.action === 'release') this.captor = undefined;
      captor(event);
      return;
    } else if (press && !isWheel) {
      this.continuePress(press, event);
      return;
    }
    this.routeFree(event, isWheel);
  }

  private routeFree(event: MouseEvent, isWheel: boolean): void {
    const { app } = this;
    const top = app.stack.findLast(({ rect }) => contains(rect, event));
    const { family } = app.popups;
    const isOutsidePopup = family.length > 0 && !family.some(({ key }) => top === app.regions.get(key));
    const hits = top instanceof Region && !isOutsidePopup ? top.hitsAt(event) : [];
    const isPress = event.action === 'press' && !isWheel;
    this.hover(hits.map(({ box }) => box));
    if (isPress) this.countPress(event);

    if (isOutsidePopup) {
      if (isPress) family[0]?.close();
      return;
    }
    const pane = top instanceof Region ? undefined : app.session.paneAt(event);
    if (pane) {
      const captor = mouseInPane(app, pane, event, this.lastPress.count);
      if (isPress) this.captor = captor;
    } else if (isWheel) {
      this.fire(hits, 'onWheel', (handler) => handler(WHEEL_STEPS[event.button] as number));
    } else if (isPress && event.button === 'left') {
      this.press = { x: event.x, y: event.y, hits };
    } else if (isPress) {
      this.click(hits, event.button === 'right' ? 'onRightClick' : 'onMiddleClick', event);
    }
  }

  private continuePress(press: Press, event: MouseEvent): void {
    if (event.action === 'move') {
      if (event.x === press.x && event.y === press.y && !press.drag) return;
      press.drag ??= this.startDrag(press);
      press.drag?.move(event);
      return;
    }
    this.press = undefined;
    if (press.drag) {
      press.drag.drop(event);
      return;
    }
    const hits = press.hits.filter(({ rect }) => contains(rect, event));
    const innermost = hits.find(({ box }) => box.handlers.onClick || box.handlers.onDoubleClick);
    const isDouble = this.lastPress.count === 2 && innermost?.box.handlers.onDoubleClick;
    this.click(hits, isDouble ? 'onDoubleClick' : 'onClick', event);
  }

  private startDrag(press: Press): Drag | undefined {
    const source = press.hits.find(({ box }) => box.handlers.onDrag);
    if (source) return source.box.handlers.onDrag?.({ x: press.x, y: press.y, rect: source.rect });
    return this.app.popups.top ? undefined : dividerDragAt(this.app, press);
  }

  private click(
    hits: FoundHit[],
    name: 'onClick' | 'onDoubleClick' | 'onMiddleClick' | 'onRightClick',
    { x, y }: Point,
  ): void {
    this.fire(hits, name, (handler, { rect }) => handler({ x, y, rect } satisfies Pointer));
  }

  private fire<Name extends keyof HitHandlers>(
    hits: FoundHit[],
    name: Name,
    call: (handler: NonNullable<HitHandlers[Name]>, hit: FoundHit) => unknown,
  ): void {
    const hit = hits.find(({ box }) => box.handlers[name]);
    const handler = hit?.box.handlers[name];
    if (hit && handler) this.app.attempt(() => call(handler, hit));
  }

  private hover(boxes: HitBox[]): void {
    for (const box of this.hovered) if (!boxes.includes(box)) box.setHovered(false);
    for (const box of boxes) if (!this.hovered.includes(box)) box.setHovered(true);
    this.hovered = boxes;
  }

  private countPress({ x, y }: Point): void {
    const at = performance.now();
    const last = this.lastPress;
    const isRepeat = x === last.x && y === last.y && at - last.at < MULTI_CLICK_MS;
    this.lastPress = { x, y, at, count: isRepeat ? last.count + 1 : 1 };
  }
}
