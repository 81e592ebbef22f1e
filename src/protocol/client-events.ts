import type { Axis, Rect, Size } from '../base/geometry.ts';
import type { ScreenStatus } from '../vt/screen-status.ts';
import type { AgentView, QuestionView, WaitingAgentView } from './agents.ts';
import type { ClientRequest } from './client-requests.ts';
import type { ExitCode } from './exit-code.ts';
import type { Settings } from './settings.ts';

/** As on a phone: there is room for one pane only. */
export const isNarrow = ({ width }: Size): boolean => width < 60;

/** How a person left the interface. The server only keeps these for the next client. */
export interface ClientPreferences {
  sidebarHidden?: boolean;
  sidebarWidth?: number;
}

export interface ProgressView {
  /** From 0 to 1. Null when the program cannot tell how far it is. */
  value: number | null;
  label: string | null;
  state: 'normal' | 'error' | 'paused';
}

export type SurfaceType = 'terminal' | 'markdown' | 'review';

export interface TabView {
  id: string;
  type: SurfaceType;
  /** Grows when the content of a tab that is no terminal changes. */
  revision: number;
  title: string;
  color: string | null;
  pinned: boolean;
  unread: boolean;
  /** What its program reports, with OSC 9;4. */
  progress: ProgressView | null;
  /** Set once the program of a tab that remains has ended. */
  exitCode: ExitCode | null;
  agent: AgentView | null;
}

export interface DocumentView {
  /** As it could last be read. */
  text: string;
  /** With `~` for the home folder. Null if it is no file. */
  path: string | null;
  /** Why the file cannot be read now. */
  problem: string | null;
}

/** Rectangles are relative to the pane area, and may reach past it. */
export interface PaneView {
  id: string;
  /** With the tab row. */
  frame: Rect;
  /** The terminal's cells. It equals `frame` when the pane has no tab row. */
  content: Rect;
  /** Its place among the others, which a zoom does not change. */
  tile: Rect;
  tabs: TabView[];
  selectedTabId: string;
  /** Whether it is large enough to be split in half. */
  hasRoom: Record<Axis, boolean>;
  /** What is typed in it also goes to the other panes that have this. */
  synchronized?: boolean;
}

export interface DividerView {
  splitId: string;
  axis: Axis;
  /** A column between panes that are side by side. Between stacked panes, the tab rows of the lower ones. */
  rect: Rect;
}

export interface StatusView {
  key: string;
  value: string;
  /** Whatever the script gave: a glyph, an emoji or a name. */
  icon: string | null;
  /** `#RRGGBB`. */
  color: string | null;
  url: string | null;
  format: 'plain' | 'markdown';
}

export interface MetaBlockView {
  key: string;
  /** The first few lines of its markdown that are not blank. */
  lines: string[];
}

export type LogLevel = 'info' | 'progress' | 'success' | 'warning' | 'error';

export interface LogView {
  message: string;
  level: LogLevel;
  source: string | null;
}

/** Somewhere that a workspace's terminals are. */
export interface LocationView {
  /** With `~` for the home folder. */
  directory: string;
  /** Null outside a repository. On a detached HEAD, the commit's short id. */
  branch: string | null;
  dirty: boolean;
  /** An agent's commits are there to review. */
  hasCommits?: boolean;
  /** A terminal that is there. */
  surfaceId: string;
}

export interface PullRequestView {
  number: number;
  label: string;
  url: string;
  state: 'open' | 'merged' | 'closed';
  checks: 'pass' | 'fail' | 'pending' | null;
}

/** How a linked worktree stands against the branch that it will land on. Uncommitted work counts. */
export interface TaskView {
  branch: string;
  base: string;
  prompt?: string;
  additions: number;
  deletions: number;
  /** In commits. */
  ahead: number;
  behind: number;
  /** How many files have changes that are in no commit. */
  uncommitted?: number;
  /** The base has its work, however that got there. */
  merged: boolean;
  check?: 'running' | 'passed' | 'failed';
  /** The branches that it does not merge with: its base first, then other tasks. */
  conflictsWith: string[];
  /** What is going on, such as "Setting up". */
  step?: string;
  /** What has failed, such as "Set-up failed". */
  problem?: string;
}

/** A sidebar row. Its texts are single lines with no control characters, and they and its lists are cut to fit a row. */
export interface WorkspaceView {
  id: string;
  number: number;
  title: string;
  description: string | null;
  color: string | null;
  pinned: boolean;
  unread: boolean;
  tabCount: number;
  /** The row that it is nested under, which comes before it in the list. */
  parentId: string | null;
  /** How many rows it is nested under. */
  depth: number;
  /** The rows nested under it are to be hidden. They are in the list all the same. */
  folded: boolean;
  /** The linked git worktree that it was opened for. It is for calls, and has not been made safe to show. */
  worktreePath?: string;
  task?: TaskView;
  /** Of notifications. `unread` is also true for a mark made by hand. */
  unreadCount: number;
  /** An agent has finished here, and nobody has looked since. */
  unseenFinish?: boolean;
  /** The text of the latest notification, read or not. */
  notification: string | null;
  /** The latest line. */
  log: LogView | null;
  /** When the status line (the notification, else the log line) last changed, in Unix seconds. */
  statusChangedAt: number | null;
  statuses: StatusView[];
  blocks: MetaBlockView[];
  /** How many statuses and blocks were left out. */
  moreEntries: number;
  /** What a script set, else what a program reports. */
  progress: ProgressView | null;
  /** Without repeats, the focused terminal's first. */
  locations: LocationView[];
  pullRequests: PullRequestView[];
  ports: number[];
  /** The most urgent among its tabs and its unfinished helpers. */
  agent: AgentView | null;
  /** Those that share its terminals. `client.helpers` lists them. */
  helpers: { running: number; finished: number };
}

/** The parts of the inbox, in its order. */
export const INBOX_GROUPS = ['blocked', 'failed', 'finished', 'other'] as const;

export type InboxGroup = (typeof INBOX_GROUPS)[number];

/** One agent in the inbox. */
export interface InboxEntry {
  surfaceId: string;
  workspaceId: string;
  group: InboxGroup;
  /** Of its workspace. */
  title: string;
  sessionName: string;
  branch: string | null;
  task?: TaskView;
  agent: AgentView;
  question?: QuestionView;
  /** The start of its last reply or its error, of many lines. */
  reply?: string;
}

/** Its texts are single lines with no control characters. */
export interface NotificationView {
  id: string;
  windowId: string;
  workspaceId: string;
  /** Null once its tab has closed. */
  surfaceId: string | null;
  workspaceTitle: string;
  title: string;
  subtitle: string;
  body: string;
  /** What a click opens, in place of its tab. */
  opens?: 'storage';
  isRead: boolean;
  /** Unix seconds. */
  createdAt: number;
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
  /** It is zoomed because the client is narrow, and cannot be otherwise. */
  narrow?: boolean;
}

/** A terminal over the panes. Rectangles are relative to the pane area, and equal if it has no border. */
export interface PopupView {
  id: string;
  title: string;
  frame: Rect;
  content: Rect;
  /** Set once its program has ended. */
  exitCode: number | null;
}

export interface StorageProgress {
  /** Of the item that is being measured or removed. */
  label: string;
  done: number;
  total: number;
}

export interface StorageView {
  /** That of the home folder. */
  volume: { available_bytes: number; total_bytes: number } | null;
  /** Of the scan or clean that is under way. */
  progress: StorageProgress | null;
}

/** A run of text in one of tmux's styles. A colour is `#rrggbb`, or a number of the terminal's 256. */
export interface StyledText {
  text: string;
  fg?: string | number;
  bg?: string | number;
  bold?: boolean;
  dim?: boolean;
  italics?: boolean;
  underscore?: boolean;
  reverse?: boolean;
}

/** The parts of tmux's status line that the person has set. */
export interface StatusLineView {
  left?: StyledText[];
  right?: StyledText[];
  /** By workspace id. */
  labels: Record<string, StyledText[]>;
}

/** The options of tmux that a client follows, and that no setting stands for. */
export interface TmuxOptionsView {
  prefix2: string;
  keyTable: string;
  repeatMs: number;
  /** `status off`. */
  hidesStatus: boolean;
}

/** All that a client draws, other than terminals' cells. */
export interface ClientState {
  window: WindowView;
  windows: WindowView[];
  workspaces: WorkspaceView[];
  selectedWorkspaceId: string;
  layout: LayoutView;
  popup?: PopupView;
  /** Of all windows. Whenever one of these changes, so has the answer to `client.notifications`. */
  notifications: { count: number; unreadCount: number; latestId: string | null };
  /** Of all windows, with those left running. `revision` grows whenever a listener comes, goes or loses its terminal. */
  ports: { count: number; revision: number };
  /** Of all windows. Those that need input come first, and then the one that has waited longest. */
  waitingAgents: WaitingAgentView[];
  /** While this client has it open. */
  inbox?: InboxEntry[];
  /** The terminal whose screen is sent in place of the panes'. */
  previewId?: string;
  storage: StorageView;
  /** The session of tmux's group that the client is attached to. */
  viewId?: string;
  statusLine?: StatusLineView;
  tmux?: TmuxOptionsView;
  settings: Settings;
  settingsWarnings: string[];
  /** Action id → the line of its binding in the settings file. */
  bindingLines: Record<string, number>;
}

export function withRows(state: ClientState, rows: WorkspaceView[]): ClientState {
  const changed = new Map(rows.map((row) => [row.id, row]));
  return { ...state, workspaces: state.workspaces.map((row) => changed.get(row.id) ?? row) };
}

export interface ScreenUpdate {
  id: string;
  status: ScreenStatus;
  /** Changed rows, as index and packed line. A client is sent every row first, and after a resize. */
  rows: [number, string][];
}

/** A pane as it is at one moment, for a picker to show. */
export interface PanePreview {
  frame: Rect;
  title: string;
  focused: boolean;
  /** Packed lines, without the blank ones at the bottom. */
  rows: string[];
  /** In place of rows, the start of a markdown pane's text. */
  markdown?: string;
}

export type ClientEvent =
  | { event: 'client.state'; state: ClientState }
  /** In place of a whole state, when only these sidebar rows have changed. */
  | { event: 'client.rows'; rows: WorkspaceView[] }
  | { event: 'client.frame'; screens: ScreenUpdate[]; ack?: true }
  | { event: 'client.redraw' }
  | { event: 'client.flash'; paneId: string; workspaceId: string }
  | { event: 'client.bell' }
  /** `client.answer` must follow. */
  | { event: 'client.request'; id: string; request: ClientRequest }
  /** Goes to every client. `inView`: it is about the surface that has this client's focus. */
  | { event: 'client.notification'; notification: NotificationView; inView: boolean }
  | { event: 'client.clipboard'; base64: string }
  /** The server is being replaced. Input after this many is ignored, and is for the next one. */
  | { event: 'client.handover'; inputsReceived: number }
  | { event: 'client.exit'; reason: 'detached' | 'exited' | 'server exited' };
