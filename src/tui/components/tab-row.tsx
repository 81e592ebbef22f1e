import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import type { TabView } from '../../protocol/client-events.ts';
import { splitPane, toggleZoom } from '../actions/panes.ts';
import { closeTab, newTab } from '../actions/tabs.ts';
import { Hit } from '../ink/hit.tsx';
import { useApp, useTheme } from '../ui/context.ts';
import { Label } from './label.tsx';

interface TabRowProps {
  paneId: string;
  tabs: TabView[];
  selectedTabId: string;
  focused: boolean;
  zoomed: boolean;
  flashing: boolean;
}

function Control({ glyph, onClick }: { glyph: string; onClick(): unknown }): ReactNode {
  const theme = useTheme();
  return (
    <Hit flexShrink={0} paddingRight={1} onClick={onClick}>
      {(hovered) => <Text color={hovered ? theme.accent : theme.muted}>{glyph}</Text>}
    </Hit>
  );
}

export function TabRow({ paneId, tabs, selectedTabId, focused, zoomed, flashing }: TabRowProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const { glyphs } = theme;
  const selectedTab = tabs.find(({ id }) => id === selectedTabId) as TabView;
  return (
    <Hit
      height={1}
      overflow="hidden"
      backgroundColor={flashing ? theme.accent : theme.panel}
      onClick={() => app.call('pane.focus', { pane_id: paneId })}
    >
      {tabs.map((tab) => {
        const selected = tab === selectedTab;
        const color = tab.color ?? (selected && focused ? theme.accent : selected ? undefined : theme.muted);
        return (
          <Hit
            key={tab.id}
            paddingX={1}
            backgroundColor={selected && tabs.length > 1 ? theme.raised : undefined}
            onClick={() => app.call('surface.focus', { surface_id: tab.id })}
          >
            <Label color={color} bold={selected && focused}>
              {`${glyphs.terminal} ${tab.title}${tab.exitCode === null ? '' : ` (exit ${tab.exitCode})`}`}
            </Label>
          </Hit>
        );
      })}
      <Box flexGrow={1} />
      <Control glyph={glyphs.add} onClick={() => newTab(app, paneId)} />
      <Control glyph={glyphs.splitRight} onClick={() => splitPane(app, paneId, 'right')} />
      <Control glyph={glyphs.splitDown} onClick={() => splitPane(app, paneId, 'down')} />
      <Control glyph={zoomed ? glyphs.unzoom : glyphs.zoom} onClick={() => toggleZoom(app, paneId)} />
      <Control glyph={glyphs.close} onClick={() => closeTab(app, selectedTab)} />
    </Hit>
  );
}
