import type { PaneView } from '../../protocol/client-events.ts';
import { clamp } from '../../protocol/geometry.ts';
import type { MouseEvent } from '../../vt/input/events.ts';
import type { App } from '../ui/app.ts';

/**
 * Handles a report over a pane's cells. `clicks` counts quick presses on one cell.
 * Returns who gets the reports that follow, if this one is a press.
 */
export function mouseInPane(app: App, pane: PaneView, event: MouseEvent, _clicks: number): (event: MouseEvent) => void {
  const { session } = app;
  const rect = session.onHost(pane.content);
  const toProgram = (report: MouseEvent): void => {
    const mode = session.screens.of(pane.selectedTabId).status?.mouse ?? 0;
    if (mode === 0 || (report.button === 'none' && report.action === 'move' && mode !== 1003)) return;
    const x = clamp(report.x - rect.x, 0, rect.width - 1);
    const y = clamp(report.y - rect.y, 0, rect.height - 1);
    app.paneInput.send(pane.selectedTabId, { ...report, x, y });
  };

  const isClick = event.action === 'press' && !event.button.startsWith('wheel');
  if (isClick && pane.id !== app.state.layout.focusedPaneId)
    app.attempt(() => app.call('pane.focus', { pane_id: pane.id }));
  toProgram(event);
  return toProgram;
}
