import { clamp, type Point, type Rect } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { ALT, type MouseEvent } from '../../../vt/input/events.ts';
import { press } from '../../../vt/input/keys.ts';
import type { App, Captor } from '../../core/app.ts';
import { isForProgram, WHEEL_ROWS } from '../../core/input/pane-mouse.ts';
import type { HistoryView } from './history-view.ts';
import type { HistoryViews } from './history-views.ts';
import { pasteBuffer } from './paste-buffers.tsx';
import type { Mark, Viewport } from './viewport.ts';

const UNITS: Mark['unit'][] = ['cell', 'path', 'line'];
const SCROLL_INTERVAL_MS = 40;
/** Long enough to let go on the edge row without scrolling. */
const SCROLL_DELAY_MS = 250;
const MAX_SCROLL_ROWS = 10;
/** A selection on the live screen holds it still, so it is shown only this long after the copy. */
const LINGER_MS = 600;

/** One press of the left button in a pane, until it is let go. */
class MouseSelection {
  private readonly rect: Rect;
  /** Both within the pane's rectangle, which the pointer may have left. */
  private readonly origin: Point;
  private pointer: Point;
  private view: HistoryView | undefined;
  private scrollTimer: NodeJS.Timeout | undefined;
  private isHeld = true;

  constructor(
    private readonly app: App,
    private readonly history: HistoryViews,
    private readonly pane: PaneView,
    private readonly press: MouseEvent,
    clicks: number,
  ) {
    this.rect = app.session.onHost(pane.content);
    this.origin = this.pointer = this.within(press);
    const unit = UNITS[(clicks - 1) % UNITS.length] as Mark['unit'];
    const view = history.of(pane);
    if (unit !== 'cell') this.begin(unit);
    else if (view) app.attempt(() => this.click(view));
  }

  handle(event: MouseEvent): void {
    const wheelRows = WHEEL_ROWS[event.button];
    if (event.action === 'release') {
      this.app.attempt(() => this.finish());
      return;
    }
    this.pointer = this.within(event);
    if (this.view) this.app.attempt(() => this.extend(wheelRows));
    else if (wheelRows || this.pointer.x !== this.origin.x || this.pointer.y !== this.origin.y) this.begin('cell');
    if (this.edgeRows() !== 0) this.scrollTimer ??= this.scrollAfter(SCROLL_DELAY_MS);
  }

  private within({ x, y }: Point): Point {
    return { x: x - this.rect.x, y: y - this.rect.y };
  }

  private click(view: HistoryView): unknown {
    return view.change((port) => {
      port.unselect();
      if (port.keys) port.moveTo(port.positionAt(this.origin));
    });
  }

  private begin(unit: Mark['unit']): void {
    const select = (port: Viewport): void => {
      port.mark = { anchor: port.positionAt(this.origin), unit };
      port.isBlock = unit === 'cell' && (this.press.mods & ALT) !== 0;
      port.cursor = port.positionAt(this.pointer);
    };
    this.app.attempt(() =>
      this.history.use(this.pane, (view) => {
        this.view = view;
        return view.change(select);
      }),
    );
  }

  private async extend(scrollRows = 0): Promise<void> {
    await this.view?.change((port) => {
      port.scroll(scrollRows);
      port.cursor = port.positionAt(this.pointer);
    });
  }

  /** Rows to scroll by, more the further out the pointer is. At the host's edge it cannot leave, so that row counts. */
  private edgeRows(): number {
    const { y, height } = this.rect;
    const hasLeftRow = this.pointer.y !== this.origin.y;
    const first = y === 0 && hasLeftRow ? 1 : 0;
    const last = height - (y + height >= this.app.session.host.size.height && hasLeftRow ? 2 : 1);
    return clamp(this.pointer.y - clamp(this.pointer.y, first, last), -MAX_SCROLL_ROWS, MAX_SCROLL_ROWS);
  }

  private scrollAfter(delayMs: number): NodeJS.Timeout {
    const step = async (): Promise<void> => {
      const goesOn = this.isHeld && this.edgeRows() !== 0 && !this.view?.isClosed;
      if (goesOn) await this.extend(this.edgeRows());
      this.scrollTimer = goesOn ? this.scrollAfter(SCROLL_INTERVAL_MS) : undefined;
    };
    return setTimeout(() => this.app.attempt(step), delayMs);
  }

  private async finish(): Promise<void> {
    const { view } = this;
    this.isHeld = false;
    if (!view || view.isClosed) return;
    const { mark } = view.port;
    try {
      await view.copySelection();
    } finally {
      setTimeout(() => {
        if (view.port.mark === mark && view.isOverScreen) view.close();
      }, LINGER_MS);
    }
  }
}

function turnWheel(app: App, history: HistoryViews, pane: PaneView, rows: number): void {
  const hasView = history.of(pane) !== undefined;
  if (!hasView && app.session.screens.of(pane.selectedTabId).status?.alternate) {
    for (let row = 0; row < Math.abs(rows); row++)
      app.paneInput.send(pane.selectedTabId, press(rows < 0 ? 'Up' : 'Down'));
  } else if (hasView || rows < 0) {
    app.attempt(() => history.use(pane, (view) => view.scroll(rows)));
  }
}

/** Selects, scrolls or pastes. Undefined if the program is to have the report. */
export function takeMouse(
  history: HistoryViews,
  pane: PaneView,
  event: MouseEvent,
  clicks: number,
): Captor | undefined {
  const { app } = history;
  const view = history.of(pane);
  if (event.action === 'press' && view?.isOverScreen) view.close();
  if (isForProgram(app, pane, event) && !history.of(pane)) return undefined;
  const button = event.action === 'press' ? event.button : 'none';
  const rows = WHEEL_ROWS[button];
  if (rows) turnWheel(app, history, pane, rows);
  if (button === 'middle') app.attempt(() => pasteBuffer(history, pane));
  const selection = button === 'left' ? new MouseSelection(app, history, pane, event, clicks) : undefined;
  return (next) => selection?.handle(next);
}
