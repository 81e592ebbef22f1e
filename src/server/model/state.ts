import type { Size } from '../../base/geometry.ts';
import type { ProgressView } from '../../protocol/client-events.ts';
import type { ExitCode } from '../../protocol/exit-code.ts';
import type { ObjectKind } from '../../protocol/handles.ts';
import type { CommentView, ReviewMode } from '../../protocol/review.ts';
import type { TmuxBinding } from '../../protocol/settings.ts';
import type { GlobalOptions, OptionValues } from '../../protocol/tmux/options.ts';
import type { Variable } from '../../protocol/tmux/snapshot.ts';
import type { Helper, SurfaceAgent } from './agents.ts';
import type { Layout } from './layout.ts';
import type { Sidebar, SurfaceReports } from './reports.ts';

/* The model is plain data. The functions of this folder change it, and touch no process, socket or file. */

export interface Identity {
  /** An upper-case UUID. */
  id: string;
  /** Like `pane:4`. */
  ref: string;
}

/** How a terminal's program is started. */
export interface Launch {
  cwd?: string;
  env?: Record<string, string>;
  /** In place of the shell. */
  argv?: string[];
  /** In place of the shell, but run by it. */
  command?: string;
  remainOnExit?: boolean;
}

/** What every kind of tab has. */
export interface Tab extends Identity {
  customTitle: string | null;
  /** A terminal that is opened beside it starts here. */
  directory: string;
  color: string | null;
  pinned: boolean;
  /** Marked by hand. An unread notification marks a tab too. */
  unread: boolean;
  reports: SurfaceReports;
  agent: SurfaceAgent;
  tmux?: TmuxData;
}

export interface TerminalSurface extends Tab {
  type: 'terminal';
  /** The work tree that its last agent began in, and the commit there. That is null before the first commit. */
  agentStart?: { root: string; commit: string | null };
  launch: Launch;
  /** What the program in front set with OSC 0 or 2. */
  programTitle: string | null;
  /** The name of the program in front. */
  command: string;
  /** Null while its program runs. */
  exitCode: ExitCode | null;
}

export interface MarkdownSurface extends Tab {
  type: 'markdown';
  title: string;
  /** A file, which it follows, or a text that it keeps, such as a helper's report. */
  source: { path: string } | { text: string };
}

export interface ReviewComment extends CommentView {
  /** The lines that it was written on. Null in a file that has none to show. */
  quoted: string[] | null;
}

/** Its `directory` is the root of the work tree. */
export interface ReviewSurface extends Tab {
  type: 'review';
  title: string;
  /** The terminal that it was opened from, whose agent gets the comments. It may have closed. */
  sourceId: string;
  /** These two are what it last showed. */
  mode: ReviewMode;
  baseBranch: string;
  /** Those of the two that a person has chosen. Release 0.2.0 did not store this. */
  chosen?: { mode?: ReviewMode; baseBranch?: string };
  /** Not sent yet. */
  comments: ReviewComment[];
}

export type Surface = TerminalSurface | MarkdownSurface | ReviewSurface;

export interface Notification {
  id: string;
  workspaceId: string;
  /** Null once its tab has closed. */
  surfaceId: string | null;
  title: string;
  subtitle: string;
  body: string;
  /** What a click opens, in place of its tab. */
  opens?: 'storage';
  isRead: boolean;
  /** What it asked for has been given, so it no longer describes its workspace. */
  isAnswered?: boolean;
  /** It tells of the end of an agent's turn. */
  isFinish?: boolean;
  /** News of the server itself, which has nothing to do with its tab. */
  isAboutServer?: boolean;
  /** It gets its toast when someone attaches. */
  awaitsClient?: boolean;
  /** Unix seconds. */
  createdAt: number;
}

export interface TmuxGlobals {
  options: GlobalOptions;
  /** Changes to the server's own environment. */
  environment: Variable[];
  /** Names that were taken out of it. */
  unset: string[];
}

/** On a window, a workspace or a tab. */
export interface TmuxData {
  options?: OptionValues;
  environment?: Variable[];
  /** On a window: the name of its group of sessions, and the sessions in that besides the window itself. */
  group?: string;
  views?: NamedView[];
}

/** A selection in a window that tmux commands see as a session. Its ref is counted with those of windows. */
export interface NamedView extends Identity, View {
  name: string;
  /** Unix time, in milliseconds. */
  createdAt: number;
  tmux?: Pick<TmuxData, 'options'>;
}

export interface Pane extends Identity {
  /** Pinned ones first. */
  surfaces: Surface[];
  selectedId: string;
}

/** What the workspace of a linked worktree knows of it. */
export interface WorkspaceTask {
  /** Null if its HEAD was detached. */
  branch: string | null;
  mainCheckout: string;
  /** Absent once it is set up. `withheld`: it is a fork's pull request, which the person has not trusted. */
  setup?: 'running' | 'failed' | 'withheld';
  /** The saved layout that opens once it is set up. */
  layout?: string;
}

export interface Workspace extends Identity {
  number: number;
  customTitle: string | null;
  description: string | null;
  color: string | null;
  pinned: boolean;
  unread: boolean;
  sidebar: Sidebar;
  /** The workspace, in the same window, that it is nested under. */
  parentId: string | null;
  /** The sidebar hides the workspaces nested under it. */
  folded: boolean;
  /** The linked git worktree that it was opened for. */
  worktreePath?: string;
  /** Set with `worktreePath`, except by release 0.2.0. */
  task?: WorkspaceTask;
  /** Which block of ports its programs are told to use. */
  portBlock: number;
  layout: Layout;
  /** In the order of `layout`. */
  panes: Pane[];
  focusedPaneId: string;
  previousPaneId: string | null;
  /** The focused pane fills the workspace. */
  zoomed: boolean;
  /** The pane area that its panes are tiled in. Default: its window's. */
  area?: Size;
  /** The pane area of the narrow client that has last shown it, which its focused pane fills. */
  narrowArea?: Size;
  tmux?: TmuxData;
}

/** Which workspace of a window is shown. The window itself is the view that scripts and most clients share. */
export interface View {
  selectedId: string;
  previousId: string | null;
}

export type ViewOf = (window: Window) => View;

export const sharedView: ViewOf = (window) => window;

export interface Window extends Identity, View {
  name: string;
  /** The pane area of a new workspace. */
  cols: number;
  rows: number;
  /** Each is followed by those nested under it. Among siblings, pinned ones come first. */
  workspaces: Workspace[];
  /** Its workspaces are numbered from this. Default 0. */
  firstNumber?: number;
  /** Unix time, in milliseconds. */
  createdAt?: number;
  /** Where its first terminal started. */
  directory?: string;
  tmux?: TmuxData;
}

export interface State {
  windows: Window[];
  /** Window ids, the current one first. */
  recentWindowIds: string[];
  lastRefs: Record<ObjectKind, number>;
  /** Newest first. */
  notifications: Notification[];
  /** Oldest first. Those of OSC 7501 are kept as their surfaces' records instead. */
  helpers: Helper[];
  /** What `bind-key` and `unbind-key` have done, by table and key. */
  tmuxBindings?: Record<string, TmuxBinding>;
  tmux?: TmuxGlobals;
}

export interface InWorkspace {
  window: Window;
  workspace: Workspace;
}

export interface InPane extends InWorkspace {
  pane: Pane;
}

export interface Spot<Kind extends Surface = Surface> extends InPane {
  surface: Kind;
}

export const isTerminal = (surface: Surface): surface is TerminalSurface => surface.type === 'terminal';
export const exitCodeOf = (surface: Surface): ExitCode | null => (isTerminal(surface) ? surface.exitCode : null);

export function emptyState(): State {
  const lastRefs = { window: 0, workspace: 0, pane: 0, surface: 0 };
  return { windows: [], recentWindowIds: [], lastRefs, notifications: [], helpers: [] };
}

/** For ids that the model's own links hold, which always match. */
export function byId<Item extends Identity>(items: Item[], id: string): Item {
  return items.find((item) => item.id === id) as Item;
}

export const selectedWorkspace = (window: Window, view: View = window): Workspace =>
  byId(window.workspaces, view.selectedId);
export const focusedPane = (workspace: Workspace): Pane => byId(workspace.panes, workspace.focusedPaneId);
export const selectedSurface = (pane: Pane): Surface => byId(pane.surfaces, pane.selectedId);
export const focusedSurface = (workspace: Workspace): Surface => selectedSurface(focusedPane(workspace));
export const surfacesOf = (workspace: Workspace): Surface[] => workspace.panes.flatMap((pane) => pane.surfaces);

/** Its surfaces, the focused one first. */
export function surfacesByFocus(workspace: Workspace): Surface[] {
  const focused = focusedSurface(workspace);
  return [focused, ...surfacesOf(workspace).filter((surface) => surface !== focused)];
}

/** Agents turn a spinner at the start of their titles, many times a second. */
const SPINNER = /^[\u2800-\u28ff◐-◓◴-◷✢✳✶✻✽] +/;

export const surfaceTitle = (surface: Surface): string =>
  surface.customTitle ??
  (isTerminal(surface) ? (surface.programTitle?.replace(SPINNER, '') ?? surface.command) : surface.title);

/** A review is about a terminal, and leaves the workspace that terminal's name. */
export function workspaceTitle(workspace: Workspace): string {
  const focused = focusedSurface(workspace);
  const source = focused.type === 'review' && surfacesOf(workspace).find(({ id }) => id === focused.sourceId);
  return workspace.customTitle ?? surfaceTitle(source || focused);
}

export function allWorkspaces(state: State): InWorkspace[] {
  return state.windows.flatMap((window) => window.workspaces.map((workspace) => ({ window, workspace })));
}

/** For the id of each workspace and surface, the id of that workspace. */
export function workspaceIdsOf(state: State): Map<string | null, string> {
  const workspaceIds = new Map<string | null, string>();
  for (const { workspace } of allWorkspaces(state)) {
    for (const { id } of [workspace, ...surfacesOf(workspace)]) workspaceIds.set(id, workspace.id);
  }
  return workspaceIds;
}

export function allPanes(state: State): InPane[] {
  return allWorkspaces(state).flatMap(({ window, workspace }) =>
    workspace.panes.map((pane) => ({ window, workspace, pane })),
  );
}

export function allSpots(state: State): Spot[] {
  return allPanes(state).flatMap(({ window, workspace, pane }) =>
    pane.surfaces.map((surface) => ({ window, workspace, pane, surface })),
  );
}

/** That of the focused surface, else of the first that has one. */
export function firstIn<Value>(workspace: Workspace, of: (surface: Surface) => Value | null): Value | null {
  return surfacesByFocus(workspace).map(of).find(Boolean) ?? null;
}

export function progressOf(workspace: Workspace): ProgressView | null {
  const { progress } = workspace.sidebar;
  return progress ? { ...progress, state: 'normal' } : firstIn(workspace, ({ reports }) => reports.progress);
}
