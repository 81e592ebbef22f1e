import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { Hit } from '../ink/hit.tsx';
import { useApp, useTheme } from '../ui/context.ts';
import type { Notice } from '../ui/notices.ts';
import { Label } from './label.tsx';
import { Popover } from './popover.tsx';

const MAX_LINES = 5;
const MAX_LINE_LENGTH = 240;

/** A message that takes no keys. It goes by itself, or at a click. */
export function NoticeBox({ text, tone }: Notice): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const isError = tone === 'error';
  const lines = [...new Set(text.split('\n'))];
  return (
    <Hit flexDirection="column" onClick={() => app.notices.dismiss()}>
      <Popover color={isError ? theme.danger : undefined}>
        {lines.slice(0, MAX_LINES).map((line) => (
          <Box key={line}>
            <Box width={2} flexShrink={0}>
              <Text bold color={isError ? theme.danger : theme.accent}>
                {isError ? '!' : theme.glyphs.dot}
              </Text>
            </Box>
            <Label wrap="wrap">{line.slice(0, MAX_LINE_LENGTH)}</Label>
          </Box>
        ))}
        {lines.length > MAX_LINES && <Text color={theme.muted}>{`  and ${lines.length - MAX_LINES} more`}</Text>}
      </Popover>
    </Hit>
  );
}
