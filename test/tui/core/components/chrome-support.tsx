import { stripVTControlCharacters } from 'node:util';
import chalk from 'chalk';
import { render } from 'ink-testing-library';
import type { ReactNode } from 'react';
import type { PaneView, TabView, WorkspaceView } from '../../../../src/protocol/client-events.ts';
import { AppContext, ThemeContext } from '../../../../src/tui/core/app.ts';
import { themeFor } from '../../../../src/tui/core/theme.ts';
import { ports } from '../../../../src/tui/features/ports/index.tsx';

chalk.level = 3;

export const TINTED = themeFor({ appearance: 'dark', colors: 'true', ascii: false, host: {} });
export const PLAIN = themeFor({ appearance: 'dark', colors: 0, ascii: false, host: {} });
export const ASCII = themeFor({ appearance: 'dark', colors: 16, ascii: true, host: {} });

/** What Ink draws, with its colours. */
export function frameOf(content: ReactNode, theme = PLAIN): string {
  const { lastFrame, unmount } = render(
    <AppContext value={{ features: [ports] }}>
      <ThemeContext value={theme}>{content}</ThemeContext>
    </AppContext>,
  );
  const frame = lastFrame() ?? '';
  unmount();
  return frame;
}

export const linesOf = (content: ReactNode, theme = PLAIN): string[] =>
  stripVTControlCharacters(frameOf(content, theme))
    .split('\n')
    .map((line) => line.trimEnd());

export const tab = (title: string, changes: Partial<TabView> = {}) =>
  ({
    id: title,
    type: 'terminal',
    agent: null,
    title,
    color: null,
    pinned: false,
    unread: false,
    progress: null,
    exitCode: null,
    ...changes,
  }) as TabView;

export const pane = (tabs: TabView[], selected = 0) =>
  ({ id: 'pane', tabs, selectedTabId: tabs[selected]?.id }) as PaneView;

export const workspace = (title: string, changes: Partial<WorkspaceView> = {}) =>
  ({
    id: title,
    number: 0,
    title,
    description: null,
    color: null,
    pinned: false,
    unread: false,

    tabCount: 1,
    parentId: null,
    depth: 0,
    folded: false,
    unreadCount: 0,
    notification: null,
    log: null,
    statusChangedAt: null,
    statuses: [],
    blocks: [],
    moreEntries: 0,
    progress: null,
    locations: [],
    pullRequests: [],
    ports: [],
    agent: null,
    helpers: { running: 0, finished: 0 },
    ...changes,
  }) as WorkspaceView;
