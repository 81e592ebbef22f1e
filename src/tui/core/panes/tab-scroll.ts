import { useRef, useState } from 'react';
import { clamp } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { useTheme } from '../app.ts';
import { faded, type Span, sliceSpans, widthOf } from '../components/spans.ts';
import type { Theme } from '../theme.ts';

const FADE_CELLS = 4;
/** What an edge that hides tabs takes, with its fade and its count. */
export const EDGE_CELLS = FADE_CELLS + 4;
const MIN_ROOM_FOR_COUNTS = 20;
/** A tab with less than this in sight counts as hidden. */
const MIN_SEEN_CELLS = 8;

interface Edge {
  side: 'left' | 'right';
  hidden: number;
  /** It hides the mark of an unread tab. */
  unread: boolean;
  /** The cells between it and the selected tab, which it never covers. */
  room: number;
  scroll(): void;
}

/** An edge that hides tabs fades out, and says how many. The count takes the accent if one of them is unread. */
function withEdge(spans: Span[], { side, hidden, unread, room, scroll }: Edge, theme: Theme): Span[] {
  const width = widthOf(spans);
  const { moreLeft, moreRight, dot } = theme.glyphs;
  const count = (width >= MIN_ROOM_FOR_COUNTS && hidden) || '';
  const sign = unread && !theme.blends ? dot : '';
  const [long, short] =
    side === 'left' ? [`${moreLeft}${count}${sign} `, moreLeft] : [` ${sign}${count}${moreRight}`, moreRight];
  const text = [long, short].find(({ length }) => length <= room) ?? '';
  const hit = { id: side, hint: () => (unread ? 'Unread tabs' : 'More tabs'), onClick: scroll };
  const label = { text, hit, bold: unread, color: unread ? theme.accent : theme.muted };
  const rest = side === 'left' ? sliceSpans(spans, text.length, width) : sliceSpans(spans, 0, width - text.length);
  const kept = theme.blends ? faded(rest, side, Math.min(FADE_CELLS, room - text.length), theme, theme.panel) : rest;
  return side === 'left' ? [label, ...kept] : [...kept, label];
}

export interface TabScroll {
  shown: Span[];
  /** The column at which a tab starts, or would if it were in sight. */
  startOf(index: number): number;
  scrollBy(cells: number): void;
}

/** The part of a pane's tabs that there is room for. The selected one is kept in view, until the person scrolls away. */
export function useTabScroll(pane: PaneView, tabs: Span[][], room: number): TabScroll {
  const theme = useTheme();
  const offset = useRef(0);
  const scrolledFrom = useRef<string>(undefined);
  const [, redraw] = useState({});
  const starts = [0];
  for (const tab of tabs) starts.push((starts.at(-1) as number) + widthOf(tab));
  const at = (index: number): number => starts[index] as number;
  const total = at(tabs.length);
  const selected = pane.tabs.findIndex(({ id }) => id === pane.selectedTabId);

  const view = `${pane.selectedTabId} ${room}`;
  const follows = scrolledFrom.current !== view;
  if (follows) {
    scrolledFrom.current = undefined;
    const margin = clamp((room - at(selected + 1) + at(selected)) >> 1, 0, EDGE_CELLS);
    offset.current = Math.min(Math.max(offset.current, at(selected + 1) + margin - room), at(selected) - margin);
  }
  const from = clamp(offset.current, 0, total - room);
  const to = from + room;
  offset.current = from;
  const scrollBy = (cells: number): void => {
    offset.current += cells;
    scrolledFrom.current = view;
    redraw({});
  };

  let shown = sliceSpans(tabs.flat(), from, to);
  const edge = (side: Edge['side'], isHidden: (index: number) => boolean, clear: number): Span[] => {
    const hidden = pane.tabs.filter((_, index) => isHidden(index) && !(follows && index === selected)).length;
    const isCut = (index: number): boolean => (side === 'left' ? isHidden(index) : at(index + 1) + FADE_CELLS > to);
    const unread = pane.tabs.some((tab, index) => tab.unread && isCut(index));
    const scroll = (): void => scrollBy((side === 'left' ? -room : room) >> 1);
    return withEdge(shown, { side, hidden, unread, scroll, room: Math.max(0, follows ? clear : room >> 1) }, theme);
  };
  if (from > 0) shown = edge('left', (index) => at(index + 1) - MIN_SEEN_CELLS < from, at(selected) - from);
  if (to < total) shown = edge('right', (index) => at(index) + MIN_SEEN_CELLS > to, to - at(selected + 1));
  return { shown, startOf: (index) => at(index) - from, scrollBy };
}
