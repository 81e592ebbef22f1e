import type { Axis, Rect } from '../../base/geometry.ts';

export interface Variable {
  name: string;
  /** Null keeps it from new programs. */
  value: string | null;
  /** For formats alone. */
  hidden?: boolean;
}

/** A layout as tmux sees it: any number of cells in a row, with a line between each two. */
export type Cell = Rect & ({ pane: number } | { axis: Axis; cells: Cell[] });

/** tmux's ids have the numbers of our refs. */
export const numberOf = ({ ref }: { ref: string }): number => Number(ref.slice(ref.indexOf(':') + 1));

/** An environment as a new program gets it. */
export function toEnvironment(variables: Variable[]): Record<string, string> {
  const values = new Map<string, string>();
  for (const { name, value, hidden } of variables) {
    if (value === null || hidden) values.delete(name);
    else values.set(name, value);
  }
  return Object.fromEntries(values);
}
