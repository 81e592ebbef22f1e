import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { actions } from '../actions/index.ts';
import type { App } from '../ui/app.ts';
import { useTheme } from '../ui/context.ts';
import { Popover } from './popover.tsx';

function KeyHelp({ prefix }: { prefix: string }): ReactNode {
  const theme = useTheme();
  return (
    <Popover>
      <Text bold>Press {prefix}, then:</Text>
      <Box flexWrap="wrap">
        {actions.map(({ id, keys, title }) => (
          <Box key={id} width="33%">
            <Text wrap="truncate-end">
              <Text color={theme.accent}>{keys.join(' ').padEnd(8)}</Text>
              {title}
            </Text>
          </Box>
        ))}
      </Box>
      <Text color={theme.muted}>Esc closes this</Text>
    </Popover>
  );
}

export function showKeyHelp(app: App): void {
  app.popups.open({ width: 96, content: () => <KeyHelp prefix={app.keyboard.prefix} /> });
}
