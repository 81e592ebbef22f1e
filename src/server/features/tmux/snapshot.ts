import type { Rect } from '../../../base/geometry.ts';
import type { TmuxPane, TmuxSession, TmuxSnapshot, TmuxSurface, TmuxWindow } from '../../../protocol/tmux/snapshot.ts';
import { numberOf } from '../../../protocol/tmux/snapshot.ts';
import type { Core } from '../../core/core.ts';
import { isInCopyMode } from '../../core/history/copy-mode.ts';
import { inheritedEnvironment } from '../../core/terminals/environment.ts';
import type { Foreground } from '../../host/process-table.ts';
import { processes } from '../../host/processes.ts';
import { areaOf, arrange, type PanePlace, placePanes } from '../../model/arrange.ts';
import type { InWorkspace, Surface, View, ViewOf, Window, Workspace } from '../../model/state.ts';
import { exitCodeOf, focusedSurface, isTerminal, selectedWorkspace, surfaceTitle } from '../../model/state.ts';
import { globalEnvironment, tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import { cellsOf } from './layout.ts';
import type { TmuxSupport } from './tmux.ts';

/** By surface id. */
type Foregrounds = Map<string, Foreground | undefined>;

export async function findForegrounds({ terminals }: Core): Promise<Foregrounds> {
  const entries = [...terminals.all()].map(
    async ({ surface, pty }) => [surface.id, pty && (await processes.foregroundOf(pty.pid))] as const,
  );
  return new Map(await Promise.all(entries));
}

function describeSurface(
  core: Core,
  tmux: TmuxSupport,
  surface: Surface,
  selected: boolean,
  front?: Foreground,
): TmuxSurface {
  const { id, ref, customTitle } = surface;
  const common = { id, ref, selected, exitCode: exitCodeOf(surface), options: surface.tmux?.options ?? {} };
  const directory = front?.directory ?? surface.directory;
  if (!isTerminal(surface)) {
    const title = surfaceTitle(surface);
    return { ...common, title, command: surface.type, directory, startCommand: [], startDirectory: directory };
  }
  const terminal = core.terminals.of(surface);
  const { screen, history } = terminal.vt;
  const { argv, command, cwd = directory } = surface.launch;
  return {
    ...common,
    title: customTitle ?? surface.programTitle,
    command: front?.command ?? surface.command,
    directory,
    startCommand: argv ?? (command ? [command] : []),
    startDirectory: cwd,
    terminal: {
      pid: terminal.pty?.pid,
      tty: terminal.pty?.tty,
      cursor: screen.cursor,
      activity: Math.floor(terminal.foreground.activeAt / 1000),
      historySize: history.endId - history.firstId,
      historyBytes: history.bytes,
      isAlternate: screen.isAlternate,
      isInMode: isInCopyMode(core, terminal),
      isPiped: tmux.pipes.has(terminal),
    },
  };
}

/** As in tmux, by default that of the program in front. */
export function windowName(workspace: Workspace): string {
  const focused = focusedSurface(workspace);
  return workspace.customTitle ?? (isTerminal(focused) ? focused.command : surfaceTitle(focused));
}

function describeWindow(
  core: Core,
  tmux: TmuxSupport,
  at: InWorkspace,
  view: View,
  foregrounds: Foregrounds,
): TmuxWindow {
  const { workspace } = at;
  const places = placePanes(at);
  const { frames } = arrange(workspace.layout, areaOf(at));
  const firstIndex = Number(tmuxOption(core.state, 'pane-base-index', at));
  const panes = workspace.panes.map(
    ({ id, ref, surfaces, selectedId }, index): TmuxPane => ({
      id,
      ref,
      index: firstIndex + index,
      focused: id === workspace.focusedPaneId,
      previous: id === workspace.previousPaneId,
      ...(places[index] as PanePlace),
      tile: frames.get(id) as Rect,
      surfaces: surfaces.map((tab) => describeSurface(core, tmux, tab, tab.id === selectedId, foregrounds.get(tab.id))),
    }),
  );
  const { id, ref, number, zoomed, customTitle } = workspace;
  return {
    id,
    ref,
    number,
    zoomed,
    title: windowName(workspace),
    selected: id === view.selectedId,
    previous: id === view.previousId,
    layout: cellsOf(at),
    options: { ...workspace.tmux?.options, ...(customTitle !== null && { 'automatic-rename': 'off' }) },
    panes,
  };
}

/** As in tmux, a session counts as used when it is made. */
function mostRecent({ state, clients, find }: Core): Window | undefined {
  return state.windows.findLast((window) => numberOf(window) > clients.lastWindowAtUse) ?? find.currentWindow;
}

export function takeSnapshot(
  core: Core,
  tmux: TmuxSupport,
  caller: string | undefined,
  viewOf: ViewOf,
  foregrounds: Foregrounds,
): TmuxSnapshot {
  const { state } = core;
  const recent = mostRecent(core);
  const sessions = state.windows.map((window): TmuxSession => {
    const { id, ref, name, cols, rows, createdAt = 0 } = window;
    return {
      id,
      ref,
      name,
      cols,
      rows,
      key: window === recent,
      created: Math.floor(createdAt / 1000),
      directory: window.directory ?? focusedSurface(selectedWorkspace(window)).directory,
      options: window.tmux?.options ?? {},
      environment: core.environments.of(window),
      workspaces: window.workspaces
        .map((workspace) => describeWindow(core, tmux, { window, workspace }, viewOf(window), foregrounds))
        .sort((a, b) => a.number - b.number),
    };
  });
  return {
    pid: process.pid,
    started: Math.floor(performance.timeOrigin / 1000),
    options: tmuxGlobals(state).options,
    environment: globalEnvironment(state, inheritedEnvironment()),
    sessions: sessions.sort((a, b) => (a.name < b.name ? -1 : 1)),
    recentIds: state.recentWindowIds,
    clients: core.clients.all().map((client) => {
      const { window, cols, rows, readOnly } = client;
      return { name: tmux.nameOf(client), sessionId: window.id, cols, rows, readOnly };
    }),
    callerId: caller && tmux.currentOf(caller, viewOf),
  };
}
