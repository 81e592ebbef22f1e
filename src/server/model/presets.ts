import type { Axis, Rect, Size } from '../../base/geometry.ts';
import { LAYOUT_NAMES, type LayoutName } from '../../protocol/layout-names.ts';
import { arrange, equalized } from './arrange.ts';
import { type Layout, paneIdsOf } from './layout.ts';

/** Of the area, for the first pane of a `main-` layout. */
const MAIN_SHARE = 0.6;

type NewId = () => string;

function line([first, ...rest]: Layout[], axis: Axis, newId: NewId): Layout {
  if (rest.length === 0) return first as Layout;
  return { kind: 'split', id: newId(), axis, ratio: 0.5, first: first as Layout, second: line(rest, axis, newId) };
}

function shapeOf(name: LayoutName, panes: Layout[], newId: NewId): Layout {
  const withMain = (axis: Axis, across: Axis): Layout =>
    panes.length === 1
      ? (panes[0] as Layout)
      : line([panes[0] as Layout, line(panes.slice(1), across, newId)], axis, newId);
  switch (name) {
    case 'even-horizontal':
      return line(panes, 'horizontal', newId);
    case 'even-vertical':
      return line(panes, 'vertical', newId);
    case 'main-horizontal':
      return withMain('vertical', 'horizontal');
    case 'main-vertical':
      return withMain('horizontal', 'vertical');
    case 'tiled': {
      // As in tmux, a row is added before a column.
      const columns = Math.round(Math.sqrt(panes.length));
      const row = (_: unknown, index: number): Layout =>
        line(panes.slice(index * columns, (index + 1) * columns), 'horizontal', newId);
      return line(Array.from({ length: Math.ceil(panes.length / columns) }, row), 'vertical', newId);
    }
  }
}

/** The same panes, in the same order, arranged by name. Undefined if the area is too small for that. */
export function presetLayout(layout: Layout, name: LayoutName, area: Size, newId: NewId): Layout | undefined {
  if (layout.kind === 'pane') return layout;
  const panes = paneIdsOf(layout).map((id): Layout => ({ kind: 'pane', id }));
  const even = equalized(shapeOf(name, panes, newId), area);
  const { width, height } = arrange(even, area).frames.get(even.id) as Rect;
  if (width > area.width || height > area.height) return undefined;
  return even.kind === 'split' && name.startsWith('main-') ? { ...even, ratio: MAIN_SHARE } : even;
}

/** The preset after the one that the panes are in, or else the first. It skips any that would change nothing. */
export function nextPreset(layout: Layout, area: Size, newId: NewId): LayoutName | undefined {
  const placesOf = (node: Layout): string => {
    const { frames } = arrange(node, area);
    return JSON.stringify(paneIdsOf(node).map((id) => frames.get(id)));
  };
  const names = new Map<string, LayoutName>();
  for (const name of LAYOUT_NAMES) {
    const preset = presetLayout(layout, name, area, newId);
    if (preset && !names.has(placesOf(preset))) names.set(placesOf(preset), name);
  }
  return [...names.values()][([...names.keys()].indexOf(placesOf(layout)) + 1) % names.size];
}

/** The same places, filled in reading order by these panes. */
export function withPaneOrder(layout: Layout, paneIds: string[]): Layout {
  const waiting = [...paneIds];
  const fill = (node: Layout): Layout =>
    node.kind === 'pane'
      ? { kind: 'pane', id: waiting.shift() as string }
      : { ...node, first: fill(node.first), second: fill(node.second) };
  return fill(layout);
}
