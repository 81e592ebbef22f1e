import { Text } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import type { Point, Size } from '../../../base/geometry.ts';
import { type App, useTheme } from '../app.ts';
import { Hit } from '../ink/hit.tsx';
import { useKeys } from '../ink/keys.ts';
import type { Popup } from '../popups/popups.ts';

/** As in tmux, letters follow the digits. */
const PANE_KEYS = '0123456789abcdefghijklmnopqrstuvwxyz';
const BADGE_WIDTH = 9;
const BIG_DIGITS = [
  '█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█',
  '█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█',
  '▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀',
];

interface BadgeProps {
  index: number;
  focused: boolean;
  /** Of the pane's terminal. */
  size: Size;
  /** With an index that no pane has, it only closes. */
  choose(index: number): void;
}

function Badge({ index, focused, size, choose }: BadgeProps): ReactNode {
  const theme = useTheme();
  useKeys(({ name }) => {
    choose(name.length === 1 ? PANE_KEYS.indexOf(name) : -1);
    return true;
  });
  const isRoomy = size.height >= 7;
  const isBig = isRoomy && index < 10 && theme.blends && !theme.ascii;
  const color = focused ? theme.onAccent : undefined;
  return (
    <Hit
      flexDirection="column"
      alignItems="center"
      paddingTop={1}
      paddingBottom={isBig ? 0 : 1}
      backgroundColor={focused ? theme.accent : theme.selection}
      onClick={() => choose(index)}
    >
      <Text bold={!isBig} color={color}>
        {isBig ? BIG_DIGITS.map((row) => row.slice(index * 4, index * 4 + 3)).join('\n') : (PANE_KEYS[index] ?? ' ')}
      </Text>
      {isRoomy && <Text color={color} wrap="truncate-end">{`${size.width}x${size.height}`}</Text>}
    </Hit>
  );
}

/** A number over each pane. Its key, or a click on it, goes there; any other key takes them away. */
export function showPaneNumbers(app: App): void {
  const { panes, focusedPaneId } = app.state.layout;
  const choose = (index: number): void => {
    app.popups.family[0]?.close();
    const pane = panes[index];
    if (pane) app.attempt(() => app.call('pane.focus', { pane_id: pane.id }));
  };
  let parent: Popup | undefined;
  for (const pane of app.session.visiblePanes) {
    const contentNow = (): typeof pane.content =>
      (app.state.layout.panes.find(({ id }) => id === pane.id) ?? pane).content;
    const at = (size: Size): Point => {
      const { x, y, width, height } = app.session.onHost(contentNow());
      return { x: x + Math.floor((width - size.width) / 2), y: y + Math.floor((height - size.height) / 2) };
    };
    const content = (): ReactElement => (
      <Badge index={panes.indexOf(pane)} focused={pane.id === focusedPaneId} size={contentNow()} choose={choose} />
    );
    parent = app.popups.open({ width: BADGE_WIDTH, parent, at, content });
  }
}
