import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Hit } from '../ink/hit.tsx';
import { useApp, useTheme } from '../ui/context.ts';
import { Label } from './label.tsx';
import { HelpHint, type WorkspaceListProps } from './sidebar.tsx';

/** Stands in for the sidebar, on one line. */
export function WorkspaceBar({ windowName, workspaces, selectedId, prefix }: WorkspaceListProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  return (
    <Box height={1} overflow="hidden" backgroundColor={theme.panel}>
      <Box paddingX={1}>
        <Label bold>{windowName}</Label>
      </Box>
      {workspaces.map(({ id, number, title }) => (
        <Hit
          key={id}
          paddingX={1}
          backgroundColor={id === selectedId ? theme.raised : undefined}
          onClick={() => app.call('workspace.select', { workspace_id: id })}
        >
          <Label
            bold={id === selectedId}
            color={id === selectedId ? theme.accent : theme.muted}
          >{`${number} ${title}`}</Label>
        </Hit>
      ))}
      <Box flexGrow={1} />
      <HelpHint prefix={prefix} />
    </Box>
  );
}
