import { Box, Text } from 'ink';
import { type ReactNode, useContext } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { RoomContext, useTheme } from '../app.ts';
import type { InkColor } from '../theme.ts';
import { type KeyHint, KeyHints } from './key-hints.tsx';
import { Label } from './label.tsx';

const hasRoomForBorder = ({ width, height }: Size): boolean => width >= 12 && height >= 5;

/** The room inside a `flush` popover. One that is not has two columns fewer. */
export function usePopoverRoom(): Size {
  const room = useContext(RoomContext);
  return hasRoomForBorder(room) ? { width: room.width - 2, height: room.height - 2 } : room;
}

/** A line that fills the rest of its row. */
export function Rule({ color }: { color?: InkColor }): ReactNode {
  const theme = useTheme();
  return (
    <Box
      flexGrow={1}
      borderStyle={theme.ascii ? 'classic' : 'single'}
      borderColor={color ?? theme.faint}
      borderBottom={false}
      borderLeft={false}
      borderRight={false}
    />
  );
}

function Edge({ ends, color, children }: { ends: string[]; color: InkColor; children: ReactNode }): ReactNode {
  const [left, right] = ends.map((end, side) => (
    <Box key={side ? 'right' : 'left'} flexShrink={0}>
      <Text color={color}>{end}</Text>
    </Box>
  ));
  return (
    <Box height={1} flexShrink={0}>
      {left}
      {children}
      {right}
    </Box>
  );
}

export interface PopoverProps {
  title?: string;
  /** At the other end of the top border: a count, or what is going on. */
  status?: string;
  /** In the bottom border. End with the way out. */
  hints?: readonly KeyHint[];
  /** Of the border. */
  color?: InkColor;
  /** No padding at the sides, for a `List`, whose rows have their own. */
  flush?: boolean;
  children: ReactNode;
}

/** The frame of all that floats. On a screen too small for a border, the content has all the room. */
export function Popover({ title, status, hints = [], color, flush, children }: PopoverProps): ReactNode {
  const theme = useTheme();
  const room = useContext(RoomContext);
  if (!hasRoomForBorder(room)) {
    return (
      <Box flexDirection="column" overflow="hidden" backgroundColor={theme.raised}>
        {children}
      </Box>
    );
  }
  const { rule, topLeft, topRight, bottomLeft, bottomRight } = theme.glyphs;
  const line = color ?? theme.fade(theme.muted, 0.3);
  return (
    <Box flexDirection="column" width={room.width}>
      <Edge ends={[topLeft + rule, rule + topRight]} color={line}>
        {title ? (
          <Box paddingX={1}>
            <Label bold color={color}>
              {title}
            </Label>
          </Box>
        ) : null}
        <Rule color={line} />
        {status && room.width >= 30 ? (
          <Box paddingX={1}>
            <Label color={theme.muted}>{status}</Label>
          </Box>
        ) : null}
      </Edge>
      <Box
        flexDirection="column"
        paddingX={flush ? 0 : 1}
        borderStyle={theme.ascii ? 'classic' : 'single'}
        borderColor={line}
        borderTop={false}
        borderBottom={false}
      >
        {children}
      </Box>
      <Edge ends={[bottomLeft + rule, rule + bottomRight]} color={line}>
        <Rule color={line} />
        <KeyHints hints={hints} width={room.width - 4} />
      </Edge>
    </Box>
  );
}
