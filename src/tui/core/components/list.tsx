import { Box, Text } from 'ink';
import { type DependencyList, type ReactNode, useEffect, useRef, useState } from 'react';
import { clamp } from '../../../base/geometry.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { useTheme } from '../app.ts';
import { Hit, type Pointer } from '../ink/hit.tsx';
import { useKeys } from '../ink/keys.ts';
import type { InkColor } from '../theme.ts';
import { Label } from './label.tsx';

const WHEEL_ROWS = 3;

export interface ListProps<Item> {
  items: readonly Item[];
  /** In rows. Each item has one. */
  height: number;
  /** An index. Without `onSelect` nothing is selected, and the keys scroll. */
  selected?: number;
  onSelect?(index: number, by: 'key' | 'pointer'): void;
  /** Enter, or a click. */
  onActivate?(item: Item, index: number): unknown;
  /** For a click that is to do something else than Enter. */
  onClick?(item: Item): unknown;
  onRightClick?(item: Item, pointer: Pointer): unknown;
  /** False for headings and separators. */
  isSelectable?(item: Item): boolean;
  /** A text field has the letters, Home and End, so `j`, `k`, `g` and `G` do not move. */
  besideField?: boolean;
  /** Shown while there are no items: the error if there is one, else that it is loading, else `empty`. */
  error?: string;
  loading?: boolean;
  empty?: string;
  /** `background` is the row's, for text that fades into it. */
  children(item: Item, selected: boolean, background: InkColor): ReactNode;
}

/** How far a key moves, in rows. */
function stepOf(name: string, page: number, besideField: boolean): number | undefined {
  const always = { Up: -1, 'C-p': -1, 'S-Tab': -1, Down: 1, 'C-n': 1, Tab: 1, PPage: -page, NPage: page };
  const far = Number.MAX_SAFE_INTEGER;
  const alone = { k: -1, j: 1, 'C-u': -page, 'C-d': page, g: -far, Home: -far, G: far, End: far };
  return new Map(Object.entries(besideField ? always : { ...always, ...alone })).get(name);
}

/** A single step goes round at the ends; a longer one stops there. */
function moved(choices: number[], from: number, step: number): number | undefined {
  if (step === 1) return choices.find((index) => index > from) ?? choices[0];
  if (step === -1) return choices.findLast((index) => index < from) ?? choices.at(-1);
  if (step > 0) return choices.find((index) => index >= from + step) ?? choices.at(-1);
  return choices.findLast((index) => index <= from + step) ?? choices[0];
}

function Placeholder({ error, loading, empty, height }: Omit<ListProps<never>, 'items' | 'children'>): ReactNode {
  const theme = useTheme();
  const text = error ?? (loading ? `Loading${theme.ascii ? '...' : '…'}` : (empty ?? 'Nothing here'));
  return (
    <Box height={height} paddingX={1} alignItems="center" justifyContent="center">
      <Label color={error ? theme.danger : theme.muted}>{text}</Label>
    </Box>
  );
}

/** Rows that scroll, by keys and wheel. Only those in view are drawn. */
export function List<Item>(props: ListProps<Item>): ReactNode {
  const { items, selected = -1, onSelect, onActivate, onRightClick, isSelectable = () => true, children } = props;
  const theme = useTheme();
  const height = Math.max(1, props.height);
  const lastTop = Math.max(0, items.length - height);
  const scroll = useRef(0);
  const [, setDrawnScroll] = useState({});
  if (selected >= 0) {
    // A heading comes into view with the row under it.
    const above = items[selected - 1];
    const first = above !== undefined && !isSelectable(above) && height > 1 ? selected - 1 : selected;
    scroll.current = clamp(scroll.current, selected - height + 1, first);
  }
  const top = clamp(scroll.current, 0, lastTop);
  scroll.current = top;

  const choices = (): number[] => items.flatMap((item, index) => (isSelectable(item) ? [index] : []));
  const scrollBy = (rows: number): void => {
    const next = clamp(top + rows, 0, lastTop);
    scroll.current = next;
    setDrawnScroll({});
    const inView = choices().filter((index) => index >= next && index < next + height);
    if (inView.length > 0) onSelect?.(clamp(selected, inView[0] as number, inView.at(-1) as number), 'pointer');
  };
  useKeys(({ name }) => {
    const item = items[selected];
    if (name === 'Enter' && item !== undefined && onActivate) {
      onActivate(item, selected);
      return true;
    }
    const step = stepOf(name, Math.max(2, height - 1), props.besideField ?? false);
    if (step === undefined) return false;
    if (onSelect) onSelect(moved(choices(), selected, step) ?? selected, 'key');
    else scrollBy(step);
    return true;
  });
  if (items.length === 0) return <Placeholder {...props} height={height} />;

  const activate = props.onClick ?? onActivate;
  const row = (item: Item, slot: number): ReactNode => {
    const index = top + slot;
    const isSelected = index === selected;
    const background = isSelected ? theme.selection : undefined;
    const handlers = isSelectable(item) && {
      onHover: () => onSelect?.(index, 'pointer'),
      onClick: () => (activate ? activate(item, index) : onSelect?.(index, 'pointer')),
      onRightClick: (pointer: Pointer) => onRightClick?.(item, pointer),
    };
    return (
      <Hit key={slot} height={1} flexShrink={0} backgroundColor={background} {...handlers}>
        <Box width={1} flexShrink={0}>
          {isSelected && <Text color={theme.accent}>{theme.blends || theme.ascii ? theme.glyphs.pointer : ' '}</Text>}
        </Box>
        <Box flexGrow={1} flexBasis={0} overflow="hidden">
          {children(item, isSelected, background)}
        </Box>
        <Box width={1} flexShrink={0}>
          {hasThumb(slot, top, height, items.length) && <Text color={theme.faint}>{theme.glyphs.scrollThumb}</Text>}
        </Box>
      </Hit>
    );
  };
  return (
    <Hit flexDirection="column" height={height} flexShrink={0} onWheel={(step) => scrollBy(step * WHEEL_ROWS)}>
      {items.slice(top, top + height).map(row)}
    </Hit>
  );
}

/** Whether a row of a view has the thumb of its scroll bar, when `height` of `total` rows show from `top` on. */
export function hasThumb(slot: number, top: number, height: number, total: number): boolean {
  if (total <= height) return false;
  const size = Math.max(1, Math.round(height ** 2 / total));
  const start = Math.round((top / (total - height)) * (height - size));
  return slot >= start && slot < start + size;
}

/** What a `List` needs of items that come from the server. */
export interface Fetched<Item> {
  items: readonly Item[];
  loading?: boolean;
  error?: string;
}

/** Fetches at first, and again whenever one of `changes` does. The old items stay meanwhile. */
export function useFetched<Item>(
  fetch: () => Promise<Item[]>,
  changes: DependencyList,
): [Fetched<Item>, (fetched: Fetched<Item>) => void] {
  const [fetched, setFetched] = useState<Fetched<Item>>({ items: [], loading: true });
  useEffect(() => {
    fetch().then(
      (items) => setFetched({ items }),
      (error: unknown) => setFetched({ items: [], error: messageOf(error) }),
    );
  }, changes);
  return [fetched, setFetched];
}
