import { homedir } from 'node:os';
import { isUsable } from '../../../base/files/executables.ts';
import type { Rect } from '../../../base/geometry.ts';
import { numberOf } from '../../../protocol/tmux/snapshot.ts';
import type { Core } from '../../core/core.ts';
import { isInCopyMode } from '../../core/history/copy-mode.ts';
import { inheritedEnvironment } from '../../core/terminals/environment.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import type { Foreground } from '../../host/process-table.ts';
import { processes } from '../../host/processes.ts';
import { areaOf, arrange, type PanePlace, placePanes } from '../../model/arrange.ts';
import type { InWorkspace, NamedView, Surface, View, ViewOf, Window, Workspace } from '../../model/state.ts';
import {
  exitCodeOf,
  focusedSurface,
  isTerminal,
  selectedWorkspace,
  sharedView,
  surfaceTitle,
} from '../../model/state.ts';
import { globalEnvironment, namedViewOf, tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import { cellsOf } from './layout.ts';
import type { Pipes } from './pipes.ts';
import type { TmuxPane, TmuxSession, TmuxSnapshot, TmuxSurface, TmuxWindow } from './tree.ts';

/** Any output can name a directory, and formats put it into shell commands. */
const realDirectory = ({ directory }: Surface): string => (isUsable(directory, 'isDirectory') ? directory : homedir());

/* A snapshot holds until the model settles again. What changes without that, or is costly, is read when it is asked for. */

const foregrounds = new WeakMap<Terminal, Foreground | undefined>();

/** Where the system cannot say at once what runs in a terminal, it is asked before a command that wants to know. */
export function fetchForegrounds({ terminals }: Core): Promise<unknown> | undefined {
  const fetch = async (terminal: Terminal): Promise<unknown> =>
    foregrounds.set(terminal, terminal.pty && (await processes.foregroundOf(terminal.pty.pid)));
  return processes.foregroundNow ? undefined : Promise.all([...terminals.all()].map(fetch));
}

function describeSurface(core: Core, pipes: Pipes, surface: Surface, selected: boolean): TmuxSurface {
  const terminal = core.terminals.get(surface.id);
  const { argv, command, cwd = surface.directory } = isTerminal(surface) ? surface.launch : {};
  return {
    id: surface.id,
    ref: surface.ref,
    selected,
    exitCode: exitCodeOf(surface),
    startCommand: argv ?? (command ? [command] : []),
    startDirectory: cwd,
    get options() {
      return surface.tmux?.options ?? {};
    },
    get title() {
      return isTerminal(surface) ? (surface.customTitle ?? surface.programTitle) : surfaceTitle(surface);
    },
    get command() {
      return isTerminal(surface) ? surface.command : surface.type;
    },
    get directory() {
      return realDirectory(surface);
    },
    get front() {
      return terminal?.pty && (processes.foregroundNow?.(terminal.pty.pid) ?? foregrounds.get(terminal));
    },
    get terminal() {
      if (!terminal) return undefined;
      const { screen, history, modes } = terminal.vt;
      return {
        pid: terminal.pty?.pid,
        tty: terminal.pty?.tty,
        cursor: screen.cursor,
        activity: Math.floor(terminal.foreground.activeAt / 1000),
        historySize: history.endId - history.firstId,
        historyBytes: history.bytes,
        isAlternate: screen.isAlternate,
        mouse: modes.mouse,
        isInMode: isInCopyMode(core, terminal),
        isPiped: pipes.has(terminal),
      };
    },
  };
}

/** As in tmux, by default that of the program in front. */
function windowName(workspace: Workspace): string {
  const focused = focusedSurface(workspace);
  return workspace.customTitle ?? (isTerminal(focused) ? focused.command : surfaceTitle(focused));
}

function describeWindow(core: Core, pipes: Pipes, at: InWorkspace, view: View): TmuxWindow {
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
      surfaces: surfaces.map((tab) => describeSurface(core, pipes, tab, tab.id === selectedId)),
    }),
  );
  const { id, ref, number, zoomed } = workspace;
  return {
    id,
    ref,
    number,
    zoomed,
    panes,
    selected: id === view.selectedId,
    previous: id === view.previousId,
    get title() {
      return windowName(workspace);
    },
    get layout() {
      return cellsOf(at);
    },
    get options() {
      const own = workspace.tmux?.options ?? {};
      return workspace.customTitle === null ? own : { ...own, 'automatic-rename': 'off' };
    },
  };
}

function describeSession(
  core: Core,
  pipes: Pipes,
  window: Window,
  own: Window | NamedView,
  viewOf: ViewOf,
): TmuxSession {
  const { id, ref, name, createdAt = 0 } = own;
  return {
    id,
    ref,
    name,
    viewOf,
    windowId: window.id,
    group: window.tmux?.group,
    cols: window.cols,
    rows: window.rows,
    key: false,
    created: Math.floor(createdAt / 1000),
    get directory() {
      return window.directory ?? realDirectory(focusedSurface(selectedWorkspace(window)));
    },
    workspaces: window.workspaces
      .map((workspace) => describeWindow(core, pipes, { window, workspace }, viewOf(window)))
      .sort((a, b) => a.number - b.number),
    get options() {
      return own.tmux?.options ?? {};
    },
    get environment() {
      return core.environments.of(window);
    },
  };
}

/** `viewOf` is the caller's selection. */
export function takeSnapshot(core: Core, pipes: Pipes, viewOf: ViewOf): TmuxSnapshot {
  const { state, clients, find } = core;
  const sessions = state.windows.flatMap((window) => {
    const views = window.tmux?.views ?? [];
    const isNamed = views.some((view) => view === viewOf(window));
    return [
      describeSession(core, pipes, window, window, isNamed ? sharedView : viewOf),
      ...views.map((view) => describeSession(core, pipes, window, view, (of) => namedViewOf(of, view.id) ?? of)),
    ];
  });
  // As in tmux, a session counts as used when it is made.
  const recent =
    sessions
      .toSorted((a, b) => numberOf(b) - numberOf(a))
      .find((session) => numberOf(session) > clients.lastWindowAtUse) ??
    sessions.find(({ id }) => id === clients.all()[0]?.namedView?.id) ??
    sessions.find(({ id }) => id === find.currentWindow?.id);
  if (recent) recent.key = true;
  return {
    sessions: sessions.sort((a, b) => (a.name < b.name ? -1 : 1)),
    get options() {
      return tmuxGlobals(state).options;
    },
    get environment() {
      return globalEnvironment(state, inheritedEnvironment());
    },
  };
}
