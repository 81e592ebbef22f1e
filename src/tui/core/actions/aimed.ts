import type { ActionSpec, App } from '../app.ts';
import type { MenuItem } from '../components/menu.tsx';

/** An action on a tab or a workspace. Keys and the palette aim it at the focused one, and a menu at its own. */
export interface Aimed<Target> extends Omit<ActionSpec, 'unavailable' | 'run'> {
  /** Its name in a menu, where the target is understood. */
  label: string | ((target: Target) => string);
  danger?: boolean;
  unavailable?(app: App, target: Target): string | undefined;
  run(app: App, target: Target): unknown;
}

export function atFocus<Target>(aimed: Aimed<Target>, focus: (app: App) => Target): ActionSpec {
  return {
    ...aimed,
    unavailable: (app) => aimed.unavailable?.(app, focus(app)),
    run: (app) => aimed.run(app, focus(app)),
  };
}

export function itemFor<Target>(app: App, aimed: Aimed<Target>, target: Target): MenuItem {
  const { id, label, danger } = aimed;
  return {
    label: typeof label === 'string' ? label : label(target),
    hint: app.keyboard.hintFor(id),
    danger,
    disabled: aimed.unavailable?.(app, target) !== undefined,
    run: () => aimed.run(app, target),
  };
}

export function runAimed<Target>(app: App, aimed: Aimed<Target>, target: Target): unknown {
  const reason = aimed.unavailable?.(app, target);
  return reason ? app.notices.show(reason) : aimed.run(app, target);
}

/** The item `step` places from this one, going round at the ends. */
export function neighbour<Item extends { id: string }>(items: Item[], id: string, step: number): Item {
  return items.at((items.findIndex((item) => item.id === id) + step) % items.length) as Item;
}
