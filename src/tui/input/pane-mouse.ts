import { clamp } from '../../base/geometry.ts';
import type { PaneView } from '../../protocol/client-events.ts';
import { type MouseEvent, SHIFT } from '../../vt/input/events.ts';
import { press } from '../../vt/input/keys.ts';
import { MouseSelection, WHEEL_ROWS } from '../copy/mouse-selection.ts';
import { pasteBuffer } from '../copy/paste-buffers.tsx';
import type { ScreenPlace } from '../session.ts';
import type { App } from '../ui/app.ts';
import { showsTerminal } from '../ui/bodies.ts';

type Captor = (event: MouseEvent) => void;

/**
 * Handles a report over a pane's cells. `clicks` counts quick presses on one cell.
 * Returns who gets the reports that follow, if this one is a press.
 */
export function mouseInPane(app: App, pane: PaneView, event: MouseEvent, clicks: number): Captor | undefined {
  const isClick = event.action === 'press' && !event.button.startsWith('wheel');
  if (isClick && pane.id !== app.state.layout.focusedPaneId)
    app.attempt(() => app.call('pane.focus', { pane_id: pane.id }));

  if (!showsTerminal(pane)) {
    app.bodies.mouse(pane, event);
    return (next) => app.bodies.mouse(pane, next);
  }

  const view = app.history.of(pane);
  if (event.action === 'press' && view?.isOverScreen) view.close();

  // Shift takes the mouse back from a program, as in most terminals.
  if (mouseModeOf(app, pane) !== 0 && !app.history.of(pane) && !(event.mods & SHIFT)) {
    reportMouse(app, pane, event);
    // A release that was lost is made up, and does not know its button.
    return (next) => reportMouse(app, pane, next.action === 'release' ? { ...next, button: event.button } : next);
  }
  if (event.action !== 'press') return undefined;
  if (event.button === 'left') {
    const selection = new MouseSelection(app, pane, event, clicks);
    return (next) => selection.handle(next);
  }
  const rows = WHEEL_ROWS[event.button];
  if (rows) turnWheel(app, pane, rows);
  if (event.button === 'middle') app.attempt(() => pasteBuffer(app, pane));
  return undefined;
}

const mouseModeOf = ({ session }: App, pane: ScreenPlace): number =>
  session.screens.of(pane.selectedTabId).status?.mouse ?? 0;

export function reportMouse(app: App, pane: ScreenPlace, event: MouseEvent): void {
  if (event.button === 'none' && event.action === 'move' && mouseModeOf(app, pane) !== 1003) return;
  const rect = app.session.onHost(pane.content);
  const x = clamp(event.x - rect.x, 0, rect.width - 1);
  const y = clamp(event.y - rect.y, 0, rect.height - 1);
  app.paneInput.send(pane.selectedTabId, { ...event, x, y });
}

function turnWheel(app: App, pane: PaneView, rows: number): void {
  const hasView = app.history.of(pane) !== undefined;
  if (!hasView && app.session.screens.of(pane.selectedTabId).status?.alternate) {
    for (let row = 0; row < Math.abs(rows); row++)
      app.paneInput.send(pane.selectedTabId, press(rows < 0 ? 'Up' : 'Down'));
  } else if (hasView || rows < 0) {
    app.attempt(() => app.history.use(pane, (view) => view.scroll(rows)));
  }
}
