import type { Point } from '../../../base/geometry.ts';
import type { App } from '../app.ts';
import type { Drag } from '../ink/hit.tsx';
import type { DragView, Landing } from './destinations.ts';

interface Carried<To extends Landing> {
  title: string;
  destinationAt(at: Point): To | undefined;
  obstacle(to: To | { kind: 'newWindow' }): string | undefined;
  outcome(to: To): string;
  land(to: To): unknown;
  /** It was let go where it cannot land. */
  miss?(at: Point): unknown;
}

/** A drag that carries something to a destination. */
export function carry<To extends Landing>(app: App, carried: Carried<To>): Drag {
  const show = (drag: DragView | undefined): void => {
    app.chrome.drag = drag;
    app.session.invalidate();
  };
  const aim = (at: Point): { landing?: To; outcome: string } => {
    const to = carried.destinationAt(at);
    const obstacle = to ? carried.obstacle(to) : '';
    return to && !obstacle ? { landing: to, outcome: carried.outcome(to) } : { outcome: obstacle ?? '' };
  };
  const offersNewWindow = !carried.obstacle({ kind: 'newWindow' });
  return {
    move: ({ x, y }) => show({ title: carried.title, at: { x, y }, offersNewWindow, ...aim({ x, y }) }),
    drop: (at) => {
      const { landing } = aim(at);
      show(undefined);
      app.attempt(() => (landing ? carried.land(landing) : carried.miss?.(at)));
    },
    cancel: () => show(undefined),
  };
}
