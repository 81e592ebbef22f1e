import type { Axis } from '../../base/geometry.ts';
import type { PaneView } from '../../protocol/client-events.ts';
import type { App } from '../ui/app.ts';

/* Why something cannot be done now. Controls, menus and keys all give the same reason. */

export const PINNED_TAB = 'The tab is pinned';

/** `freed` is the number of panes that go as the new one comes. */
export function splitObstacle({ state }: App, pane: PaneView, axis: Axis, freed = 0): string | undefined {
  if (state.layout.panes.length - freed >= state.settings['panes.max']) return 'Split limit reached';
  return pane.hasRoom[axis] ? undefined : 'No room to split';
}
