import type { Point } from '../../../base/geometry.ts';
import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { moveWorkspace, rowMoveObstacle } from '../../core/actions/move-workspace.ts';
import type { App } from '../../core/app.ts';
import { carry } from '../../core/dragging/carry.ts';
import type { RowDestination } from '../../core/dragging/destinations.ts';
import type { Drag } from '../../core/ink/hit.tsx';

/** As in an outline: pulled this far to the right, a row nests under the one that it is over. */
const NEST_CELLS = 4;

/** `select` is for a click whose pointer slipped. */
export function dragRow(app: App, grabbed: WorkspaceView, from: Point, select: () => unknown): Drag {
  const indexOf = (id: string): number => app.state.workspaces.findIndex((row) => row.id === id);
  const destinationAt = (at: Point): RowDestination | undefined => {
    const { workspaces } = app.state;
    const to = app.mouse.landingAt(at);
    if (to?.kind === 'newWindow') return to;
    if (to?.kind === 'newWorkspace')
      return { kind: 'after', row: workspaces.findLast(({ depth }) => depth === 0) as WorkspaceView };
    const row = to?.kind === 'workspace' && to.id !== grabbed.id ? workspaces[indexOf(to.id)] : undefined;
    if (!row) return undefined;
    if (at.x - from.x >= NEST_CELLS) return { kind: 'under', row };
    return { kind: indexOf(row.id) < indexOf(grabbed.id) ? 'before' : 'after', row };
  };
  return carry(app, {
    title: grabbed.title,
    destinationAt,
    obstacle: (to) => rowMoveObstacle(app, grabbed, to),
    outcome: ({ kind }) =>
      kind === 'newWindow' ? 'New session' : kind === 'under' ? 'Nest here' : 'Move here, or pull right to nest',
    land: (to) => moveWorkspace(app, grabbed, to),
    miss: (at) => Math.abs(at.y - from.y) <= 1 && Math.abs(at.x - from.x) < NEST_CELLS && select(),
  });
}
