import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { runAction } from '../../actions/action.ts';
import { Hit } from '../../ink/hit.tsx';
import { useApp, useTheme } from '../../ui/context.ts';
import { Label } from '../label.tsx';

/** A line of a table of keys. Without `keys` it is a heading. */
export interface KeyLine {
  title: string;
  keys?: string;
  /** What a click on it runs. */
  actionId?: string;
}

export const keysWidthOf = (lines: (KeyLine | undefined)[]): number =>
  Math.max(0, ...lines.map((line) => stringWidth(line?.keys ?? '')));

interface KeyCellProps {
  line: KeyLine | undefined;
  width: number;
  keysWidth: number;
  /** Called before the action that a click runs. */
  leave(): void;
}

/** One line of one column. */
export function KeyCell({ line, width, keysWidth, leave }: KeyCellProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  if (line?.keys === undefined) {
    return (
      <Box width={width} flexShrink={0}>
        <Label bold>{line?.title ?? ''}</Label>
      </Box>
    );
  }
  const { title, keys, actionId } = line;
  const run = (): unknown => {
    const action = app.keyboard.keymap.action(actionId ?? '');
    leave();
    return action && runAction(app, action);
  };
  return (
    <Hit width={width} flexShrink={0} paddingRight={1} onClick={actionId ? run : undefined}>
      {(hovered) => (
        <Text wrap="truncate-end">
          <Label color={theme.accent}>{keys + ' '.repeat(Math.max(0, keysWidth - stringWidth(keys)) + 2)}</Label>
          <Label underline={hovered && actionId !== undefined}>{title}</Label>
        </Text>
      )}
    </Hit>
  );
}
