import type { App } from '../ui/app.ts';

/** Something that a person can ask for. One table of these feeds the keys and the help. */
export interface Action {
  id: string;
  title: string;
  group: 'Panes' | 'Tabs' | 'Workspaces' | 'Session';
  /** After the prefix, in tmux's notation. */
  keys: string[];
  /** Its key works again for a moment, without the prefix. */
  repeats?: boolean;
  run(app: App): unknown;
}

/** The item `step` places from this one, going round at the ends. */
export function neighbour<Item extends { id: string }>(items: Item[], id: string, step: number): Item {
  return items.at((items.findIndex((item) => item.id === id) + step) % items.length) as Item;
}
