import type { Rect } from '../../../base/geometry.ts';
import { type Cell, numberOf } from '../../../protocol/tmux/snapshot.ts';
import { areaOf, arrange, TAB_ROW } from '../../model/arrange.ts';
import type { Layout } from '../../model/layout.ts';
import { byId, type InWorkspace, selectedSurface } from '../../model/state.ts';

/** To tmux, the tab row of a pane that lies below another is the line between them. */
export const cellOfFrame = (frame: Rect): Rect =>
  frame.y === 0 ? frame : { ...frame, y: frame.y + TAB_ROW, height: frame.height - TAB_ROW };

export function cellsOf(at: InWorkspace): Cell {
  const { layout, panes } = at.workspace;
  const { frames } = arrange(layout, areaOf(at));
  const convert = (node: Layout): Cell => {
    const rect = cellOfFrame(frames.get(node.id) as Rect);
    if (node.kind === 'pane') return { ...rect, pane: numberOf(selectedSurface(byId(panes, node.id))) };
    const { axis } = node;
    const cells = [convert(node.first), convert(node.second)];
    return {
      ...rect,
      axis,
      cells: cells.flatMap((cell) => ('axis' in cell && cell.axis === axis ? cell.cells : cell)),
    };
  };
  return convert(layout);
}
