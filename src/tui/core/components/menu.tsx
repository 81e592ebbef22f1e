import { Box, Text } from 'ink';
import { type ReactNode, useState } from 'react';
import stringWidth from 'string-width';
import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import { NAMED_COLORS } from '../../../protocol/colors.ts';
import { type ActionItem, type App, useTheme } from '../app.ts';
import { useKeys } from '../ink/keys.ts';
import type { Popup, PopupOptions } from '../popups/popups.ts';
import { keyLabel } from './key-hints.tsx';
import { Label } from './label.tsx';
import { List } from './list.tsx';
import { Popover, Rule, usePopoverRoom } from './popover.tsx';

export interface MenuItem extends ActionItem {
  checked?: boolean;
  /** A hex colour. */
  swatch?: string;
  submenu?: MenuEntry[];
}

export type MenuEntry = MenuItem | 'separator';

export interface MenuOptions {
  title?: string;
  /** Its top left corner. Default: the middle of the screen. */
  at?: Point;
  items: MenuEntry[];
}

/** An item with an action's title, key and availability. */
export function actionItem(app: App, actionId: string): MenuItem {
  const action = app.keyboard.keymap.action(actionId);
  if (!action) throw new Error(`There is no action ${actionId}`);
  return {
    label: action.title,
    hint: app.keyboard.hintFor(actionId),
    disabled: action.unavailable?.(app) !== undefined,
    run: () => action.run(app),
  };
}

/** A submenu of the named colours. `choose` gets a name, or null for none. */
export function colorItems(current: string | null, choose: (name: string | null) => unknown): MenuEntry[] {
  const colors = Object.entries(NAMED_COLORS).map(([name, swatch]) => ({
    label: name.replace(/^./, (first) => first.toUpperCase()),
    swatch,
    checked: swatch === current?.toUpperCase(),
    run: () => choose(name),
  }));
  return [...colors, 'separator', { label: 'No colour', checked: !current, run: () => choose(null) }];
}

const isEnabled = (entry: MenuEntry | undefined): entry is MenuItem => typeof entry === 'object' && !entry.disabled;
const hasChecks = (items: MenuEntry[]): boolean => items.some((item) => item !== 'separator' && 'checked' in item);

function MenuRow({ item, checks }: { item: MenuItem; checks: boolean }): ReactNode {
  const theme = useTheme();
  const { glyphs } = theme;
  const color = item.disabled ? theme.fade(theme.muted, 0.35) : item.danger ? theme.danger : undefined;
  return (
    <>
      <Box flexShrink={0} paddingLeft={1}>
        {checks && <Text color={theme.accent}>{item.checked ? glyphs.check : ' '} </Text>}
        {item.swatch ? <Text color={item.swatch}>{glyphs.dot} </Text> : null}
      </Box>
      <Box flexGrow={1}>
        <Label color={color}>{item.label}</Label>
      </Box>
      <Box flexShrink={0} paddingX={1}>
        <Text color={item.disabled ? color : theme.muted}>
          {item.submenu ? glyphs.submenu : keyLabel(item.hint ?? '', theme.ascii)}
        </Text>
      </Box>
    </>
  );
}

export interface MenuProps {
  title?: string;
  items: MenuEntry[];
  /** `index` is the item's place in the menu. */
  choose(item: MenuItem, index: number): void;
  /** The selection has moved. */
  onMove?(): void;
  /** Given to a submenu: Left closes it. */
  back?(): void;
}

export function Menu({ title, items, choose, onMove, back }: MenuProps): ReactNode {
  const room = usePopoverRoom();
  const [selected, setSelected] = useState(items.findIndex(isEnabled));
  const activate = (index: number): void => {
    const item = items[index];
    if (!isEnabled(item)) return;
    setSelected(index);
    choose(item, index);
  };
  useKeys(({ name }) => {
    const hinted = items.findIndex((item) => isEnabled(item) && item.hint?.split(' ').at(-1) === name);
    const current = items[selected];
    if (hinted >= 0) activate(hinted);
    else if (name === 'Space' || (name === 'Right' && isEnabled(current) && current.submenu)) activate(selected);
    else if (name === 'Left' && back) back();
    else return false;
    return true;
  });
  const select = (index: number): void => {
    if (index !== selected) onMove?.();
    setSelected(index);
  };
  return (
    <Popover flush title={title} hints={[back ? ['Left', 'back'] : ['Escape', 'close']]}>
      <List<MenuEntry>
        items={items}
        height={Math.min(items.length, room.height)}
        selected={selected}
        onSelect={select}
        onActivate={(_, index) => activate(index)}
        isSelectable={isEnabled}
      >
        {(item) => (item === 'separator' ? <Rule /> : <MenuRow item={item} checks={hasChecks(items)} />)}
      </List>
    </Popover>
  );
}

function widthOf({ title = '', items }: MenuOptions): number {
  const rows = items.map((item) =>
    item === 'separator' ? 0 : stringWidth(item.label + (item.hint ?? '')) + (item.swatch ? 2 : 0),
  );
  return clamp(Math.max(stringWidth(title) - 3, ...rows) + (hasChecks(items) ? 12 : 10), 20, 52);
}

function open(app: App, options: MenuOptions, placing: Pick<PopupOptions, 'at' | 'parent'>): Popup {
  const choose = ({ submenu, run }: MenuItem, index: number): void => {
    app.popups.closeChildren(popup);
    if (!submenu) {
      app.popups.family[0]?.close();
      if (run) app.attempt(run);
      return;
    }
    const beside = (size: Size, screen: Size): Point => {
      const { x = 0, y = 0, width = 0 } = app.regions.get(popup.key)?.rect ?? {};
      // Over the parent's border, so that there is only one between them.
      return { x: x + width + size.width <= screen.width ? x + width - 1 : x - size.width + 1, y: y + index };
    };
    open(app, { items: submenu }, { at: beside, parent: popup });
  };
  const props = { title: options.title, items: options.items, choose, onMove: () => app.popups.closeChildren(popup) };
  const popup: Popup = app.popups.open({
    ...placing,
    width: widthOf(options),
    content: (close) => <Menu {...props} back={placing.parent && close} />,
  });
  return popup;
}

export function openMenu(app: App, options: MenuOptions): Popup {
  return open(app, options, { at: options.at });
}
