import type { Rect } from '../../../base/geometry.ts';
import type { ClientState, LayoutView, TabView } from '../../../protocol/client-events.ts';
import type { Settings } from '../../../protocol/settings.ts';
import { areaOf, arrange, hasRoomToSplit, type PanePlace, placePanes } from '../../model/arrange.ts';
import type { InWorkspace, Surface, Window } from '../../model/state.ts';
import { exitCodeOf, selectedWorkspace, surfaceTitle } from '../../model/state.ts';
import { isSynchronized, tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import type { Hub } from '../hub.ts';
import { rowViews } from './rows.ts';

/* The model, as an attached client needs it. */

function tabView(core: Hub, surface: Surface): TabView {
  const { state } = core;
  const { id, type, color, pinned } = surface;
  const unread = surface.unread || state.notifications.some(({ surfaceId, isRead }) => surfaceId === id && !isRead);
  return core.fields.tab.complete(surface, {
    id,
    type,
    revision: 0,
    title: surfaceTitle(surface),
    color,
    pinned,
    unread,
    progress: surface.reports.progress,
    exitCode: exitCodeOf(surface),
  });
}

function layoutView(core: Hub, at: InWorkspace): LayoutView {
  const { panes, layout, focusedPaneId, zoomed } = at.workspace;
  const places = placePanes(at);
  const { frames, dividers } = arrange(layout, areaOf(at));
  return {
    panes: panes.map((pane, index) => {
      const { id, surfaces, selectedId } = pane;
      const synchronized = isSynchronized(core.state, { ...at, pane });
      const tabs = surfaces.map((surface) => tabView(core, surface));
      const frame = frames.get(id) as Rect;
      const hasRoom = { horizontal: hasRoomToSplit(frame, 'horizontal'), vertical: hasRoomToSplit(frame, 'vertical') };
      return { id, ...(places[index] as PanePlace), tabs, selectedTabId: selectedId, hasRoom, synchronized };
    }),
    dividers,
    focusedPaneId,
    zoomed,
  };
}

export function clientState(core: Hub, window: Window): ClientState {
  const { state, settings } = core;
  const { notifications } = state;
  return core.fields.clientState.complete(window, {
    window: { id: window.id, name: window.name },
    windows: state.windows.map(({ id, name }) => ({ id, name })),
    workspaces: rowViews(core, window.workspaces),
    selectedWorkspaceId: window.selectedId,
    layout: layoutView(core, { window, workspace: selectedWorkspace(window) }),
    notifications: {
      count: notifications.length,
      unreadCount: notifications.filter(({ isRead }) => !isRead).length,
      latestId: notifications[0]?.id ?? null,
    },
    settings: clientSettings(core, window),
    settingsWarnings: settings.warnings,
    bindingLines: settings.bindingLines,
  });
}

/** The settings that a window's clients go by: those of the file, under what tmux commands have set. */
export function clientSettings({ settings: { values }, state }: Hub, window: Window | undefined): Settings {
  const own = window && selectedWorkspace(window).tmux?.options;
  const modeKeys = own?.['mode-keys'] ?? tmuxGlobals(state).options.window['mode-keys'];
  return {
    ...values,
    'shortcuts.prefix': tmuxOption(state, 'prefix', { window }),
    'shortcuts.tmuxBindings': { ...values['shortcuts.tmuxBindings'], ...state.tmuxBindings },
    'terminal.modeKeys': modeKeys === 'vi' || modeKeys === 'emacs' ? modeKeys : values['terminal.modeKeys'],
  };
}
