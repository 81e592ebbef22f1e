import type { Rect, Size } from '../../../base/geometry.ts';
import { type ClientState, isNarrow, type LayoutView, type TabView } from '../../../protocol/client-events.ts';
import type { Settings } from '../../../protocol/settings.ts';
import { areaOf, arrange, hasRoomToSplit, type PanePlace, placePanes } from '../../model/arrange.ts';
import type { InWorkspace, Surface, Window, Workspace } from '../../model/state.ts';
import { exitCodeOf, selectedWorkspace, surfaceTitle } from '../../model/state.ts';
import { isSynchronized, tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import type { Hub } from '../hub.ts';
import { rowViews, steadyTitle } from './rows.ts';

/* The model, as an attached client needs it. */

function tabView(core: Hub, surface: Surface): TabView {
  const { state } = core;
  const { id, type, color, pinned } = surface;
  const unread = surface.unread || state.notifications.some(({ surfaceId, isRead }) => surfaceId === id && !isRead);
  return core.fields.tab.complete(surface, {
    id,
    type,
    revision: 0,
    title: surface.customTitle ?? steadyTitle(surfaceTitle(surface), [surface]),
    color,
    pinned,
    unread,
    progress: surface.reports.progress,
    exitCode: exitCodeOf(surface),
  });
}

function layoutView(core: Hub, at: InWorkspace, area: Size): LayoutView {
  const { panes, layout, focusedPaneId, zoomed } = at.workspace;
  const narrow = isNarrow(area);
  const places = placePanes(at, narrow ? area : null);
  const { frames, dividers } = arrange(layout, areaOf(at));
  return {
    panes: panes.map((pane, index) => {
      const { id, surfaces, selectedId } = pane;
      const synchronized = isSynchronized(core.state, { ...at, pane });
      const tabs = surfaces.map((surface) => tabView(core, surface));
      const tile = frames.get(id) as Rect;
      const hasRoom = { horizontal: hasRoomToSplit(tile, 'horizontal'), vertical: hasRoomToSplit(tile, 'vertical') };
      return { id, ...(places[index] as PanePlace), tile, tabs, selectedTabId: selectedId, hasRoom, synchronized };
    }),
    dividers,
    focusedPaneId,
    zoomed: zoomed || narrow,
    narrow,
  };
}

/** For a client that shows this workspace, and has this pane area. */
export function clientState(core: Hub, at: InWorkspace, area: Size): ClientState {
  const { window, workspace } = at;
  const { state, settings } = core;
  const { notifications } = state;
  return core.fields.clientState.complete(window, {
    window: { id: window.id, name: window.name },
    windows: state.windows.map(({ id, name }) => ({ id, name })),
    workspaces: rowViews(core, window.workspaces),
    selectedWorkspaceId: workspace.id,
    layout: layoutView(core, at, area),
    notifications: {
      count: notifications.length,
      unreadCount: notifications.filter(({ isRead }) => !isRead).length,
      latestId: notifications[0]?.id ?? null,
    },
    settings: clientSettings(core, window, workspace),
    tmux: {
      prefix2: tmuxOption(state, 'prefix2', at),
      keyTable: tmuxOption(state, 'key-table', at),
      repeatMs: Number(tmuxOption(state, 'repeat-time', at)),
      hidesStatus: tmuxOption(state, 'status', at) === 'off',
    },
    settingsWarnings: settings.warnings,
    bindingLines: settings.bindingLines,
  });
}

/** The settings that a window's clients go by: those of the file, under what tmux commands have set. */
export function clientSettings(
  { settings: { values }, state }: Hub,
  window: Window | undefined,
  workspace: Workspace | undefined = window && selectedWorkspace(window),
): Settings {
  const own = workspace?.tmux?.options;
  const modeKeys = own?.['mode-keys'] ?? tmuxGlobals(state).options.window['mode-keys'];
  return {
    ...values,
    'app.mouse': tmuxOption(state, 'mouse', { window }) === 'on',
    'shortcuts.prefix': tmuxOption(state, 'prefix', { window }),
    'shortcuts.tmuxBindings': { ...values['shortcuts.tmuxBindings'], ...state.tmuxBindings },
    'terminal.modeKeys': modeKeys === 'vi' || modeKeys === 'emacs' ? modeKeys : values['terminal.modeKeys'],
  };
}
