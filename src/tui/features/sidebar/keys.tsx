import { Box } from 'ink';
import { type ReactNode, useRef } from 'react';
import { contains, type Rect } from '../../../base/geometry.ts';
import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { runAimed } from '../../core/actions/aimed.ts';
import { openWorkspaceMenu, rowActions } from '../../core/actions/workspace-menu.ts';
import { type App, runAction, runActionById, useApp, useTheme } from '../../core/app.ts';
import { type KeyHint, KeyHints } from '../../core/components/key-hints.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import type { SidebarState } from './state.ts';

const PAGE_ROWS = 5;
const FAR = Number.MAX_SAFE_INTEGER;
const STEPS = new Map(
  Object.entries({
    Up: -1,
    k: -1,
    Down: 1,
    j: 1,
    PPage: -PAGE_ROWS,
    NPage: PAGE_ROWS,
    Home: -FAR,
    g: -FAR,
    End: FAR,
    G: FAR,
  }),
);
const ROW_KEYS = new Map<string, keyof typeof rowActions>([
  ['Space', 'fold'],
  ['r', 'rename'],
  [',', 'rename'],
  ['p', 'pin'],
  ['o', 'link'],
  ['K', 'up'],
  ['S-Up', 'up'],
  ['J', 'down'],
  ['S-Down', 'down'],
  ['L', 'nest'],
  ['S-Right', 'nest'],
  ['H', 'unnest'],
  ['S-Left', 'unnest'],
  ['.', 'move'],
  ['x', 'close'],
  ['&', 'close'],
]);
const ACTION_KEYS = new Map(Object.entries({ '<': 'sidebar.narrow', '>': 'sidebar.widen', '?': 'help.keys' }));
const HINTS: KeyHint[][] = [
  [
    ['Enter', 'open'],
    ['m', 'menu'],
  ],
  [
    ['J K', 'move'],
    ['Escape', 'leave'],
  ],
];
const MIN_WIDTH_FOR_ONE_LINE = 40;

export const hintLines = (width: number): KeyHint[][] => (width < MIN_WIDTH_FOR_ONE_LINE ? HINTS : [HINTS.flat()]);

/** A key after the prefix leaves the sidebar, and then does what it always does. */
function pressAfterPrefix(app: App, sidebar: SidebarState, name: string): void {
  const action = app.keyboard.keymap.actionFor([app.keyboard.prefix, name]);
  sidebar.leave();
  if (action && action.id !== 'sidebar.toggle' && action.id !== 'sidebar.focus')
    app.attempt(() => runAction(app, action));
}

function press(app: App, sidebar: SidebarState, name: string): unknown {
  const row = sidebar.cursorRow;
  const [step, rowAction, actionId] = [STEPS.get(name), ROW_KEYS.get(name), ACTION_KEYS.get(name)];
  const numbered = app.state.workspaces.find(({ number }) => String(number) === name);
  const isParent = !rowActions.fold.unavailable(app, row);
  if (step) return sidebar.moveCursor(step);
  if (rowAction) return runAimed<WorkspaceView>(app, rowActions[rowAction], row);
  if (actionId) return runActionById(app, actionId);
  if (name === 'Enter' || numbered) return sidebar.choose((numbered ?? row).id);
  if (name === 'm') return openWorkspaceMenu(app, row);
  if (name === 'Right' || name === 'l') return isParent && row.folded && rowActions.fold.run(app, row);
  if (name === 'Left' || name === 'h') {
    return isParent && !row.folded ? rowActions.fold.run(app, row) : sidebar.putCursor(row.parentId ?? row.id);
  }
  return ['Escape', 'C-c', 'q'].includes(name) && sidebar.leave();
}

/** Takes the footer's place, and the keys, while they are in the sidebar. */
function SidebarKeys({ sidebar, width }: { sidebar: SidebarState; width: number }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const isArmed = useRef(false);
  useKeys(({ name }) => {
    if (isArmed.current) pressAfterPrefix(app, sidebar, name);
    else if (name === app.keyboard.prefix) isArmed.current = true;
    else app.attempt(() => press(app, sidebar, name));
    return true;
  });
  return hintLines(width).map((hints) => (
    <Box key={hints[0]?.[0]} height={1} overflow="hidden" backgroundColor={theme.raised}>
      <KeyHints hints={hints} width={width} />
    </Box>
  ));
}

export function enterSidebar(app: App, sidebar: SidebarState): void {
  const width = (): number => Math.max(1, (sidebar.rect?.width ?? 1) - 1);
  sidebar.putCursor(app.workspace.id);
  sidebar.keys ??= app.popups.open({
    width,
    at: ({ height }) => ({ x: 0, y: (sidebar.rect?.height ?? 0) - height }),
    content: () => <SidebarKeys sidebar={sidebar} width={width()} />,
    covers: (point) => contains(sidebar.rect as Rect, point),
    onClose: () => {
      sidebar.keys = undefined;
    },
  });
}
