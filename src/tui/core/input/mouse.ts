import { contains, type Point, type Rect } from '../../../base/geometry.ts';
import type { MouseEvent } from '../../../vt/input/events.ts';
import type { App, Captor } from '../app.ts';
import type { Layer } from '../compositor/compositor.ts';
import type { TabDestination } from '../dragging/destinations.ts';
import type { Drag, HitBox, HitHandlers, Pointer } from '../ink/hit.tsx';
import { flushSync } from '../ink/internals.ts';
import { type FoundHit, Region } from '../ink/region.tsx';
import type { TerminalPopup } from '../popups/terminal-popup.tsx';
import { dividerAt, dividerDragAt } from './divider-drag.ts';
import { mouseInPane } from './pane-mouse.ts';

const MULTI_CLICK_MS = 400;
const HINT_DELAY_MS = 350;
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
  /** The layers as last laid out, bottom first. */
  stack: Layer[] = [];
  /** The split whose divider the pointer is over, or holds. */
  splitId: string | undefined;

  private press: Press | undefined;
  /** Has every report until the button that went down in a pane is let go. */
  private captor: Captor | undefined;
  private hovered: HitBox[] = [];
  private hinted: { hit: FoundHit; isDue: boolean } | undefined;
  private hintTimer: NodeJS.Timeout | undefined;
  private lastClicked: HitBox | undefined;
  private lastPress = { x: -1, y: -1, at: 0, count: 0 };

  constructor(
    private readonly app: App,
    private readonly terminalPopup: TerminalPopup,
  ) {}

  /** The hint of what the pointer rests on, and where that is. */
  get hint(): { text: string; rect: Rect } | undefined {
    const hit = this.hinted?.isDue ? this.hinted.hit : undefined;
    const text = hit?.box.handlers.hint?.();
    return hit && text ? { text, rect: hit.rect } : undefined;
  }

  /** The person has turned to the keys, or to another window. A terminal never says that the pointer has left it. */
  rest(): void {
    if (this.press || (this.hovered.length === 0 && !this.splitId)) return;
    flushSync(() => this.hover([]));
  }

  /** Where something dropped here would go, if the interface has a place for it. */
  landingAt({ x, y }: Point): TabDestination | undefined {
    const top = this.layerAt({ x, y });
    const hit = top instanceof Region ? top.hitsAt({ x, y }).find(({ box }) => box.handlers.landing) : undefined;
    return hit?.box.handlers.landing?.({ x, y, rect: hit.rect });
  }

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

  private layerAt(point: Point): Layer | undefined {
    return this.stack.findLast((layer) => contains(layer.rect, point) && !layer.clickThrough);
  }

  private routeFree(event: MouseEvent, isWheel: boolean): void {
    const { app } = this;
    const top = this.layerAt(event);
    const { family } = app.popups;
    if (family.length === 0 && this.terminalPopup.takeMouse(event)) return;
    const isOutsidePopup =
      family.length > 0 && !family.some(({ key, covers }) => top === app.regions.get(key) || covers?.(event));
    const hits = top instanceof Region && !isOutsidePopup ? top.hitsAt(event) : [];
    const isPress = event.action === 'press' && !isWheel;
    const isBare = !isOutsidePopup && !(top instanceof Region);
    if (!this.press) this.hover(hits, isBare ? dividerAt(app, event)?.splitId : undefined);
    if (event.action === 'press') this.offerHint(undefined);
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
      if (press.drag) this.hover([], this.splitId);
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
    // The first click may have brought something else under the pointer.
    const isDouble =
      this.lastPress.count === 2 && innermost?.box === this.lastClicked && innermost?.box.handlers.onDoubleClick;
    this.lastClicked = innermost?.box;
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

  private hover(hits: FoundHit[], splitId?: string): void {
    const boxes = hits.map(({ box }) => box);
    for (const box of this.hovered) if (!boxes.includes(box)) box.setHovered(false);
    for (const box of boxes) if (!this.hovered.includes(box)) box.setHovered(true);
    this.hovered = boxes;
    this.offerHint(hits.find(({ box }) => box.handlers.hint));
    if (splitId !== this.splitId) this.app.session.invalidate();
    this.splitId = splitId;
  }

  /** Once one hint shows, the next shows at once. */
  private offerHint(hit: FoundHit | undefined): void {
    if (hit?.box === this.hinted?.hit.box) return;
    const { session } = this.app;
    const wasDue = this.hinted?.isDue ?? false;
    const hinted = hit && { hit, isDue: wasDue };
    this.hinted = hinted;
    clearTimeout(this.hintTimer);
    if (wasDue) session.invalidate();
    else if (hinted) {
      this.hintTimer = setTimeout(() => {
        hinted.isDue = true;
        session.invalidate();
      }, HINT_DELAY_MS);
    }
  }

  private countPress({ x, y }: Point): void {
    const at = performance.now();
    const last = this.lastPress;
    const isRepeat = x === last.x && y === last.y && at - last.at < MULTI_CLICK_MS;
    this.lastPress = { x, y, at, count: isRepeat ? last.count + 1 : 1 };
  }
}
