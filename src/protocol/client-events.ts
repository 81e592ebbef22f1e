import type { Axis, Rect } from './geometry.ts';
import type { Settings } from './settings.ts';

/** How a person left the interface. The server only keeps these for the next client. */
export interface ClientPreferences {
  sidebarHidden?: boolean;
  sidebarWidth?: number;
}

export interface TabView {
  id: string;
  title: string;
  color: string | null;
  pinned: boolean;
  unread: boolean;
  /** Set once the program of a tab that remains has ended. */
  exitCode: number | null;
}

/** Rectangles are relative to the pane area, and may reach past it. */
export interface PaneView {
  id: string;
  /** With the tab row. */
  frame: Rect;
  /** The terminal's cells. It equals `frame` when the pane has no tab row. */
  content: Rect;
  tabs: TabView[];
  selectedTabId: string;
}

export interface DividerView {
  splitId: string;
  axis: Axis;
  /** A column between panes that are side by side. Between stacked panes, the tab rows of the lower ones. */
  rect: Rect;
}

export interface WorkspaceView {
  id: string;
  number: number;
  title: string;
  description: string | null;
  color: string | null;
  pinned: boolean;
  unread: boolean;
  /** With `~` for the home folder. */
  directory: string;
  tabCount: number;
}

export interface WindowView {
  id: string;
  name: string;
}

/** The panes of the selected workspace. */
export interface LayoutView {
  /** In reading order. While one is zoomed, the others keep the places that they return to. */
  panes: PaneView[];
  dividers: DividerView[];
  focusedPaneId: string;
  /** The focused pane fills the area, and is the only one shown. */
  zoomed: boolean;
}

/** All that a client draws, other than terminals' cells. */
export interface ClientState {
  window: WindowView;
  windows: WindowView[];
  workspaces: WorkspaceView[];
  selectedWorkspaceId: string;
  layout: LayoutView;
  settings: Settings;
  settingsWarnings: string[];
}

/** The part of a terminal's state, other than its rows, that a client needs. */
export interface ScreenStatus {
  cols: number;
  rows: number;
  cursorX: number;
  cursorY: number;
  cursorVisible: boolean;
  /** As in DECSCUSR; 0 is the host's default. */
  cursorShape: number;
  alternate: boolean;
  /** The mouse mode that the program asked for: 9, 1000, 1002 or 1003, else 0. */
  mouse: number;
  /** The kitty keyboard flags that the program asked for. */
  keyFlags: number;
}

export interface ScreenUpdate {
  id: string;
  status: ScreenStatus;
  /** Changed rows, as index and packed line. A client is sent every row first, and after a resize. */
  rows: [number, string][];
}

export type ClientEvent =
  | { event: 'client.state'; state: ClientState }
  | { event: 'client.frame'; screens: ScreenUpdate[]; ack?: true }
  | { event: 'client.redraw' }
  | { event: 'client.flash'; paneId: string }
  | { event: 'client.bell' }
  | { event: 'client.clipboard'; base64: string }
  | { event: 'client.exit'; reason: 'detached' | 'exited' | 'server exited' };
