import type { ResultOf } from '../protocol/methods/index.ts';
import type { Place } from '../protocol/methods/shapes.ts';
import { type Output, printable, rowsOr } from './output.ts';

interface Branch {
  label: string;
  children: Branch[];
}

function draw({ label, children }: Branch): string[] {
  const below = children.flatMap((child, index) => {
    const [first, other] = index === children.length - 1 ? ['└── ', '    '] : ['├── ', '│   '];
    return draw(child).map((line, at) => (at ? other : first) + line);
  });
  return [label, ...below];
}

export function drawTree({ windows, active, caller }: ResultOf<'system.tree'>, out: Output): string {
  const branch = (
    kind: 'window' | 'workspace' | 'pane' | 'surface',
    item: { id: string; ref: string },
    fields: (string | false)[],
    children: Branch[] = [],
  ): Branch => {
    const isAt = (place: Place | null): boolean => place?.[`${kind}_id`] === item.id;
    const marks = [isAt(active) && '◀ active', kind === 'surface' && isAt(caller) && '◀ here'];
    return { label: printable([kind, out.listed(item), ...fields, ...marks].filter(Boolean).join(' ')), children };
  };
  const roots = windows.map((window) => {
    const workspaces = window.workspaces.map((workspace) => {
      const panes = workspace.panes.map((pane) => {
        const surfaces = pane.surfaces.map((surface) =>
          branch('surface', surface, [`[${surface.type}]`, `"${surface.title}"`, surface.selected && '[selected]']),
        );
        return branch('pane', pane, [pane.focused && '[focused]'], surfaces);
      });
      return branch('workspace', workspace, [`"${workspace.title}"`, workspace.selected && '[selected]'], panes);
    });
    return branch('window', window, [`"${window.name}"`, window.key && '[current]'], workspaces);
  });
  return rowsOr('No windows', roots.flatMap(draw));
}
