import { contains, type Point, type Rect } from '../../../base/geometry.ts';
import type { DividerView } from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import type { Drag } from '../ink/hit.tsx';
import { visibleDividers } from '../panes/dividers.ts';

export const dividerAt = (app: App, point: Point): DividerView | undefined =>
  visibleDividers(app).find(({ rect }) => contains(app.session.onHost(rect), point));

/** Drags the divider at a point, if there is one. Panes follow at once; their programs are told only at the end. */
export function dividerDragAt(app: App, from: Point): Drag | undefined {
  const grabbed = dividerAt(app, from);
  if (!grabbed) return undefined;
  const { splitId, axis } = grabbed;
  const coordinate = axis === 'horizontal' ? 'x' : 'y';

  const moveTo = (at: Point, held: boolean): void => {
    const rect: Rect | undefined = visibleDividers(app).find((divider) => divider.splitId === splitId)?.rect;
    const by = rect ? at[coordinate] - app.session.areas.panes[coordinate] - rect[coordinate] : 0;
    if (by !== 0 || !held) app.attempt(() => app.call('client.move_divider', { split_id: splitId, by, held }));
  };
  return { move: (at) => moveTo(at, true), drop: (at) => moveTo(at, false), cancel: () => moveTo(from, false) };
}
