import { clamp } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { type MouseEvent, SHIFT } from '../../../vt/input/events.ts';
import { type App, type Captor, firstOf } from '../app.ts';
import { showsTerminal } from '../panes/pane-body.ts';
import type { ScreenPlace } from '../session.ts';

export const WHEEL_STEP_ROWS = 3;
export const WHEEL_ROWS: Partial<Record<MouseEvent['button'], number>> = {
  wheelUp: -WHEEL_STEP_ROWS,
  wheelDown: WHEEL_STEP_ROWS,
};

/** Handles a report over a pane's cells. Returns who gets the reports that follow, if this one is a press. */
export function mouseInPane(app: App, pane: PaneView, event: MouseEvent, clicks: number): Captor | undefined {
  const isClick = event.action === 'press' && !event.button.startsWith('wheel');
  if (isClick && pane.id !== app.state.layout.focusedPaneId)
    app.attempt(() => app.call('pane.focus', { pane_id: pane.id }));

  if (!showsTerminal(pane)) {
    app.bodies.mouse(pane, event);
    return (next) => app.bodies.mouse(pane, next);
  }

  const captor = firstOf(app, ({ takeMouse }) => takeMouse?.(pane, event, clicks));
  if (captor || !isForProgram(app, pane, event)) return captor;
  reportMouse(app, pane, event);
  // A release that was lost is made up, and does not know its button.
  return (next) => reportMouse(app, pane, next.action === 'release' ? { ...next, button: event.button } : next);
}

/** Shift takes the mouse back from a program, as in most terminals. */
export const isForProgram = (app: App, pane: PaneView, { mods }: MouseEvent): boolean =>
  mouseModeOf(app, pane) !== 0 && !(mods & SHIFT);

const mouseModeOf = ({ session }: App, pane: ScreenPlace): number =>
  session.screens.of(pane.selectedTabId).status?.mouse ?? 0;

export function reportMouse(app: App, pane: ScreenPlace, event: MouseEvent): void {
  if (event.button === 'none' && event.action === 'move' && mouseModeOf(app, pane) !== 1003) return;
  const rect = app.session.onHost(pane.content);
  const x = clamp(event.x - rect.x, 0, rect.width - 1);
  const y = clamp(event.y - rect.y, 0, rect.height - 1);
  app.paneInput.send(pane.selectedTabId, { ...event, x, y });
}
