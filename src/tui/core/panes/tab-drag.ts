import { clamp, type Direction, type Point, type Rect } from '../../../base/geometry.ts';
import { EDGE_NAMES, moveObstacle, moveTab, paneById } from '../actions/move-tab.ts';
import type { App } from '../app.ts';
import { carry } from '../dragging/carry.ts';
import type { TabDestination, TabInPane } from '../dragging/destinations.ts';
import type { Drag } from '../ink/hit.tsx';

/** Within this share of a pane from an edge, a drop splits it. */
const EDGE_SHARE = 0.25;

function edgeAt(rect: Rect, at: Point): Direction | undefined {
  const left = (at.x - rect.x + 0.5) / rect.width;
  const up = (at.y - rect.y + 0.5) / rect.height;
  const distances = { left, right: 1 - left, up, down: 1 - up };
  const edges = (Object.keys(distances) as Direction[]).sort((a, b) => distances[a] - distances[b]);
  return edges.find((edge) => distances[edge] < EDGE_SHARE);
}

function outcome(to: TabDestination): string {
  if (to.kind === 'pane' && to.edge) return EDGE_NAMES[to.edge];
  return to.kind === 'newWindow' ? 'New session' : to.kind === 'newWorkspace' ? 'New workspace' : 'Move here';
}

export function dragTab(app: App, { pane: { id: paneId }, tab: grabbed }: TabInPane, start: Point): Drag {
  // Tabs may come and go while the button is down.
  const current = (): TabInPane | undefined => {
    const pane = paneById(app, paneId);
    const tab = pane?.tabs.find(({ id }) => id === grabbed.id);
    return pane && tab && { pane, tab };
  };
  const destinationAt = (at: Point): TabDestination | undefined => {
    // A pointer that slips just under the row means no split.
    const hasSlipped = at.y === start.y + 1 && app.session.paneAt(at)?.id === paneId;
    const to = app.mouse.landingAt(hasSlipped ? { x: at.x, y: start.y } : at);
    if (to?.kind === 'tabs') {
      const pinned = paneById(app, to.paneId)?.tabs.filter((tab) => tab.pinned).length ?? 0;
      return { ...to, index: grabbed.pinned ? clamp(to.index, 0, pinned) : Math.max(to.index, pinned) };
    }
    const pane = to ? undefined : app.session.paneAt(at);
    return pane ? { kind: 'pane', paneId: pane.id, edge: edgeAt(app.session.onHost(pane.content), at) } : to;
  };
  return carry(app, {
    title: grabbed.title,
    destinationAt,
    obstacle: (to) => {
      const from = current();
      return from ? moveObstacle(app, from, to) : 'The tab has gone';
    },
    outcome,
    land: (to) => moveTab(app, current() as TabInPane, to),
  });
}
