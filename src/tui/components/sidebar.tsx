import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '../../protocol/client-events.ts';
import { clamp } from '../../protocol/geometry.ts';
import { newWorkspace } from '../actions/workspaces.ts';
import { Hit } from '../ink/hit.tsx';
import { useApp, useTheme } from '../ui/context.ts';
import { showKeyHelp } from './key-help.tsx';
import { Label } from './label.tsx';

const ROW_HEIGHT = 3;
const HEADER_AND_FOOTER = 3;

export interface WorkspaceListProps {
  windowName: string;
  workspaces: WorkspaceView[];
  selectedId: string;
  prefix: string;
}

function SidebarRow({ workspace, selected }: { workspace: WorkspaceView; selected: boolean }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const edge = <Text color={theme.accent}>{selected ? theme.glyphs.accentBar : ' '}</Text>;
  return (
    <Hit
      flexDirection="column"
      flexShrink={0}
      marginBottom={1}
      backgroundColor={selected ? theme.raised : undefined}
      onClick={() => app.call('workspace.select', { workspace_id: workspace.id })}
    >
      <Text wrap="truncate-end">
        {edge}
        <Text color={theme.muted}>{workspace.number} </Text>
        <Label bold={selected} color={workspace.color ?? undefined}>
          {workspace.title}
        </Label>
      </Text>
      <Text wrap="truncate-end">
        {edge}
        <Label color={theme.muted}>{`  ${workspace.description ?? workspace.directory}`}</Label>
      </Text>
    </Hit>
  );
}

export function HelpHint({ prefix }: { prefix: string }): ReactNode {
  const app = useApp();
  return (
    <Hit flexShrink={0} paddingX={1} onClick={() => showKeyHelp(app)}>
      <Text color={useTheme().muted}>{prefix} ? keys</Text>
    </Hit>
  );
}

export function Sidebar({
  windowName,
  workspaces,
  selectedId,
  prefix,
  height,
}: WorkspaceListProps & { height: number }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const fitting = Math.max(1, Math.floor((height - HEADER_AND_FOOTER) / ROW_HEIGHT));
  const selectedIndex = workspaces.findIndex(({ id }) => id === selectedId);
  const first = clamp(selectedIndex - Math.floor(fitting / 2), 0, workspaces.length - fitting);
  return (
    <Box flexDirection="column" height={height} overflow="hidden" backgroundColor={theme.panel}>
      <Box paddingX={1} marginBottom={1} flexShrink={0} justifyContent="space-between">
        <Label bold>{windowName}</Label>
        <Hit onClick={() => newWorkspace(app)}>
          <Text color={theme.muted}>{theme.glyphs.add}</Text>
        </Hit>
      </Box>
      {workspaces.slice(first, first + fitting).map((workspace) => (
        <SidebarRow key={workspace.id} workspace={workspace} selected={workspace.id === selectedId} />
      ))}
      <Box flexGrow={1} />
      <HelpHint prefix={prefix} />
    </Box>
  );
}
