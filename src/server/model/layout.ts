import { type Axis, axisOf, type Direction, isForward } from '../../base/geometry.ts';

export interface Split {
  kind: 'split';
  id: string;
  axis: Axis;
  /** The first child's share. */
  ratio: number;
  first: Layout;
  second: Layout;
}

/** A tree of panes. It is never changed in place. */
export type Layout = { kind: 'pane'; id: string } | Split;

export function paneIdsOf(node: Layout): string[] {
  return node.kind === 'pane' ? [node.id] : [...paneIdsOf(node.first), ...paneIdsOf(node.second)];
}

/** The tree with one node, a pane or a split, replaced. */
export function withNode(node: Layout, id: string, replace: (node: Layout) => Layout): Layout {
  if (node.id === id) return replace(node);
  if (node.kind === 'pane') return node;
  return { ...node, first: withNode(node.first, id, replace), second: withNode(node.second, id, replace) };
}

export interface NewSplit {
  splitId: string;
  paneId: string;
  /** The side that the new pane takes. */
  direction: Direction;
  /** The new pane's share. */
  share: number;
}

export function withSplit(layout: Layout, targetId: string, { splitId, paneId, direction, share }: NewSplit): Layout {
  const added: Layout = { kind: 'pane', id: paneId };
  return withNode(layout, targetId, (target) => {
    const split = { kind: 'split', id: splitId, axis: axisOf(direction) } as const;
    if (isForward(direction)) return { ...split, ratio: 1 - share, first: target, second: added };
    return { ...split, ratio: share, first: added, second: target };
  });
}

/** Null if it was the last pane. Its sibling takes all the room, so that no unrelated program has to repaint. */
export function withoutPane(node: Layout, id: string): Layout | null {
  if (node.kind === 'pane') return node.id === id ? null : node;
  const first = withoutPane(node.first, id);
  const second = withoutPane(node.second, id);
  return first && second ? { ...node, first, second } : (first ?? second);
}

/** The split whose divider is that border of a pane. */
export function splitAtBorder(node: Layout, paneId: string, border: Direction): Split | undefined {
  if (node.kind === 'pane') return undefined;
  const inFirst = paneIdsOf(node.first).includes(paneId);
  const inner = splitAtBorder(inFirst ? node.first : node.second, paneId, border);
  return inner ?? (node.axis === axisOf(border) && inFirst === isForward(border) ? node : undefined);
}

export function hasSplit(node: Layout, axis: Axis | undefined): boolean {
  if (node.kind === 'pane') return false;
  return !axis || node.axis === axis || hasSplit(node.first, axis) || hasSplit(node.second, axis);
}

/** The most panes that a straight line along the axis can cross. */
export function paneCountAlong(node: Layout, axis: Axis): number {
  if (node.kind === 'pane') return 1;
  const [first, second] = [paneCountAlong(node.first, axis), paneCountAlong(node.second, axis)];
  return node.axis === axis ? first + second : Math.max(first, second);
}
