import { Box } from 'ink';
import type { ReactNode } from 'react';
import { useTheme } from '../ui/context.ts';
import type { InkColor } from '../ui/theme.ts';

/** The frame of all that floats. */
export function Popover({ color, children }: { color?: InkColor; children: ReactNode }): ReactNode {
  const theme = useTheme();
  return (
    <Box
      flexDirection="column"
      paddingX={1}
      borderStyle={theme.ascii ? 'classic' : 'round'}
      borderColor={color ?? theme.accent}
    >
      {children}
    </Box>
  );
}
